#pragma once

// A small tensor library that is correct except for the injected faults.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "stridewise/layout.hpp"
#include "stridewise/oracle/subject.hpp"

namespace stridewise::fault_injection {

/// Unchecked, unlike a Layout.
struct View {
  Dims shape;
  Dims strides;
  std::int64_t offset = 0;
};

Result<Layout> to_layout(const View& view);

/// The correct result of a step. The step is not a reshape.
Result<View> apply_correct_step(const View& view, const oracle::Step& step);

/// A read, a write or a copy, as the moves that it makes.
struct Transfer {
  oracle::Query query;
  std::int64_t itemsize;
  Layout to;
  Layout from;
  std::vector<std::int64_t> to_offsets;
  std::vector<std::int64_t> from_offsets;
  std::int64_t bytes_moved = itemsize;
  bool reads_first = true;
};

struct Fault {
  std::string name;
  std::string signature;
  /// Returns `std::nullopt` for a step that the fault does not affect.
  std::function<std::optional<Result<View>>(const View&, const oracle::Step&)> step = {};
  std::function<void(const Layout&, oracle::Description&)> describe = {};
  std::function<void(Transfer&)> transfer = {};
  std::function<bool(const Layout&, const Layout&)> overlap = {};
};

std::vector<Fault> list_view_faults();
std::vector<Fault> list_data_faults();

/// By default it has everything that the protocol's first table has, and shows its strides.
struct FakeLibraryOptions {
  std::vector<Fault> faults = {};
  std::function<void(oracle::Dialect&)> restrict_dialect = {};
  bool hides_layout = false;
};
std::unique_ptr<oracle::InProcessSubject> make_fake_subject(FakeLibraryOptions options);

}  // namespace stridewise::fault_injection
