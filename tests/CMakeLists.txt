add_subdirectory(layout)
add_subdirectory(allocation)
add_subdirectory(kv_cache)
add_subdirectory(overlap)
