# The command looks for these in ../libexec/stridewise, from its own directory.
set(output_directory ${PROJECT_BINARY_DIR}/libexec/stridewise)

foreach(name stridewise numpy torch jax mlx)
  configure_file(python/${name}_adapter.py ${output_directory}/${name}_adapter.py COPYONLY)
endforeach()

# A C++ adapter is for the version of its library that is found now.
function(add_adapter name library)
  add_executable(${name}_adapter ${ARGN} cpp/${name}_adapter.cpp)
  target_link_libraries(${name}_adapter PRIVATE stridewise::adapter ${library})
  target_compile_options(${name}_adapter PRIVATE -O1)  # Their templates compile twice as fast.
  set_target_properties(${name}_adapter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${output_directory})
  stridewise_link_runtime(${name}_adapter)
endfunction()

if(SKBUILD)  # A wheel would tie them to whatever its build machine had.
  return()
endif()
find_package(xtensor QUIET)
if(xtensor_FOUND)
  add_adapter(xtensor xtensor)
endif()
find_package(Eigen3 QUIET)
if(Eigen3_FOUND)
  add_adapter(eigen Eigen3::Eigen EXCLUDE_FROM_ALL)
endif()
