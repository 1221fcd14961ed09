# The wheel's contents, including the shared libraries that it needs beyond the C and C++ runtimes.

include(${PROJECT_SOURCE_DIR}/cmake/install_command.cmake)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME wheel)

install(DIRECTORY ${PROJECT_BINARY_DIR}/python/ DESTINATION .
        PATTERN __pycache__ EXCLUDE PATTERN *.so EXCLUDE)
install(TARGETS stridewise_python RUNTIME_DEPENDENCY_SET libraries DESTINATION stridewise)
stridewise_install_command(stridewise/bin stridewise/share wheel)
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION stridewise/lib
        PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
set_target_properties(stridewise_python PROPERTIES INSTALL_RPATH $ORIGIN/lib)
set_target_properties(stridewise_command PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
