// Stridewise's optimized code as one more subject.

#include <memory>
#include <vector>

#include "stridewise/copy.hpp"
#include "stridewise/oracle/check.hpp"
#include "stridewise/oracle/kit.hpp"
#include "stridewise/overlap.hpp"

namespace stridewise::oracle {
namespace {

struct Optimized {
  using Item = std::byte;
  using Bytes = std::span<std::byte>;

  struct Tensor {
    Layout layout;
    /// After a reshape that copies: the tensor whose elements `layout` addresses. They are only
    /// gathered for a read.
    std::shared_ptr<const Tensor> gathered = nullptr;
  };

  static Dialect dialect() {
    return {
        .library = "stridewise", .version = STRIDEWISE_VERSION, .itemsizes = {1, 2, 3, 4, 8, 16}};
  }

  Result<Tensor> base(Bytes bytes, const Dims& shape, std::int64_t size) {
    data = bytes;
    item_size = size;
    return make_tensor(Layout::row_major(shape), nullptr);
  }

  template <class Op>
    requires op::Applies<Layout, Op>
  static Result<Tensor> apply(const Tensor& tensor, const Op& op) {
    return make_tensor(tensor.layout | op, tensor.gathered);
  }

  static Result<Tensor> apply(const Tensor& tensor, const op::Reshape& op) {
    auto viewed = apply(tensor, view(op.shape));
    if (viewed || viewed.error().code != ErrorCode::needs_copy) return viewed;
    return make_tensor(Layout::row_major(tensor.layout.extents()) | view(op.shape),
                       std::make_shared<Tensor>(tensor));
  }

  static Description describe(const Tensor& tensor) {
    const Layout& layout = tensor.layout;
    Description view{layout.extents(),         layout.strides(),         layout.offset(),
                     layout.is_c_contiguous(), layout.is_f_contiguous(), layout.required_size()};
    if (layout.is_empty()) {
      view.strides.reset();
      view.offset.reset();
    }
    return view;
  }

  static Result<std::int64_t> address(const Tensor& tensor, const Dims& index) {
    return tensor.layout.address(index);
  }

  Result<void> read(const Tensor& tensor, Bytes out) const {
    std::vector<const Layout*> pending_layouts;
    for (const Tensor* ancestor = tensor.gathered.get(); ancestor != nullptr;
         ancestor = ancestor->gathered.get()) {
      pending_layouts.push_back(&ancestor->layout);
    }
    std::vector<std::byte> gathered;
    for (Bytes from = data;; pending_layouts.pop_back()) {
      if (pending_layouts.empty()) return pack(out, from, tensor.layout);
      std::vector<std::byte> next(pending_layouts.back()->element_count() * item_size);
      if (auto result = pack(next, from, *pending_layouts.back()); !result) return result;
      from = gathered = std::move(next);
    }
  }

  Result<void> pack(Bytes to, Bytes from, const Layout& layout) const {
    return stridewise::copy(to, *Layout::row_major(layout.extents()), from, layout, item_size);
  }

  Result<void> write(const Tensor& tensor, Bytes item) const {
    const auto broadcast_layout = Layout() | broadcast_to(tensor.layout.extents());
    return stridewise::copy(data, tensor.layout, item, *broadcast_layout, item_size);
  }

  Result<void> copy(const Tensor& to, const Tensor& from) const {
    return stridewise::copy(data, to.layout, data, from.layout, item_size);
  }

  static Result<bool> overlap(const Tensor& a, const Tensor& b) {
    const auto found = find_overlap(a.layout, 1, b.layout, 1);
    if (!found) return found.error();
    if (found->answer == Answer::undecided) unsupported();
    return found->answer == Answer::yes;
  }

  static Result<Tensor> make_tensor(Result<Layout> layout, std::shared_ptr<const Tensor> gathered) {
    if (!layout) return std::move(layout.error());
    return Tensor{std::move(*layout), std::move(gathered)};
  }

  Bytes data;
  std::int64_t item_size = 0;
};

}  // namespace

std::unique_ptr<InProcessSubject> make_optimized_subject() { return make_subject<Optimized>(); }

}  // namespace stridewise::oracle
