#include "python/binding.hpp"

NB_MODULE(_core, module) {
  using namespace stridewise::python;
  module.attr("version") = STRIDEWISE_VERSION;
  auto layout = bind_layout(module);
  bind_views(layout);
  bind_functions(module);
  bind_kv_cache(module);
#ifdef STRIDEWISE_WITH_ORACLE
  bind_oracle(module);
#endif
}
