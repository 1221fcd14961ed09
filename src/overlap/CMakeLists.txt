stridewise_add_sources(overlap basis.cpp equation.cpp lattice.cpp overlap.cpp polytope.cpp split.cpp)
