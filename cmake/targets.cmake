# Settings that every target of the project shares.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(BUILD_SHARED_LIBS AND NOT DEFINED CMAKE_INSTALL_RPATH)
  file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set(CMAKE_INSTALL_RPATH $ORIGIN $ORIGIN/${lib_from_bin} $ORIGIN/../${lib_from_bin})
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
                    -fno-semantic-interposition)
if(STRIDEWISE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
# A custom engine brings its own flags. Inputs are choices for a generator, so compared values never
# occur in them, and tracing comparisons would only cost time.
if(STRIDEWISE_FUZZ AND NOT STRIDEWISE_FUZZ_ENGINE)
  add_compile_options(-fsanitize=fuzzer-no-link
                      -fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth
                      -fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/fuzz/coverage_ignorelist.txt)
endif()

# For each target that is installed. The unwinder stays shared, because unwinding through the frames
# of several libraries needs a single one.
function(stridewise_link_runtime target)
  if(STRIDEWISE_STATIC_RUNTIME)
    target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
    # The arithmetic routines alone: std::format uses one that GCC 12's libgcc_s lacks.
    target_link_libraries(${target} PRIVATE gcc)
  endif()
endfunction()

# Defines the library stridewise::<name> from the sources that follow.
function(stridewise_add_library name)
  set(target stridewise_${name})
  if(name STREQUAL "stridewise")
    set(target stridewise)
  endif()
  add_library(${target} ${ARGN})
  add_library(stridewise::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} VERSION ${PROJECT_VERSION}
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(BUILD_SHARED_LIBS)
    target_link_options(${target} PRIVATE
                        LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
    stridewise_link_runtime(${target})
  endif()
  # The error factories are hidden, so each shared library needs its own.
  if(BUILD_SHARED_LIBS OR name STREQUAL "core")
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:stridewise_errors>)
  endif()
  target_compile_features(${target} PUBLIC cxx_std_23)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()

# Compiles a target's sources as one file, so that heavy headers are read once.
# CMAKE_UNITY_BUILD=OFF turns this off.
function(stridewise_compile_as_one target)
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
endfunction()

# Adds sources to stridewise::stridewise that are compiled as one file with the rest of `group`.
function(stridewise_add_sources group)
  target_sources(stridewise PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} TARGET_DIRECTORY stridewise PROPERTIES UNITY_GROUP ${group})
endfunction()
