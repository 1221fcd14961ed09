find_package(rapidcheck REQUIRED)

add_library(stridewise_law_harness STATIC ../harness/law.cpp)
target_link_libraries(stridewise_law_harness PUBLIC stridewise_checks stridewise_test_settings
                      PRIVATE rapidcheck)
# RapidCheck's headers use std::aligned_storage.
target_compile_options(stridewise_law_harness PRIVATE -Wno-deprecated-declarations)

# stridewise_add_laws(<name> SOURCES ... [LIBRARIES ...]): the program and test laws_<name>.
function(stridewise_add_laws name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  stridewise_add_test(laws_${name} SOURCES ${arg_SOURCES}
                      LIBRARIES stridewise_law_harness ${arg_LIBRARIES})
  set_tests_properties(laws_${name} PROPERTIES LABELS laws)
  add_dependencies(laws_and_replay laws_${name})
endfunction()

stridewise_add_laws(layout SOURCES broadcasting.cpp construction.cpp generator.cpp harness.cpp
                    indexing.cpp model.cpp queries.cpp rearranging.cpp reshaping.cpp)
stridewise_compile_as_one(laws_layout)
