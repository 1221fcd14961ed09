# The copy's tests with no more of the project than they need, for builds that the rest does not
# suit: `./dev aarch64` and `./dev tsan`.
cmake_minimum_required(VERSION 4.4)
project(stridewise_copy_tests LANGUAGES CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
add_subdirectory(${root} stridewise)
get_directory_property(stridewise_VERSION DIRECTORY ${root} DEFINITION PROJECT_VERSION)

include(${root}/cmake/targets.cmake)
foreach(package Boost GTest hwy nlohmann_json)
  find_package(${package} CONFIG REQUIRED)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS ${root}/src/reference/*.cpp ../*.cpp)
add_executable(copy_test ${sources} ${root}/src/generate/choices.cpp
               ${root}/src/oracle/protocol/case.cpp ${root}/src/oracle/protocol/json_write.cpp
               ${root}/src/oracle/text/json_cursor.cpp
               ${root}/properties/harness/check.cpp ${root}/properties/copy/copy_case.cpp
               ${root}/properties/copy/generate_case.cpp ${root}/properties/copy/guarded_memory.cpp
               ${root}/properties/copy/supported_kernels.cpp)
target_compile_definitions(copy_test PRIVATE STRIDEWISE_VERSION="${stridewise_VERSION}")
target_include_directories(copy_test PRIVATE ${root} ${root}/src)
target_link_libraries(copy_test PRIVATE stridewise::stridewise Boost::headers hwy::hwy
                      nlohmann_json::nlohmann_json GTest::gtest_main)
# Drops the unused parts of the oracle's files, and with them the need for the rest of it.
target_compile_options(copy_test PRIVATE -ffunction-sections)
target_link_options(copy_test PRIVATE -Wl,--gc-sections)
