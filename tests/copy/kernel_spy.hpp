#pragma once

#include <array>
#include <atomic>
#include <string>
#include <utility>
#include <vector>

#include "copy/kernels/kernels.hpp"

namespace stridewise::properties {

/// Wraps a target's kernels to record which are called. Only one spy may exist at a time.
class KernelSpy {
 public:
  explicit KernelSpy(const copy_internal::Kernels& original) : kernels_(original) {
    // A new member of Kernels breaks this binding, as a reminder to wrap it too.
    auto& [target, has_vectors, move_plane, move_plane_non_temporal, fill_plane, transpose_plane,
           move_tile, move_tile_non_temporal, flush, transpose_tile, transpose_non_temporal,
           transpose_padded, shuffle_sets] = kernels_;
    wrap("move_plane", move_plane);
    wrap("move_plane_non_temporal", move_plane_non_temporal);
    wrap("fill_plane", fill_plane);
    wrap("transpose_plane", transpose_plane);
    wrap("move_tile", move_tile);
    wrap("move_tile_non_temporal", move_tile_non_temporal);
    wrap("flush", flush);
    wrap("transpose_tile", transpose_tile);
    wrap("transpose_non_temporal", transpose_non_temporal);
    wrap("transpose_padded", transpose_padded);
    wrap("shuffle_sets", shuffle_sets);
  }

  const copy_internal::Kernels& kernels() const { return kernels_; }

  std::vector<std::string> get_uncalled_kernels() const {
    std::vector<std::string> names;
    for (std::size_t slot = 0; slot < names_.size(); ++slot) {
      if (!called[slot]) names.push_back(names_[slot]);
    }
    return names;
  }

 private:
  static constexpr std::size_t slot_count = 112;
  static inline std::array<std::atomic<bool>, slot_count> called;

  template <class... Arguments>
  struct Wrappers {
    using Kernel = void (*)(Arguments...);
    static inline std::array<Kernel, slot_count> original;

    template <std::size_t Slot>
    static void call(Arguments... arguments) {
      called[Slot].store(true, std::memory_order_relaxed);
      original[Slot](arguments...);
    }

    template <std::size_t... Slot>
    static Kernel at(std::size_t slot, std::index_sequence<Slot...> /*all*/) {
      return std::array<Kernel, slot_count>{call<Slot>...}.at(slot);
    }
  };

  template <class... Arguments>
  void wrap(const std::string& name, void (*&kernel)(Arguments...)) {
    if (!kernel) return;
    const std::size_t slot = names_.size();
    names_.push_back(name);
    called.at(slot) = false;
    Wrappers<Arguments...>::original[slot] = std::exchange(
        kernel, Wrappers<Arguments...>::at(slot, std::make_index_sequence<slot_count>()));
  }

  template <class T, std::size_t Size>
  void wrap(const std::string& name, std::array<T, Size>& elements) {
    for (std::size_t i = 0; i < Size; ++i) wrap(name + "[" + std::to_string(i) + "]", elements[i]);
  }

  void wrap(const std::string& name, copy_internal::ShuffleKernelSet& shuffle_set) {
    wrap(name, shuffle_set.kernels);
  }

  copy_internal::Kernels kernels_;
  std::vector<std::string> names_;
};

}  // namespace stridewise::properties
