#include "layout/checks.hpp"

#include "layout/fields.hpp"

namespace stridewise {

Error make_shape_error(std::string_view operation_name, const Dims& extents) {
  if (extents.size() > max_rank) return errors::too_many_axes(operation_name, extents.size());
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (extents[axis] < 0) return errors::negative_extent(operation_name, extents, axis);
  }
  return errors::too_many_elements(operation_name, extents);
}

Error make_permutation_error(std::string_view operation_name, const Dims& axes, std::size_t rank) {
  if (axes.size() != rank) return errors::wrong_length(operation_name, "axes", axes.size(), rank);
  if (rank > max_rank) return errors::too_many_axes(operation_name, rank);
  std::uint64_t seen = 0;
  for (std::size_t position = 0;; ++position) {
    const std::size_t axis = normalize_index(axes[position], rank);
    if (axis >= rank) return errors::axis_out_of_range(operation_name, axes[position], rank);
    if ((seen >> axis & 1) != 0) return errors::repeated_axis(operation_name, axis);
    seen |= std::uint64_t{1} << axis;
  }
}

void set_error(Result<Layout>& result, Error&& error) { result = Result<Layout>(std::move(error)); }

}  // namespace stridewise
