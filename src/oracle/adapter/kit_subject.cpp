// Runs cases on bindings: it owns the data, and turns whatever a library does into a reply.

#include <algorithm>
#include <bitset>
#include <exception>
#include <utility>

#include "generate/step_fields.hpp"
#include "oracle/adapter/elements.hpp"
#include "oracle/adapter/snippet.hpp"
#include "oracle/text/text.hpp"
#include "stridewise/oracle/binding.hpp"

namespace stridewise::oracle {
namespace {

struct Unsupported {};

using StepKinds = std::bitset<step_kind_count>;

/// The element count of `shape`, or -1 if an extent is negative.
std::int64_t count_elements(const Dims& shape) {
  if (std::ranges::any_of(shape, [](std::int64_t extent) { return extent < 0; })) return -1;
  return std::ranges::count(shape, 0) > 0 ? 0 : volume(shape);
}

/// Whether a view, as its library describes it, reaches outside a base of `size` elements.
bool is_out_of_bounds(const Description& view, std::int64_t size) {
  if (!view.strides || !view.offset || count_elements(view.shape) == 0) return false;
  if (view.strides->size() != view.shape.size()) return true;
  __int128_t lowest = *view.offset;
  __int128_t highest = lowest;
  for (std::size_t i = 0; i < view.shape.size(); ++i) {
    const __int128_t span = __int128_t{(*view.strides)[i]} * (view.shape[i] - 1);
    (span < 0 ? lowest : highest) += span;
  }
  return lowest < 0 || highest >= size;
}

/// One case on one binding.
class CaseExecution {
 public:
  CaseExecution(Binding& binding, const Case& test_case, StepKinds copying_steps, Reply& reply)
      : binding_(binding),
        test_case_(test_case),
        copying_steps_(copying_steps),
        reply_(reply),
        codec_{static_cast<std::size_t>(test_case.itemsize), test_case.modulus, binding.floating},
        size_(count_elements(test_case.shape)),
        base_(has_data() ? size_ * codec_.size : 0, !binding.sanitized) {}
  CaseExecution(const CaseExecution&) = delete;
  CaseExecution& operator=(const CaseExecution&) = delete;
  ~CaseExecution() { binding_.drop_tensors(); }

  Result<void> run() {
    if (accesses_data(test_case_.query)) codec_.fill(base_.bytes());
    if (auto result = binding_.make_base(base_.bytes(), test_case_); !result) return result;
    const auto view = apply_chain(test_case_.ops, reply_.at);
    if (!view) return view.error();
    const auto source = apply_chain(test_case_.source, reply_.source_at);
    if (!source) return source.error();

    reply_.view = binding_.describe(*view);
    if (copied_) reply_.view = Description{std::move(reply_.view->shape)};
    return run_query(*view, *source);
  }

 private:
  bool has_data() const {
    return !binding_.dialect.layout_only && size_ >= 0 &&
           size_ <= max_base_bytes / test_case_.itemsize;
  }

  /// Sets `at` to the index of the running step, in case the library rejects it by throwing.
  Result<std::size_t> apply_chain(const Chain& chain, std::optional<std::int64_t>& at) {
    std::size_t tensor = 0;
    for (std::size_t i = 0; i < chain.size(); ++i) {
      at = i;
      if (auto result = binding_.apply(tensor, chain[i]); !result) return result.error();
      tensor = ++last_tensor_;
      copied_ |= copying_steps_[chain[i].index()];
    }
    at.reset();
    return tensor;
  }

  /// An out-of-bounds view is not accessed, because a write could corrupt the check's own memory.
  bool is_safe(const Description& view) const {
    const std::int64_t count = count_elements(view.shape);
    return count >= 0 && count <= max_listed_elements &&
           (copied_ || binding_.dialect.lazy || !is_out_of_bounds(view, size_));
  }

  Result<void> run_query(std::size_t view, std::size_t source) {
    const DataAccess access = get_query_info(test_case_.query).data_access;
    if (is<queries::Describe>(test_case_.query) && !test_case_.index) return {};
    if (access != DataAccess::none) {
      (access == DataAccess::read ? reply_.values : reply_.storage).emplace();
      if (!is_safe(*reply_.view) ||
          (has_source(test_case_.query) && !is_safe(binding_.describe(source))))
        return {};
    }
    const std::int64_t output_count =
        access == DataAccess::read ? count_elements(reply_.view->shape) : 0;
    const GuardedBuffer output(output_count * codec_.size,
                               !binding_.sanitized && access == DataAccess::read);
    // All ones is an invalid value of a wide item, and an unlikely one of a narrow item.
    std::ranges::fill(output.bytes(), std::byte{0xff});
    const GuardedBuffer value(codec_.size, false);
    codec_.encode(test_case_.modulus, value.bytes().data());

    const QueryOperands operands = {view, source, output.bytes(), value.bytes()};
    if (Result<void> result = binding_.run_query(test_case_, operands, reply_); !result)
      return result;
    if (copied_) reply_.address.reset();
    if (access == DataAccess::read) reply_.values = decode_buffer(output);
    if (access == DataAccess::write) {
      binding_.fetch_storage(base_.bytes());
      reply_.storage = decode_buffer(base_);
    }
    return {};
  }

  std::vector<std::int64_t> decode_buffer(const GuardedBuffer& buffer) {
    std::vector<std::int64_t> values = codec_.decode(buffer.bytes());
    if (!buffer.guards_are_intact()) {
      values.push_back(-1);
      reply_.message = "the library wrote outside the buffer";
    }
    return values;
  }

  Binding& binding_;
  const Case& test_case_;
  StepKinds copying_steps_;
  Reply& reply_;
  ElementCodec codec_;
  std::int64_t size_;
  GuardedBuffer base_;
  std::size_t last_tensor_ = 0;
  bool copied_ = false;
};

class KitSubject final : public InProcessSubject {
 public:
  explicit KitSubject(std::vector<std::unique_ptr<Binding>> bindings)
      : bindings_(std::move(bindings)), dialect_(bindings_.at(0)->dialect) {
    for (std::size_t i = 1; i < bindings_.size(); ++i) {
      const auto& sizes = bindings_[i]->dialect.itemsizes;
      dialect_.itemsizes.insert(dialect_.itemsizes.end(), sizes.begin(), sizes.end());
    }
    // The check reports an unknown name.
    copying_steps_.set(kind_of<op::Reshape>);
    for (const std::string& name : dialect_.copies) {
      if (const auto kind = find_step_kind(normalize_name(name))) copying_steps_.set(*kind);
    }
  }

  const Dialect& dialect() const override { return dialect_; }

  Reply run_case(const Case& test_case) override {
    Reply reply{.id = test_case.id};
    const auto found = std::ranges::find_if(bindings_, [&](const auto& binding) {
      return binding->any_size ||
             std::ranges::count(binding->dialect.itemsizes, test_case.itemsize) > 0;
    });
    if (found == bindings_.end() || test_case.snippet_only) {
      reply.status = ReplyStatus::unsupported;
    } else {
      run_on_binding(**found, test_case, reply);
    }
    if (test_case.want_snippet && found != bindings_.end()) {
      reply.snippet = write_snippet(test_case, (*found)->snippets);
    }
    return reply;
  }

 private:
  void run_on_binding(Binding& binding, const Case& test_case, Reply& reply) const {
    const auto set_failure = [&](ReplyStatus status, std::optional<std::string> message) {
      reply = {.id = test_case.id, .status = status, .at = reply.at, .source_at = reply.source_at};
      reply.message = std::move(message);
    };
    try {
      if (auto result = CaseExecution(binding, test_case, copying_steps_, reply).run(); !result) {
        set_failure(ReplyStatus::rejected, std::move(result.error().message));
        reply.reason = to_string(result.error().code);
      }
    } catch (const Unsupported&) {
      set_failure(ReplyStatus::unsupported, std::nullopt);
    } catch (const AllocationError& error) {
      set_failure(ReplyStatus::error, "cannot allocate " + std::to_string(error.bytes) + " bytes");
    } catch (const std::exception& exception) {
      set_failure(ReplyStatus::rejected, exception.what());
    } catch (...) {
      set_failure(ReplyStatus::rejected, "an exception not derived from std::exception");
    }
  }

  std::vector<std::unique_ptr<Binding>> bindings_;
  Dialect dialect_;
  StepKinds copying_steps_;
};

}  // namespace

void unsupported() { throw Unsupported{}; }

std::unique_ptr<InProcessSubject> make_kit_subject(std::vector<std::unique_ptr<Binding>> bindings) {
  return std::make_unique<KitSubject>(std::move(bindings));
}

}  // namespace stridewise::oracle
