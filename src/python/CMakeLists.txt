find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir COMMAND_ERROR_IS_FATAL ANY
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# The build folder holds a package that can be imported as it is.
set(package ${PROJECT_BINARY_DIR}/python/stridewise)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/stridewise stridewise/*.py)
foreach(script ${scripts})
  configure_file(stridewise/${script} ${package}/${script} COPYONLY)
endforeach()
configure_file(../adapters/python/stridewise_adapter.py ${package}_adapter/__init__.py COPYONLY)
configure_file(../adapters/python/stridewise_adapter.py ${package}/libexec/stridewise/stridewise_adapter.py COPYONLY)
file(TOUCH ${package}/py.typed ${package}_adapter/py.typed)

nanobind_add_module(stridewise_python NOMINSIZE NB_SUPPRESS_WARNINGS
                    array.cpp errors.cpp functions.cpp interpreter.cpp kv_cache.cpp layout.cpp
                    module.cpp views.cpp)
stridewise_compile_as_one(stridewise_python)
set_target_properties(stridewise_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
target_include_directories(stridewise_python PRIVATE ..)
target_compile_definitions(stridewise_python PRIVATE STRIDEWISE_VERSION="${PROJECT_VERSION}")
target_link_libraries(stridewise_python PRIVATE stridewise::stridewise dlpack::dlpack Python::NumPy)
target_link_options(stridewise_python PRIVATE LINKER:--exclude-libs,ALL)
stridewise_link_runtime(stridewise_python)
target_compile_options(nanobind-static PRIVATE -w)
nanobind_add_stub(stridewise_python_stub MODULE stridewise._core OUTPUT ${package}/_core.pyi
                  PYTHON_PATH ${package}/.. DEPENDS stridewise_python)

if(STRIDEWISE_BUILD_ORACLE)
  target_sources(stridewise_python PRIVATE oracle.cpp)
  target_compile_definitions(stridewise_python PRIVATE STRIDEWISE_WITH_ORACLE)
  target_link_libraries(stridewise_python PRIVATE stridewise::oracle)
endif()
if(SKBUILD)
  include(wheel.cmake)
endif()
