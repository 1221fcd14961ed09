stridewise_add_test(copy_test SOURCES interface_test.cpp kernel_test.cpp memory_test.cpp
                    LIBRARIES stridewise_copy_checks)
stridewise_compile_as_one(copy_test)
