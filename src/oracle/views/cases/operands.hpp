#pragma once

// Views of a requested shape, in the memory layouts for which copy routines have special cases.

#include <optional>

#include "oracle/views/evaluated_case.hpp"
#include "stridewise/oracle/choices.hpp"

namespace stridewise::oracle {

enum class LayoutPattern {
  packed,
  transposed,  ///< Every axis in the opposite order.
  swapped,     ///< The last two axes.
  rotated,     ///< The first axis is the fastest.
  planar,      ///< The last axis is the slowest.
  padded,
  stepped,
  stepped_outside,
  reversed,
  reversed_outside,
  mixed,  ///< Any of the above on each axis.
  // Only to be read.
  broadcast,
  broadcast_outside,
};
inline constexpr std::size_t writable_pattern_count =
    static_cast<std::size_t>(LayoutPattern::broadcast);
inline constexpr std::size_t readable_pattern_count = writable_pattern_count + 2;

/// Where the view's storage begins, relative to the source's.
enum class RelativeOffset { apart, later, earlier, same };
inline constexpr std::size_t relative_offset_count =
    static_cast<std::size_t>(RelativeOffset::same) + 1;

struct OperandSpec {
  Query query = queries::Read();
  LayoutPattern view = LayoutPattern::packed;
  LayoutPattern source = LayoutPattern::packed;
  RelativeOffset relative_offset = RelativeOffset::apart;
  LayoutPattern gaps =
      LayoutPattern::packed;  ///< Adds gaps to a pattern that only orders the axes.
};

/// A case for `operands` on views with `extents`, none of which is 0.
std::optional<EvaluatedCase> build_case(ChoiceSource& choices, const OperandSpec& operands,
                                        const Dims& extents, std::int64_t itemsize,
                                        const Capabilities& capabilities);

}  // namespace stridewise::oracle
