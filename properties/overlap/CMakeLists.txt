add_library(stridewise_overlap_checks STATIC checks.cpp hard_instances.cpp)
target_link_libraries(stridewise_overlap_checks PUBLIC stridewise_checks)
stridewise_compile_as_one(stridewise_overlap_checks)

if(NOT STRIDEWISE_FUZZ)
  find_package(Boost CONFIG REQUIRED)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(isl REQUIRED IMPORTED_TARGET isl)
  target_compile_options(stridewise_overlap_checks PRIVATE -O0)
  stridewise_add_laws(overlap SOURCES isl.cpp laws.cpp
                      LIBRARIES stridewise_overlap_checks Boost::headers PkgConfig::isl)
  stridewise_compile_as_one(laws_overlap)
endif()
