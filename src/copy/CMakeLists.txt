find_package(hwy REQUIRED)

stridewise_add_sources(planner
  aliasing.cpp loop_nest.cpp parallel.cpp plan.cpp prefetch.cpp thread_pool.cpp
  strategies/shifted_tiles.cpp strategies/shuffle_strategy.cpp strategies/staging_buffer.cpp
  strategies/tile_shape.cpp strategies/tile_strategy.cpp strategies/tiling.cpp
  strategies/workspace.cpp)
target_sources(stridewise PRIVATE copy.cpp strategies/plane_strategy.cpp kernels/targets.cpp)
target_link_libraries(stridewise PRIVATE hwy::hwy Threads::Threads)

# Tiny copies gain from unrolled loops and lose from vectorization: a vector load of two fields
# that were just stored separately stalls, because store forwarding fails.
set_source_files_properties(copy.cpp strategies/plane_strategy.cpp TARGET_DIRECTORY stridewise
                            PROPERTIES COMPILE_OPTIONS "-O3;-fno-tree-vectorize;-fno-tree-slp-vectorize")
