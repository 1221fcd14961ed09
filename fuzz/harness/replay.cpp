// Runs the fuzz targets without a fuzzing engine, and so under any compiler.

#include <filesystem>
#include <format>
#include <fstream>
#include <print>
#include <span>
#include <vector>

#include "fuzz/harness/target.hpp"
#include "stridewise/oracle/check.hpp"

namespace stridewise::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view usage = R"(usage: stridewise_replay COMMAND
  list                         names the targets
  run TARGET COUNT [PATH...]   runs COUNT seeds, then these files or the files in these directories
  show TARGET PATH...          prints what inputs decode into, as they run
  seeds COUNT DIR              writes COUNT seeds, which suit every target
)";

std::vector<fs::path> list_files(std::span<const std::string> paths) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    if (fs::is_directory(path)) {
      files.insert(files.end(), fs::directory_iterator(path), {});
    } else {
      files.emplace_back(path);
    }
  }
  return files;
}

int run(const Target& target, std::size_t seeds, const std::vector<fs::path>& files) {
  InputCounts counts;
  const std::size_t count = seeds + files.size();
  for (std::size_t i = 0; i < count; ++i) {
    const std::string input =
        i < seeds ? Target::generate_seed(i) : oracle::read_file(files[i - seeds]);
    const Target::Outcome outcome = target.run(input);
    if (outcome.failed_claim) {
      print(target, target.shrink(input, *outcome.failed_claim));
      std::println(stderr, "Shrunk from {}",
                   i < seeds ? std::format("seed {}", i) : files[i - seeds].string());
      return 1;
    }
    counts.add(outcome);
    if (i + 1 == seeds && seeds >= 100 && 2 * counts.accepted_count < seeds) {
      print(target, counts);
      std::println(stderr, "At least half of the seeds must pass the argument checks.");
      return 1;
    }
  }
  print(target, counts);
  return 0;
}

int show_inputs(const Target& target, const std::vector<fs::path>& files) {
  for (const fs::path& file : files) {
    if (const auto claim = target.run_verbose(oracle::read_file(file)).failed_claim) {
      std::println(stderr, "It does not hold that {}", *claim);
      return 1;
    }
  }
  return 0;
}

int write_seeds(std::size_t count, const fs::path& directory) {
  fs::create_directories(directory);
  for (std::size_t i = 0; i < count; ++i) {
    const fs::path path = directory / std::format("seed-{}", i);
    if (!(std::ofstream(path, std::ios::binary) << Target::generate_seed(i) << std::flush)) {
      throw std::runtime_error("cannot write " + path.string());
    }
  }
  return 0;
}

std::size_t parse_count(const std::string& text) {
  if (text.empty() || text.size() > 18 || text.find_first_not_of("0123456789") != text.npos) {
    throw std::runtime_error("'" + text + "' is not a count");
  }
  return std::stoull(text);
}

int dispatch(const std::vector<std::string>& arguments) {
  if (arguments.size() == 1 && arguments[0] == "list") {
    for (const auto& entry : Target::all()) std::println("{}", entry.first);
    return 0;
  }
  if (arguments.size() == 3 && arguments[0] == "seeds")
    return write_seeds(parse_count(arguments[1]), arguments[2]);
  if (arguments.size() >= 3) {
    if (!Target::all().contains(arguments[1]))
      throw std::runtime_error("no target " + arguments[1]);
    const Target& target = *Target::all().at(arguments[1]);
    if (arguments[0] == "run") {
      return run(target, parse_count(arguments[2]), list_files(std::span(arguments).subspan(3)));
    }
    if (arguments[0] == "show")
      return show_inputs(target, list_files(std::span(arguments).subspan(2)));
  }
  std::print(stderr, "{}", usage);
  return 2;
}

}  // namespace
}  // namespace stridewise::fuzz

int main(int argc, char** argv) {
  try {
    return stridewise::fuzz::dispatch({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::println(stderr, "stridewise_replay: {}", error.what());
    return 2;
  }
}
