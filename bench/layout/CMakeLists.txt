find_package(benchmark REQUIRED)
find_package(xtensor REQUIRED)

add_executable(layout_bench view_operations.cpp)
target_link_libraries(layout_bench PRIVATE stridewise::stridewise xtensor benchmark::benchmark_main)
