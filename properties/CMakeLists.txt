# Shared by the laws and the fuzz targets: the model and the check harness.
add_library(stridewise_checks STATIC
  harness/agreement.cpp harness/check.cpp harness/generators.cpp
  model/construction.cpp model/index_maps.cpp model/queries.cpp model/reshaping.cpp)
target_include_directories(stridewise_checks PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(stridewise_checks PUBLIC stridewise::oracle)
stridewise_compile_as_one(stridewise_checks)

# The programs of the tests labelled "laws" or "replay", which coverage and mutation testing run.
add_custom_target(laws_and_replay)

if(NOT STRIDEWISE_FUZZ)
  add_subdirectory(laws)
  add_subdirectory(exhaustive)
endif()
add_subdirectory(copy)
add_subdirectory(kv_cache)
add_subdirectory(overlap)
