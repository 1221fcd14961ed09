find_package(TBB REQUIRED)

add_executable(stridewise_exhaustive main.cpp universe.cpp)
target_link_libraries(stridewise_exhaustive PRIVATE stridewise_checks TBB::tbb)
stridewise_compile_as_one(stridewise_exhaustive)
add_test(NAME exhaustive_slice COMMAND stridewise_exhaustive 101)
set_tests_properties(exhaustive_slice PROPERTIES LABELS laws)
