find_package(Python REQUIRED)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  string(REPLACE test_ command_ name ${name})
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${script})
  # The cost starts them first, since they are among the longest.
  set_tests_properties(${name} PROPERTIES COST 10
                       ENVIRONMENT STRIDEWISE=$<TARGET_FILE:stridewise_command>)
endforeach()
