#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <ranges>
#include <vector>

#include "oracle/triage/shrink.hpp"
#include "stridewise/oracle/interrupt.hpp"

namespace stridewise::oracle {

/// Deduplicates failures into bugs, and skips later cases that match a crash or a timeout.
template <Check C>
class Triage {
 public:
  using Failure = C::Failure;
  using Signature = C::Signature;

  struct Entry {
    Signature signature;
    Finding finding = {};
    /// Other signatures that its case may show. A bug that subsumes one explains this entry.
    std::vector<Signature> alternatives = {};
  };

  struct Options {
    Seconds timeout;
    Seconds max_shrink_time;
    /// After it, timeout failures are not shrunk, since each step takes seconds.
    Clock::time_point deadline;
    std::vector<Signature> known;
  };

  Triage(C& check, Options options) : check_(check), options_(std::move(options)) {}

  /// Records a failure, and returns its bug. `expected` is the signature of a case that is already
  /// shrunk, which saves the work if it still applies.
  const Entry& add(const Failure& failure, const Signature* expected = nullptr) {
    // Failures with the same features mostly share a bug. Shrinking ever fewer of them tests that.
    CacheEntry& cached = cache_[C::get_cache_key(failure)];
    const std::uint64_t count = ++cached.count;
    const bool is_power_of_four = std::has_single_bit(count) && std::countr_zero(count) % 2 == 0;
    if (expected != nullptr &&
        check_.compute_signature(failure, get_timeout(failure)) == *expected) {
      cached.entry_index = record(*expected, failure);
    } else if (count == 1 || (is_power_of_four && !is_fatal(failure.result.get_outcome()))) {
      cached.entry_index = reduce_and_record(failure);
    }
    ++entries_[cached.entry_index].finding.count;
    return entries_[cached.entry_index];
  }

  void add(Entry entry) { entries_.push_back(std::move(entry)); }

  /// Skips the cases that match `signature` for an interval after the case `id`. Each crash or
  /// timeout costs a restart, so the interval grows exponentially.
  void back_off(const Signature& signature, std::int64_t id) {
    const bool hangs = signature.outcome == Outcome::timeout;
    const auto [found, is_new] = backoffs_.try_emplace(signature, 0, hangs ? 2000 : 12);
    BackoffEntry& backoff = found->second;
    if (!is_new && backoff.case_count < INT32_MAX) backoff.case_count *= hangs ? 32 : 3;
    backoff.last_id = id + backoff.case_count;
  }

  bool should_skip(const C::Case& test_case) const {
    return check_.is_excluded(test_case) ||
           std::ranges::any_of(backoffs_, [&](const auto& backoff) {
             return C::get_id(test_case) <= backoff.second.last_id &&
                    C::matches(test_case, backoff.first);
           });
  }

  const std::vector<Entry>& get_entries() const { return entries_; }

  /// The bugs that no other one explains, each with the count of all that it explains.
  std::vector<Entry> get_distinct_entries() const {
    std::vector<Entry> sorted = entries_;
    std::ranges::sort(sorted, {}, [](const Entry& entry) {
      return C::get_merge_rank(entry.signature, entry.alternatives);
    });
    std::vector<Entry> distinct;
    for (Entry& entry : sorted) {
      const auto general = std::ranges::find_if(distinct, [&](const Entry& other) {
        const auto is_subsumed = [&](const Signature& specific) {
          return C::subsumes(other.signature, specific);
        };
        return is_subsumed(entry.signature) || std::ranges::any_of(entry.alternatives, is_subsumed);
      });
      if (general == distinct.end()) {
        distinct.push_back(std::move(entry));
      } else {
        general->finding.count += entry.finding.count;
      }
    }
    std::ranges::sort(distinct, {}, [](const Entry& entry) { return entry.finding.signature; });
    return distinct;
  }

  /// Runs the case again in a new process, since an earlier case may have corrupted memory.
  std::optional<Failure> confirm(Failure failure) {
    check_.restart();
    auto result = check_.run_case(failure.result.evaluated, options_.timeout);
    if (!result || result->get_outcome() != failure.result.get_outcome()) return std::nullopt;
    failure.result = std::move(*result);
    return failure;
  }

 private:
  struct CacheEntry {
    std::size_t entry_index = 0;
    std::uint64_t count = 0;
  };
  struct BackoffEntry {
    std::int64_t last_id;
    std::int64_t case_count;
  };

  Seconds get_timeout(const Failure& failure) const {
    return get_probe_timeout(options_.timeout, failure.result.get_outcome());
  }

  static bool is_shorter(const Failure& failure, const Entry& entry) {
    return C::get_notation(failure.result.evaluated).size() < entry.finding.test_case.text.size();
  }

  std::size_t reduce_and_record(const Failure& failure) {
    Failure shrunk = failure;
    try {
      const Signature signature = shrink_and_compute_signature(shrunk);
      const auto same = std::ranges::find(entries_, signature, &Entry::signature);
      if (same != entries_.end() && !is_shorter(shrunk, *same)) return same - entries_.begin();
      if (const auto confirmed = confirm(shrunk)) return record(signature, *confirmed);
      if (const auto confirmed = confirm(failure))
        return record(check_.compute_signature(failure, options_.timeout), *confirmed);
      // The failure depends on earlier cases, so this case does not identify the cause.
      return record(C::make_intermittent_signature(signature.outcome), failure);
    } catch (const Interrupted&) {
      const Signature signature = C::get_cache_key(shrunk);
      entries_.push_back({signature, C::make_finding_without_snippet(shrunk)});
      entries_.back().finding.signature = to_string(signature);
      entries_.back().finding.count = 1;
      throw;
    }
  }

  Signature shrink_and_compute_signature(Failure& failure) {
    Clock::time_point deadline = make_deadline(options_.max_shrink_time);
    if (failure.result.get_outcome() == Outcome::timeout)
      deadline = std::min(deadline, options_.deadline);
    if (!shrink_failure(check_, failure, get_timeout(failure), deadline)) {
      // The signature of a case that is not minimal may differ from its bug's, and look new.
      for (const Signature& known : options_.known) {
        if (known.outcome == failure.result.get_outcome() &&
            C::matches(failure.result.evaluated, known))
          return known;
      }
    }
    return check_.compute_signature(failure, get_timeout(failure));
  }

  std::size_t record(const Signature& signature, const Failure& failure) {
    auto entry = std::ranges::find(entries_, signature, &Entry::signature);
    if (entry != entries_.end() && !is_shorter(failure, *entry)) return entry - entries_.begin();
    Finding finding = check_.make_finding(failure, get_timeout(failure));
    finding.signature = to_string(signature);
    if (entry == entries_.end()) entry = entries_.insert(entry, {signature});
    finding.count = entry->finding.count;
    entry->finding = std::move(finding);
    entry->alternatives = C::list_alternative_signatures(signature, failure);
    return entry - entries_.begin();
  }

  C& check_;
  Options options_;
  std::vector<Entry> entries_;
  std::map<Signature, CacheEntry> cache_;  ///< By the features before shrinking.
  std::map<Signature, BackoffEntry> backoffs_;
};

}  // namespace stridewise::oracle
