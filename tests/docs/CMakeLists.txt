find_package(Python REQUIRED)

file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
list(APPEND pages ${PROJECT_SOURCE_DIR}/README.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages} examples.py)
set(output_directory ${CMAKE_CURRENT_BINARY_DIR}/examples)
execute_process(COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/examples.py
                        ${output_directory}
                OUTPUT_VARIABLE programs COMMAND_ERROR_IS_FATAL ANY)
foreach(program ${programs})
  add_executable(${program} ${output_directory}/${program}.cpp)
  target_link_libraries(${program} PRIVATE stridewise_test_settings stridewise::oracle GTest::gtest_main)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${output_directory})
endforeach()

add_test(NAME manual
         COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(manual PROPERTIES ENVIRONMENT
                     "EXAMPLES=${output_directory};STRIDEWISE=$<TARGET_FILE:stridewise_command>")
