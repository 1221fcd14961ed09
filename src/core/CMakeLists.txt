add_library(stridewise_errors OBJECT errors.cpp kv_errors.cpp)
target_include_directories(stridewise_errors PRIVATE ${PROJECT_SOURCE_DIR}/include ..)
stridewise_compile_as_one(stridewise_errors)

stridewise_add_library(core error.cpp notation.cpp)
stridewise_compile_as_one(stridewise_core)
