find_package(TBB REQUIRED)

stridewise_add_test(allocation_test SOURCES allocation_test.cpp allocator.cpp resource_test.cpp
                    LIBRARIES stridewise_law_harness TBB::tbb)
stridewise_compile_as_one(allocation_test)
