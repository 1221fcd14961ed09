# Stops with a clear message where the compiler or its standard library is too old.

include(CheckCXXSymbolExists)

set(minimum_version_GNU 16)
set(minimum_version_Clang 22)
set(minimum_version ${minimum_version_${CMAKE_CXX_COMPILER_ID}})
if(NOT minimum_version OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS minimum_version)
  message(FATAL_ERROR "Stridewise needs GCC ${minimum_version_GNU} or Clang ${minimum_version_Clang}, "
                      "but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
endif()

block()
  set(CMAKE_CXX_STANDARD 23)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  set(CMAKE_REQUIRED_QUIET ON)
  check_cxx_symbol_exists(__cpp_lib_mdspan version STRIDEWISE_HAS_CXX23_LIBRARY)
endblock()
if(NOT STRIDEWISE_HAS_CXX23_LIBRARY)
  unset(STRIDEWISE_HAS_CXX23_LIBRARY CACHE)
  message(FATAL_ERROR "The standard library of ${CMAKE_CXX_COMPILER} is older than GCC 16's. Add "
                      "--gcc-install-dir=<the directory of GCC 16's libgcc.a> to CMAKE_CXX_FLAGS")
endif()
