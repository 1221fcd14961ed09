# A user's project: one struct gives an adapter program and a GoogleTest check.
cmake_minimum_required(VERSION 4.4)
project(grid CXX)
find_package(stridewise 0.1 REQUIRED COMPONENTS oracle)
find_package(GTest REQUIRED)

add_executable(grid_adapter grid_adapter.cpp)
target_link_libraries(grid_adapter PRIVATE stridewise::oracle)

add_executable(grid_test grid_test.cpp)
target_link_libraries(grid_test PRIVATE stridewise::oracle GTest::gtest_main)
