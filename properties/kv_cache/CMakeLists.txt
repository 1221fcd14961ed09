add_library(stridewise_kv_cache_checks STATIC checks.cpp)
target_link_libraries(stridewise_kv_cache_checks PUBLIC stridewise_checks)

if(NOT STRIDEWISE_FUZZ)
  target_compile_options(stridewise_kv_cache_checks PRIVATE -O0)
  stridewise_add_laws(kv_cache SOURCES laws.cpp LIBRARIES stridewise_kv_cache_checks)
endif()
