#include "copy/loop_nest.hpp"

#include "stridewise/notation.hpp"

namespace stridewise::copy_internal {

std::string to_string(std::span<const Loop> loops) {
  const auto format_field = [&](std::int64_t Loop::* field) {
    Dims values;
    for (std::size_t i = loops.size(); i-- > 0;) values.push_back(loops[i].*field);
    return stridewise::to_string(values);
  };
  return format_field(&Loop::extent) + ":" + format_field(&Loop::source_stride) + "->" +
         format_field(&Loop::destination_stride);
}

}  // namespace stridewise::copy_internal
