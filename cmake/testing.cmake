find_package(GTest REQUIRED)

# Test code is compiled without optimization: that takes a third of the time, and the libraries
# that it calls do the work.
add_library(stridewise_test_settings INTERFACE)
target_compile_options(stridewise_test_settings INTERFACE -O0)
target_include_directories(stridewise_test_settings INTERFACE ${PROJECT_SOURCE_DIR}
                           ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(stridewise_test_settings
                           INTERFACE STRIDEWISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(stridewise_test_settings INTERFACE GTest::gtest)

# stridewise_add_test(<name> SOURCES ... LIBRARIES ...): one GoogleTest program, one CTest test.
function(stridewise_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE stridewise_test_settings GTest::gtest_main ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name})
endfunction()
