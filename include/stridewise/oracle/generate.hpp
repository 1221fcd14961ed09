#pragma once

// The one generator. The oracle, the laws and the fuzz targets all use it, each with its own
// source of choices.

#include <cstddef>
#include <cstdint>
#include <variant>

#include "stridewise/export.hpp"
#include "stridewise/oracle/choices.hpp"
#include "stridewise/oracle/step.hpp"
#include "stridewise/reference/layout.hpp"

namespace stridewise::oracle {

enum class Scale {
  small,  ///< Few enough elements to list. Arguments and unused strides still reach every edge.
  any,    ///< Extents, strides and offsets over all of int64, and ranks up to the limit.
};

/// A number at or next to an edge of int32 or int64, or a power of two that wraps in a product.
STRIDEWISE_API std::int64_t generate_edge_value(ChoiceSource& choices);

/// The extents of a valid shape.
STRIDEWISE_API Dims generate_extents(ChoiceSource& choices, Scale scale);

STRIDEWISE_API reference::Layout generate_layout(ChoiceSource& choices, Scale scale);

/// A layout of the given extents, which must be valid.
STRIDEWISE_API reference::Layout generate_layout(ChoiceSource& choices, const Dims& extents,
                                                 Scale scale);

/// A step of one kind for `layout`: valid about three times in four, and otherwise nearly valid.
STRIDEWISE_API Step generate_step(ChoiceSource& choices, std::size_t kind,
                                  const reference::Layout& layout, Scale scale);

/// The same, but no argument is invalidated on purpose. The step may still be invalid.
STRIDEWISE_API Step generate_valid_step(ChoiceSource& choices, std::size_t kind,
                                        const reference::Layout& layout, Scale scale);

/// Like `generate_step`, for an operation of any kind.
STRIDEWISE_API Operation generate_operation(ChoiceSource& choices, const reference::Layout& layout,
                                            Scale scale);

template <class Op>
Op generate(ChoiceSource& choices, const reference::Layout& layout, Scale scale) {
  return std::get<Op>(generate_step(choices, Step(Op{}).index(), layout, scale));
}

}  // namespace stridewise::oracle
