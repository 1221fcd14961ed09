stridewise_add_sources(interop dlpack.cpp)
target_link_libraries(stridewise PRIVATE $<BUILD_INTERFACE:dlpack::dlpack>)
