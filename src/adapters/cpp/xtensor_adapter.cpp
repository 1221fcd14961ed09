#include "xtensor_subject.hpp"

STRIDEWISE_ADAPTER(stridewise::adapters::Xtensor)
