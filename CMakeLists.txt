cmake_minimum_required(VERSION 4.4)
project(stridewise VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Exact strided tensor layouts, an oracle for them, and fast strided copies")

include(CMakeDependentOption)
include(GNUInstallDirs)

option(STRIDEWISE_BUILD_ORACLE "Build the reference, the oracle and the command" ${PROJECT_IS_TOP_LEVEL})
# The tests need the oracle, and call functions that a shared library hides.
cmake_dependent_option(STRIDEWISE_BUILD_TESTS "Build the tests, laws and fuzz targets"
                       ${PROJECT_IS_TOP_LEVEL} "STRIDEWISE_BUILD_ORACLE;NOT BUILD_SHARED_LIBS" OFF)
option(STRIDEWISE_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(STRIDEWISE_BUILD_BENCH "Build the benchmarks" OFF)
option(STRIDEWISE_SANITIZE "Build with ASan and UBSan" OFF)
option(STRIDEWISE_FUZZ "Instrument for libFuzzer (needs Clang)" OFF)
set(STRIDEWISE_FUZZ_ENGINE "" CACHE STRING "The library or linker flag of another fuzzing engine")
# What is installed or packaged then runs on a system whose libstdc++ is older than the compiler's.
cmake_dependent_option(STRIDEWISE_STATIC_RUNTIME "Link libstdc++ into the programs and shared libraries"
                       ${PROJECT_IS_TOP_LEVEL} "NOT STRIDEWISE_SANITIZE;NOT STRIDEWISE_FUZZ" OFF)
# An interpreter cannot load a module that is built with the sanitizers.
cmake_dependent_option(STRIDEWISE_BUILD_PYTHON "Build the Python package (needs nanobind and NumPy)"
                       OFF "NOT STRIDEWISE_SANITIZE" OFF)

include(cmake/require_compiler.cmake)
include(cmake/targets.cmake)

add_subdirectory(src)
if(STRIDEWISE_BUILD_TESTS)
  enable_testing()
  if(NOT STRIDEWISE_FUZZ)
    include(cmake/testing.cmake)
    add_subdirectory(tests)
  endif()
  add_subdirectory(properties)
  add_subdirectory(fuzz)
  if(STRIDEWISE_FUZZ AND NOT STRIDEWISE_FUZZ_ENGINE)
    add_subdirectory(tests/fuzz)
  endif()
endif()
if(STRIDEWISE_BUILD_BENCH)
  add_subdirectory(bench)
endif()
if(STRIDEWISE_INSTALL)
  include(cmake/install.cmake)
endif()
