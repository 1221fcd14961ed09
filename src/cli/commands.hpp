#pragma once

// Each command returns its exit status. An exception means status 2.

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "stridewise/oracle/check.hpp"
#include "stridewise/oracle/evaluate.hpp"

namespace stridewise::cli {

inline constexpr std::array bundled_subjects = {"numpy",   "torch", "jax",       "mlx",
                                                "xtensor", "eigen", "stridewise"};

/// A bundled adapter or the user's own.
struct SubjectOptions {
  std::string name;
  std::vector<std::string> command;
  std::string python;
  std::string device;
  double startup_timeout = oracle::AdapterCommand().startup_timeout.count();
  std::optional<std::size_t> job_count;
  bool is_wide = false;
};

std::unique_ptr<oracle::Subject> start_subject(const SubjectOptions& subject,
                                               const oracle::Interrupt* interrupt);

/// The arguments of `check` that start the same subject.
std::vector<std::string> make_subject_arguments(const SubjectOptions& subject);

struct CheckRequest {
  std::string program;  ///< argv[0]
  SubjectOptions subject;
  oracle::CheckOptions options;
  std::optional<std::string> known_file;
  std::optional<std::string> replay_file;
  std::optional<std::string> junit_file;
  bool update_known = false;
  bool json = false;
};
int run_check(const CheckRequest& request);

struct VectorsRequest {
  SubjectOptions subject;
  std::optional<std::string> dialect;
  bool prints_schema = false;
  std::int64_t cases = 2000;
  std::uint64_t seed = oracle::default_seed;
};
int run_vectors(const VectorsRequest& request);

int run_eval(const std::string& file, oracle::Engine engine);
int run_explain(const std::string& text);

}  // namespace stridewise::cli
