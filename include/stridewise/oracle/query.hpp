#pragma once

// What a case does with its view; the protocol calls this the `ask`. Each type says which data it
// needs and how it calls a kit struct. Its expected result is in src/oracle/views/queries.

#include <string_view>
#include <variant>

#include "stridewise/oracle/reply.hpp"
#include "stridewise/oracle/step.hpp"

namespace stridewise::oracle {

enum class DataAccess { none, read, write };

struct QueryInfo {
  DataAccess data_access;
  /// The word that introduces the second view in the notation; empty if there is none.
  std::string_view source_word;
};

// For the kit, each query has:
//  - `call`, which calls the struct's member. A returned value goes to the reply's `result`.
//  - `Member` and `has_one_member`, which detect a member of that name with another signature.
namespace queries {

struct Describe {
  static constexpr std::string_view name = "describe";
  static constexpr QueryInfo info = {DataAccess::none, ""};
  static constexpr auto result = &Reply::address;
  static auto call(auto& library, auto& in) -> decltype(library.address(in.view, in.index)) {
    return library.address(in.view, in.index);
  }
  struct Member {
    int address;
  };
  template <class T>
  static constexpr bool has_one_member = requires { &T::address; };
};

struct Read {
  static constexpr std::string_view name = "read";
  static constexpr QueryInfo info = {DataAccess::read, ""};
  static auto call(auto& library, auto& in) -> decltype(library.read(in.view, in.output)) {
    return library.read(in.view, in.output);
  }
  struct Member {
    int read;
  };
  template <class T>
  static constexpr bool has_one_member = requires { &T::read; };
};

struct Write {
  static constexpr std::string_view name = "write";
  static constexpr QueryInfo info = {DataAccess::write, ""};
  static auto call(auto& library, auto& in) -> decltype(library.write(in.view, in.value)) {
    return library.write(in.view, in.value);
  }
  struct Member {
    int write;
  };
  template <class T>
  static constexpr bool has_one_member = requires { &T::write; };
};

struct Copy {
  static constexpr std::string_view name = "copy";
  static constexpr QueryInfo info = {DataAccess::write, "from"};
  static auto call(auto& library, auto& in) -> decltype(library.copy(in.view, in.source)) {
    return library.copy(in.view, in.source);
  }
  struct Member {
    int copy;
  };
  template <class T>
  static constexpr bool has_one_member = requires { &T::copy; };
};

struct Overlap {
  static constexpr std::string_view name = "overlap";
  static constexpr QueryInfo info = {DataAccess::none, "with"};
  static constexpr auto result = &Reply::overlap;
  static auto call(auto& library, auto& in) -> decltype(library.overlap(in.view, in.source)) {
    return library.overlap(in.view, in.source);
  }
  struct Member {
    int overlap;
  };
  template <class T>
  static constexpr bool has_one_member = requires { &T::overlap; };
};

}  // namespace queries

using Query =
    std::variant<queries::Describe, queries::Read, queries::Write, queries::Copy, queries::Overlap>;

inline constexpr auto all_queries = list_alternatives<Query>();
inline constexpr auto query_names = alternative_names<Query>;

constexpr std::string_view get_query_name(Query query) { return query_names[query.index()]; }
constexpr std::optional<Query> find_query(std::string_view name) {
  return find_name(query_names, name).transform([](std::size_t index) {
    return all_queries[index];
  });
}
constexpr QueryInfo get_query_info(Query query) {
  return std::visit([](auto alternative) { return alternative.info; }, query);
}
constexpr bool has_source(Query query) { return !get_query_info(query).source_word.empty(); }
constexpr bool writes_data(Query query) {
  return get_query_info(query).data_access == DataAccess::write;
}
constexpr bool accesses_data(Query query) {
  return get_query_info(query).data_access != DataAccess::none;
}

/// Whether a Step or a Query holds a T.
template <class T>
constexpr bool is(const auto& variant) {
  return std::holds_alternative<T>(variant);
}

}  // namespace stridewise::oracle
