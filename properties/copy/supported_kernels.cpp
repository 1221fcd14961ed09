#include "properties/copy/supported_kernels.hpp"

#include <hwy/targets.h>

#include <string_view>

namespace stridewise::properties {

const std::vector<const copy_internal::Kernels*>& get_supported_kernels() {
  static const auto supported = [] {
    std::vector<const copy_internal::Kernels*> all;
    for (std::int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
      const std::int64_t target = targets & -targets;
      hwy::SetSupportedTargetsForTest(target);
      const copy_internal::Kernels& kernels = copy_internal::select_best_kernels();
      // For a target that the library does not compile, Highway dispatches to its fallback.
      if (std::string_view(kernels.target) == hwy::TargetName(target)) all.push_back(&kernels);
    }
    hwy::SetSupportedTargetsForTest(0);
    return all;
  }();
  return supported;
}

}  // namespace stridewise::properties
