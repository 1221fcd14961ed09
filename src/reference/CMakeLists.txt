stridewise_add_library(reference axes.cpp copy.cpp exact.cpp indexing.cpp kv_cache.cpp layout.cpp
                       overlap.cpp reshaping.cpp shape.cpp)
target_link_libraries(stridewise_reference PUBLIC stridewise::core
                      PRIVATE $<BUILD_INTERFACE:Boost::headers>)
stridewise_compile_as_one(stridewise_reference)
