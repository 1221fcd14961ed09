stridewise_add_library(generate choices.cpp numbers.cpp steps.cpp)
target_link_libraries(stridewise_generate PUBLIC stridewise::reference)
stridewise_compile_as_one(stridewise_generate)
