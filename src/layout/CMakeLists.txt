stridewise_add_sources(layout broadcast.cpp checks.cpp construct.cpp index.cpp queries.cpp
                       rearrange.cpp reshape.cpp shape.cpp)
stridewise_add_sources(interop mdspan.cpp)
