# Fuzz targets for xtensor and Eigen, as a project of its own that uses an installed Stridewise.
cmake_minimum_required(VERSION 4.4)
project(library_fuzzers CXX)

find_package(stridewise 0.1 REQUIRED COMPONENTS oracle)
find_package(xtensor REQUIRED)
find_package(Eigen3 REQUIRED)

set(SUBJECTS ${CMAKE_CURRENT_SOURCE_DIR}/../../src/adapters CACHE PATH "The adapters directory")
add_compile_options(-O1)

stridewise_add_fuzzer(fuzz_xtensor HEADER ${SUBJECTS}/cpp/xtensor_subject.hpp
                      SUBJECT stridewise::adapters::Xtensor LIBRARIES xtensor
                      KNOWN ${SUBJECTS}/known/xtensor.jsonl)
stridewise_add_fuzzer(fuzz_eigen HEADER ${SUBJECTS}/cpp/eigen_subject.hpp
                      SUBJECT stridewise::adapters::EigenTensor LIBRARIES Eigen3::Eigen
                      KNOWN ${SUBJECTS}/known/eigen.jsonl)
