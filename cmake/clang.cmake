# The toolchain of the presets that need Clang. Clang may otherwise pick an older GCC's standard
# library, so it is given that of the `g++` on the PATH.

set(CMAKE_C_COMPILER clang-22)
set(CMAKE_CXX_COMPILER clang++-22)

execute_process(COMMAND g++ -print-libgcc-file-name OUTPUT_VARIABLE libgcc_path
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET libgcc_path PARENT_PATH gcc_directory)
set(CMAKE_C_FLAGS_INIT --gcc-install-dir=${gcc_directory})
set(CMAKE_CXX_FLAGS_INIT --gcc-install-dir=${gcc_directory})
