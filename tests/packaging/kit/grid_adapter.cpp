#include "grid.hpp"

STRIDEWISE_ADAPTER(Grid<true>)
