find_package(nlohmann_json 3.10 REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/stridewise-fuzzer.cmake)

add_library(stridewise_oracle_settings INTERFACE)
target_link_libraries(stridewise_oracle_settings INTERFACE Boost::headers nlohmann_json::nlohmann_json)
target_compile_definitions(stridewise_oracle_settings INTERFACE STRIDEWISE_VERSION="${PROJECT_VERSION}")
# GCC 16 reports this for every std::generator whose allocation it inlines.
target_compile_options(stridewise_oracle_settings INTERFACE -Wno-mismatched-new-delete)

set(text text/json_cursor.cpp text/text.cpp)
stridewise_add_library(protocol ${text} protocol/case.cpp protocol/expression.cpp protocol/json_lines.cpp
                       protocol/json_read.cpp protocol/json_schema.cpp protocol/json_write.cpp)
target_link_libraries(stridewise_protocol PUBLIC stridewise::core)

stridewise_add_library(adapter adapter/elements.cpp adapter/in_process.cpp adapter/kit_subject.cpp
                       adapter/snippet.cpp)
target_link_libraries(stridewise_adapter PUBLIC stridewise::protocol stridewise::reference)

# Each list is compiled as one file.
set(evaluation views/capabilities.cpp views/chain_trace.cpp views/evaluated_case.cpp views/explain.cpp
    views/features.cpp views/op_info.cpp views/validate.cpp views/verdict.cpp)
set(cases views/cases/adapt.cpp views/cases/argument_sweeps.cpp views/cases/baseline_cases.cpp views/cases/boundary.cpp
    views/cases/case_generator.cpp views/cases/copy_sweeps.cpp views/cases/operands.cpp
    views/cases/random_case.cpp views/evaluate.cpp views/optimized_subject.cpp)
set(failures views/failures/candidates.cpp views/failures/case_runner.cpp views/failures/localize.cpp
    views/failures/shrink.cpp views/failures/signature.cpp views/rendering.cpp views/statistics.cpp
    views/view_check.cpp)
set(runs report/common.cpp report/json.cpp report/junit.cpp report/text.cpp triage/known_file.cpp
    views/check.cpp views/fuzzer.cpp)
set(processes execute/interrupt.cpp execute/subprocess.cpp execute/worker_pool.cpp views/adapter_subject.cpp)
stridewise_add_library(oracle ${evaluation} ${cases} ${failures} ${runs} ${processes})
target_link_libraries(stridewise_oracle PUBLIC stridewise::adapter stridewise::generate stridewise::stridewise
                      PRIVATE Threads::Threads)
set_target_properties(stridewise_oracle PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(group evaluation cases failures runs processes)
  set_source_files_properties(${${group}} PROPERTIES UNITY_GROUP ${group})
endforeach()

# These functions are hidden, so each shared library needs its own.
if(BUILD_SHARED_LIBS)
  target_sources(stridewise_adapter PRIVATE text/text.cpp)
  target_sources(stridewise_oracle PRIVATE ${text} ../generate/numbers.cpp)
endif()

foreach(name protocol adapter oracle)
  target_link_libraries(stridewise_${name} PRIVATE $<BUILD_INTERFACE:stridewise_oracle_settings>)
  stridewise_compile_as_one(stridewise_${name})
endforeach()
