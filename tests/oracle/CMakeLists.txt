# It runs millions of cases, so unlike other test code it is optimized.
add_library(fault_injection STATIC fault_injection/fake_library.cpp fault_injection/view_faults.cpp fault_injection/data_faults.cpp)
target_include_directories(fault_injection PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fault_injection PUBLIC stridewise::oracle)
target_compile_options(fault_injection PRIVATE -O1)
stridewise_compile_as_one(fault_injection)

stridewise_add_test(oracle_test SOURCES fault_injection_test.cpp kit_test.cpp LIBRARIES fault_injection GTest::gmock)
stridewise_compile_as_one(oracle_test)
set_tests_properties(oracle_test PROPERTIES COST 100)  # The longest test starts first.
