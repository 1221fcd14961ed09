# Installs the libraries with their CMake package and pkg-config file, and sets up CPack.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/stridewise)

function(stridewise_export name)
  install(TARGETS ${ARGN} EXPORT ${name}-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${name}-targets NAMESPACE stridewise:: DESTINATION ${package_dir})
endfunction()

stridewise_export(stridewise stridewise stridewise_core)
if(STRIDEWISE_BUILD_ORACLE)
  stridewise_export(stridewise-reference stridewise_reference)
  stridewise_export(stridewise-oracle stridewise_oracle)
  install(DIRECTORY include/ TYPE INCLUDE)
else()
  install(DIRECTORY include/ TYPE INCLUDE PATTERN reference EXCLUDE PATTERN oracle EXCLUDE)
endif()

if(BUILD_SHARED_LIBS)
  set(shared TRUE)
else()
  set(shared FALSE)
  set(requires "fmt libhwy tbb")
  list(TRANSFORM STRIDEWISE_CXX_RUNTIME PREPEND -l OUTPUT_VARIABLE runtime)
  list(JOIN runtime " " runtime)
endif()
configure_package_config_file(cmake/stridewise-config.cmake.in stridewise-config.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(stridewise-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/stridewise-config.cmake
              ${PROJECT_BINARY_DIR}/stridewise-config-version.cmake DESTINATION ${package_dir})

# Relative to the file itself, so that the installed tree can be moved.
file(RELATIVE_PATH prefix_from_here ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH include_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH lib_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
configure_file(cmake/stridewise.pc.in stridewise.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/stridewise.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "Stridewise")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libexpected-dev, libdlpack-dev")
  if(NOT shared)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libfmt-dev, libhwy-dev, libtbb-dev")
  endif()
  include(CPack)
endif()
