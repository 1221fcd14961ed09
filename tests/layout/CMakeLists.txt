stridewise_add_test(layout_test SOURCES construction_test.cpp operations_test.cpp queries_test.cpp
                    standard_library_test.cpp no_exceptions_test.cpp LIBRARIES stridewise_checks)
stridewise_compile_as_one(layout_test)
set_source_files_properties(no_exceptions_test.cpp PROPERTIES COMPILE_OPTIONS -fno-exceptions)
