add_library(stridewise_fuzz_harness STATIC target.cpp text.cpp)
target_link_libraries(stridewise_fuzz_harness PUBLIC stridewise_checks)

add_executable(stridewise_replay replay.cpp)
target_link_libraries(stridewise_replay PRIVATE stridewise_fuzz_harness)
target_compile_options(stridewise_replay PRIVATE -O0)
set_target_properties(stridewise_replay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
add_dependencies(laws_and_replay stridewise_replay)

if(STRIDEWISE_FUZZ)
  add_library(stridewise_fuzz_entry OBJECT libfuzzer.cpp)
  if(NOT STRIDEWISE_FUZZ_ENGINE)
    set(STRIDEWISE_FUZZ_ENGINE -fsanitize=fuzzer)
    # libFuzzer reads every counter after every input, also those of code that a target never calls.
    target_link_options(stridewise_fuzz_entry INTERFACE LINKER:--gc-sections,-z,start-stop-gc)
  endif()
  target_link_libraries(stridewise_fuzz_entry PUBLIC stridewise_fuzz_harness ${STRIDEWISE_FUZZ_ENGINE})
endif()

add_custom_target(fuzz_targets)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/fuzz/targets.txt
     CONTENT "$<JOIN:$<TARGET_PROPERTY:fuzz_targets,NAMES>,\n>\n")

# stridewise_add_fuzz_target(<name> [SEEDS n] [RUNS n] [DICTIONARY file] [LIBRARIES ...])
# Compiles targets/<name>.cpp. Under any compiler, the test replay_<name> runs SEEDS generated
# inputs and every file in failures/<name>. With STRIDEWISE_FUZZ there is also the program
# fuzz_<name>, beside it its dictionary and seed corpus under OSS-Fuzz's names, and a test that
# fuzzes for RUNS inputs.
function(stridewise_add_fuzz_target name)
  set(SEEDS 2000)
  set(RUNS 10000)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SEEDS;RUNS;DICTIONARY" "LIBRARIES")
  foreach(count SEEDS RUNS)
    if(DEFINED arg_${count})
      set(${count} ${arg_${count}})
    endif()
  endforeach()
  file(GLOB failures CONFIGURE_DEPENDS failures/${name}/*)
  list(LENGTH failures failure_count)
  set_property(TARGET fuzz_targets APPEND PROPERTY NAMES ${name})

  add_library(fuzz_${name}_check OBJECT targets/${name}.cpp)
  target_link_libraries(fuzz_${name}_check PUBLIC stridewise_fuzz_harness ${arg_LIBRARIES})
  target_link_libraries(stridewise_replay PRIVATE fuzz_${name}_check)
  add_test(NAME replay_${name} COMMAND stridewise_replay run ${name} ${SEEDS} ${failures})
  set_tests_properties(replay_${name} PROPERTIES LABELS replay)
  if(NOT STRIDEWISE_FUZZ)
    target_compile_options(fuzz_${name}_check PRIVATE -O0)
    return()
  endif()

  add_executable(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_${name}_check stridewise_fuzz_entry)
  if(arg_DICTIONARY)
    configure_file(dictionaries/${arg_DICTIONARY} fuzz_${name}.dict COPYONLY)
  endif()
  add_custom_command(
    OUTPUT fuzz_${name}_seed_corpus.zip
    COMMAND ${CMAKE_COMMAND} -E rm -rf seeds/${name}
    COMMAND stridewise_replay seeds 64 seeds/${name}
    COMMAND ${CMAKE_COMMAND} -E $<IF:$<EQUAL:${failure_count},0>,true,copy> ${failures} seeds/${name}
    COMMAND ${CMAKE_COMMAND} -E chdir seeds
            ${CMAKE_COMMAND} -E tar c ../fuzz_${name}_seed_corpus.zip --format=zip ${name}
    DEPENDS stridewise_replay ${failures} VERBATIM)
  add_custom_target(fuzz_${name}_seeds ALL DEPENDS fuzz_${name}_seed_corpus.zip)
  add_dependencies(fuzz_targets fuzz_${name} fuzz_${name}_seeds)
  add_test(NAME fuzz_${name}
           COMMAND ${CMAKE_COMMAND} -Dfuzzer=$<TARGET_FILE:fuzz_${name}> -Druns=${RUNS}
                   -Dseeds=seeds/${name} -Dcorpus=short_run/${name}
                   -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/short_run.cmake)
endfunction()
