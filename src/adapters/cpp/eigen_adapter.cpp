#include "eigen_subject.hpp"

STRIDEWISE_ADAPTER(stridewise::adapters::EigenTensor)
