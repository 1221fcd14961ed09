#pragma once

// Makes a subject of a small struct that calls a C++ library. docs/adapters.md lists the members
// that the struct may have; whichever it has decide the operations and queries that it is sent.

#include <algorithm>
#include <cstddef>
#include <deque>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "stridewise/oracle/binding.hpp"

#if defined(__SANITIZE_ADDRESS__)
#define STRIDEWISE_SANITIZED true
#elif defined(__has_feature)
#define STRIDEWISE_SANITIZED __has_feature(address_sanitizer)
#else
#define STRIDEWISE_SANITIZED false
#endif

namespace stridewise::oracle {
namespace kit {

template <class Library>
struct ItemOf {
  using type = std::byte;
};
template <class Library>
  requires requires { typename Library::Item; }
struct ItemOf<Library> {
  using type = typename Library::Item;
};

template <class T>
inline constexpr bool is_result = false;
template <class T>
inline constexpr bool is_result<Result<T>> = true;

/// Calls the library, and passes its return value, unwrapped from any Result, to `consume`.
Result<void> call(auto&& function, auto&&... consume) {
  using Value = decltype(function());
  if constexpr (std::is_void_v<Value>) {
    function();
  } else if constexpr (is_result<Value>) {
    Value result = function();
    if (!result) return result.error();
    (consume(std::move(*result)), ...);
  } else {
    (consume(function()), ...);
  }
  return {};
}

template <class Library, class Op>
concept Applies = requires(Library l, typename Library::Tensor t, Op op) { l.apply(t, op); };

// A member with an invalid signature would go untested, so it is a compile error.

struct AnyTensor {
  template <class T>
  operator T&() const;
};

template <class Library, class Op>
concept HasInvalidApplySignature =
    !Applies<Library, Op> && (requires(Library l, Op op) { l.apply(AnyTensor(), op); } ||
                              requires(Library l, typename Library::Tensor t) { l.apply(std::move(t), Op()); } ||
                              requires(Library l, typename Library::Tensor t) { l.apply(t, Op()); });

struct ApplyMember {
  int apply;
};

/// The name of `Member`'s field is ambiguous here if the library has it too.
template <class Library, class Member>
struct WithMember : std::conditional_t<std::is_final_v<Library>, AnyTensor, Library>, Member {};

template <class Library>
class BindingImpl final : public Binding {
  using Tensor = typename Library::Tensor;
  using Item = typename ItemOf<Library>::type;
  using Items = std::span<Item>;
  static_assert(std::is_trivially_copyable_v<Item>);

  static constexpr bool has_data = requires { typename Library::Item; };
  static constexpr bool is_bytes = std::is_same_v<Item, std::byte>;
  using Value = std::conditional_t<is_bytes, Items, Item>;

  struct QueryArguments {
    Tensor& view;
    Tensor& source;
    Items output;
    Value value;
    const Dims index;
  };

  template <class Q>
  static constexpr bool implements =
      requires(Library library, QueryArguments in) { Q::call(library, in); };

 public:
  explicit BindingImpl(Library library) : library_(std::move(library)) {
    dialect = library_.dialect();
    dialect.layout_only = !has_data;
    if (dialect.ops.empty()) list_ops(std::make_index_sequence<step_kind_count>());
    if (dialect.asks.empty()) {
      for (const Query query : all_queries)
        std::visit([&](auto each) { this->list_query(each); }, query);
    }
    if (!is_bytes) dialect.itemsizes = {sizeof(Item)};
    if constexpr (requires { library_.snippets(); }) snippets = library_.snippets();
    floating = std::is_floating_point_v<Item>;
    any_size = is_bytes;
    sanitized = STRIDEWISE_SANITIZED;
  }

  Result<void> make_base([[maybe_unused]] std::span<std::byte> data,
                         const Case& test_case) override {
    return store_tensor([&] {
      if constexpr (!has_data) {
        return library_.base(test_case.shape);
      } else if constexpr (is_bytes) {
        return library_.base(data, test_case.shape, test_case.itemsize);
      } else {
        return library_.base(as_items(data), test_case.shape);
      }
    });
  }

  Result<void> apply(std::size_t tensor, const Step& step) override {
    return std::visit([&](const auto& op) { return this->apply_op(tensor, op); }, step);
  }

  Description describe(std::size_t tensor) override { return library_.describe(tensors_[tensor]); }

  Result<void> run_query(const Case& test_case, const QueryOperands& operands,
                         Reply& reply) override {
    const auto get_value = [&]() -> Value {
      if constexpr (is_bytes)
        return operands.value;
      else
        return as_items(operands.value)[0];
    };
    QueryArguments in = {tensors_[operands.view], tensors_[operands.source],
                         as_items(operands.output), get_value(), test_case.index.value_or(Dims())};
    return std::visit([&](auto query) { return this->call_query(query, in, reply); },
                      test_case.query);
  }

  void fetch_storage(std::span<std::byte> data) override {
    if constexpr (requires { library_.storage(tensors_[0], as_items(data)); }) {
      library_.storage(tensors_[0], as_items(data));
    }
  }

  void drop_tensors() override {
    while (!tensors_.empty()) tensors_.pop_back();  // Destroys a view before its base.
  }

 private:
  static Items as_items(std::span<std::byte> bytes) {
    return {reinterpret_cast<Item*>(bytes.data()), bytes.size() / sizeof(Item)};
  }

  template <class Q>
  void list_query(Q /*query*/) {
    static_assert(
        implements<Q> || Q::template has_one_member<WithMember<Library, typename Q::Member>>,
        "the member for the query Q has the wrong parameters; see docs/adapters.md");
    if (implements<Q> || std::is_same_v<Q, queries::Describe>) dialect.asks.emplace_back(Q::name);
  }

  template <class Q>
  Result<void> call_query(Q /*query*/, [[maybe_unused]] QueryArguments& in,
                          [[maybe_unused]] Reply& reply) {
    if constexpr (!implements<Q>) {
      if (!std::is_same_v<Q, queries::Describe>) unsupported();
      return {};
    } else if constexpr (requires { Q::result; }) {
      auto& result = reply.*Q::result;
      using Type = typename std::remove_reference_t<decltype(result)>::value_type;
      return call([&] { return Q::call(library_, in); },
                  [&](auto value) { result = static_cast<Type>(value); });
    } else {
      return call([&] { return Q::call(library_, in); });
    }
  }

  // Self defers the lookup of `apply`, which a struct need not have at all.
  template <class Op, class Self = Library>
  // NOLINTNEXTLINE(performance-unnecessary-value-param): `apply` may take a mutable reference.
  Result<void> apply_op(std::size_t tensor, [[maybe_unused]] Op op) {
    static_assert(!HasInvalidApplySignature<Self, Op>, "apply must take (Tensor&, op::Name)");
    [[maybe_unused]] Self& library = library_;
    if constexpr (Applies<Self, Op>)
      return store_tensor([&] { return library.apply(tensors_[tensor], op); });
    unsupported();
  }

  template <std::size_t... Kinds>
  void list_ops(std::index_sequence<Kinds...> /*kinds*/) {
    static_assert((Applies<Library, std::variant_alternative_t<Kinds, Step>> || ...) || requires {
      &WithMember<Library, ApplyMember>::apply;
    }, "apply must take (Tensor&, op::Name)");
    const bool present[] = {Applies<Library, std::variant_alternative_t<Kinds, Step>>...};
    for (std::size_t kind = 0; kind < step_kind_count; ++kind) {
      if (present[kind]) dialect.ops.emplace_back(get_step_name(kind));
    }
  }

  Result<void> store_tensor(auto&& make) {
    return call(make, [&](Tensor tensor) { tensors_.push_back(std::move(tensor)); });
  }

  Library library_;
  std::deque<Tensor> tensors_;  // References stay valid until the case ends.
};

}  // namespace kit

/// Converts a list of integers to `List`: from Dims to a library's own type, or back.
template <class List>
List as(const auto& numbers) {
  return List(numbers.begin(), numbers.end());
}

/// One subject of one struct, or of several that differ in their type of item.
template <class... Libraries>
  requires(sizeof...(Libraries) > 0)
std::unique_ptr<InProcessSubject> make_subject(Libraries... libraries) {
  std::vector<std::unique_ptr<Binding>> bindings;
  (bindings.push_back(std::make_unique<kit::BindingImpl<Libraries>>(std::move(libraries))), ...);
  return make_kit_subject(std::move(bindings));
}

template <class... Libraries>
std::unique_ptr<InProcessSubject> make_subject() {
  return make_subject(Libraries{}...);
}

}  // namespace stridewise::oracle

/// Defines `main` for an adapter program of the kit structs that it is given.
#define STRIDEWISE_ADAPTER(...) \
  int main() { return stridewise::oracle::serve(*stridewise::oracle::make_subject<__VA_ARGS__>()); }
