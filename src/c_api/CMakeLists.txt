add_library(stridewise_c_api OBJECT marshalling.cpp copy.cpp dlpack.cpp kv_cache.cpp
            operations.cpp queries.cpp)
target_include_directories(stridewise_c_api PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(stridewise_c_api PRIVATE STRIDEWISE_VERSION="${PROJECT_VERSION}")
target_link_libraries(stridewise_c_api PRIVATE stridewise::core dlpack::dlpack)
stridewise_compile_as_one(stridewise_c_api)

target_sources(stridewise PRIVATE $<TARGET_OBJECTS:stridewise_c_api>)
# A C compiler does not link the C++ runtime by itself.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER runtime INCLUDE REGEX "\\+\\+|^m$")
set(STRIDEWISE_CXX_RUNTIME ${runtime} CACHE INTERNAL "")
if(NOT BUILD_SHARED_LIBS)
  foreach(library ${runtime})
    target_link_libraries(stridewise INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
  endforeach()
endif()
