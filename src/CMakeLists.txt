find_package(tl-expected REQUIRED)
find_package(fmt REQUIRED)

add_subdirectory(core)

stridewise_add_library(stridewise)
target_link_libraries(stridewise PUBLIC stridewise::core)
add_subdirectory(layout)
add_subdirectory(overlap)
add_subdirectory(copy)
add_subdirectory(kv_cache)
add_subdirectory(c_api)
add_subdirectory(dlpack)

if(STRIDEWISE_BUILD_ORACLE)
  find_package(Boost 1.74 CONFIG REQUIRED)
  add_subdirectory(reference)
  add_subdirectory(oracle)
endif()
