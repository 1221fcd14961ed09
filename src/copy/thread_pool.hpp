#pragma once

// The worker threads of copies. A general task scheduler does not suit a library call that must
// finish: oneTBB inherits the caller's cancellation, deadlocks after fork(), and terminates the
// process if one of its workers cannot create another.

#include <cstdint>
#include <functional>

namespace stridewise::copy_internal {

using IndexedTask = std::function<void(std::int64_t index)>;

/// Calls `task`, which must not throw, once for each index in [0, count). The calling thread runs
/// every index that no worker takes, so the call completes even if no thread can be created.
void run_in_parallel(std::int64_t count, const IndexedTask& task);

}  // namespace stridewise::copy_internal
