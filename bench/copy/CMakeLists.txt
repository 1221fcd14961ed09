find_package(benchmark REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(xtensor REQUIRED)

add_library(timed_copy MODULE timed_copy.cpp
            ${PROJECT_SOURCE_DIR}/properties/copy/supported_kernels.cpp)
target_include_directories(timed_copy PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(timed_copy PRIVATE stridewise::stridewise hwy::hwy TBB::tbb)

add_executable(tiny_copies tiny_copies.cpp)
target_include_directories(tiny_copies PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tiny_copies PRIVATE stridewise::stridewise benchmark::benchmark Eigen3::Eigen
                      xtensor)
