find_package(Python REQUIRED)

add_executable(faulty_target faulty_target.cpp)
target_link_libraries(faulty_target PRIVATE stridewise_fuzz_entry)
stridewise_add_fuzzer(faulty_backend HEADER faulty_backend.hpp SUBJECT FaultyGrid KNOWN known.jsonl)

add_test(NAME campaign
         COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(campaign PROPERTIES ENVIRONMENT BUILD=${PROJECT_BINARY_DIR})
