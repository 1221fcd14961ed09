# stridewise_add_fuzzer(<name> HEADER <file> SUBJECT <struct>... [LIBRARIES <target>...]
#                       [KNOWN <file>] [SANITIZERS <name>...])
#
# Makes the libFuzzer program <name> from kit structs that HEADER defines. It ignores the
# failures listed in KNOWN, which are embedded in it. SANITIZERS are address and undefined
# unless named; the word alone gives none. Where LIB_FUZZING_ENGINE is set, as under OSS-Fuzz, that
# engine is linked and the compiler flags are left to the caller.
#
# The target <name>_adapter, built on request, is the same subject for `stridewise check`.
function(stridewise_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;KNOWN" "SUBJECT;LIBRARIES;SANITIZERS")
  if(NOT arg_HEADER OR NOT arg_SUBJECT OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: stridewise_add_fuzzer(<name> HEADER <file> SUBJECT <struct>... "
                        "[LIBRARIES <target>...] [KNOWN <file>] [SANITIZERS <name>...])")
  endif()
  set(engine "$ENV{LIB_FUZZING_ENGINE}")
  if(NOT engine AND NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
    message(FATAL_ERROR "${name} needs libFuzzer, so configure with -DCMAKE_CXX_COMPILER=clang++")
  endif()

  # Every byte is written as an escape, so nothing in the file can be taken for code.
  set(known "")
  if(arg_KNOWN)
    cmake_path(ABSOLUTE_PATH arg_KNOWN)
    if(NOT EXISTS ${arg_KNOWN})
      message(FATAL_ERROR "KNOWN names ${arg_KNOWN}, which does not exist; it may start empty")
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arg_KNOWN})
    file(READ ${arg_KNOWN} known HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" known "${known}")
  endif()
  cmake_path(ABSOLUTE_PATH arg_HEADER)
  list(JOIN arg_SUBJECT ", " subjects)
  set(includes "#include \"${arg_HEADER}\"\n#include <stridewise/oracle/fuzz.hpp>\n")
  # A library that was compiled to recover from undefined behaviour must stop at it too.
  string(APPEND includes
         "extern \"C\" const char* __ubsan_default_options() { return \"halt_on_error=1\"; }\n")
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(CONFIGURE OUTPUT ${stem}.cpp @ONLY
       CONTENT "@includes@STRIDEWISE_FUZZ_TARGET(\"@known@\", @subjects@)\n")
  file(CONFIGURE OUTPUT ${stem}_adapter.cpp @ONLY
       CONTENT "@includes@STRIDEWISE_ADAPTER(@subjects@)\n")

  add_executable(${name} ${stem}.cpp)
  add_executable(${name}_adapter EXCLUDE_FROM_ALL ${stem}_adapter.cpp)
  target_link_libraries(${name} PRIVATE stridewise::oracle ${arg_LIBRARIES} ${engine})
  target_link_libraries(${name}_adapter PRIVATE stridewise::oracle ${arg_LIBRARIES})
  if(engine)
    return()
  endif()

  if(NOT DEFINED arg_SANITIZERS AND NOT SANITIZERS IN_LIST arg_KEYWORDS_MISSING_VALUES)
    set(arg_SANITIZERS address undefined)
  endif()
  list(TRANSFORM arg_SANITIZERS PREPEND -fsanitize=)
  foreach(target ${name} ${name}_adapter)
    target_compile_options(${target} PRIVATE ${arg_SANITIZERS} -fno-sanitize-recover=all
                                             -gline-tables-only -fno-omit-frame-pointer)
    target_link_options(${target} PRIVATE ${arg_SANITIZERS})
  endforeach()
  target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endfunction()
