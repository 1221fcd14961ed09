find_package(CLI11 REQUIRED)

add_executable(stridewise_command main.cpp check.cpp subject.cpp reference_commands.cpp files.cpp)
set_target_properties(stridewise_command PROPERTIES OUTPUT_NAME stridewise
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(stridewise_command PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(stridewise_command PRIVATE stridewise::oracle CLI11::CLI11)
target_compile_definitions(stridewise_command PRIVATE STRIDEWISE_VERSION="${PROJECT_VERSION}")
# The libraries do the work. At -O0 its copies of their inline functions would slow them down.
target_compile_options(stridewise_command PRIVATE -O1)
stridewise_compile_as_one(stridewise_command)
stridewise_link_runtime(stridewise_command)
