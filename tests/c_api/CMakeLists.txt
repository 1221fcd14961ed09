enable_language(C)

add_executable(c_api_test c_api_test.c)
target_compile_options(c_api_test PRIVATE -Wpedantic)
target_link_libraries(c_api_test PRIVATE stridewise::stridewise)
add_test(NAME c_api_test COMMAND c_api_test)
