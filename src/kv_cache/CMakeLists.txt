stridewise_add_sources(interop kv_cache.cpp)
