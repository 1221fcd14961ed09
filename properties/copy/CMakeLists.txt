find_package(hwy REQUIRED)

# Shared by the copy's laws, fuzz target and kernel tests.
add_library(stridewise_copy_checks STATIC copy_case.cpp generate_case.cpp guarded_memory.cpp
            supported_kernels.cpp)
target_link_libraries(stridewise_copy_checks PUBLIC stridewise_checks PRIVATE hwy::hwy)
stridewise_compile_as_one(stridewise_copy_checks)

if(NOT STRIDEWISE_FUZZ)
  stridewise_add_laws(copy SOURCES laws.cpp plan_laws.cpp LIBRARIES stridewise_copy_checks)
  stridewise_compile_as_one(laws_copy)
endif()
