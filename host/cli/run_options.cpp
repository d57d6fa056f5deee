#include "host/cli/run_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "host/cli/run_display.hpp"
#include "host/cli/streams.hpp"
#include "queens/errors.hpp"
#include "queens/json.hpp"
#include "queens/notation.hpp"

namespace queens::cli {
namespace {

using Suffixes = std::initializer_list<std::pair<std::string_view, double>>;

// A positive number and one of the suffixes, in either case.
std::optional<double> parse_quantity(const std::string& text, Suffixes suffixes) {
  double value = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed);
  if (error != std::errc() || !std::isfinite(value) || value <= 0) return std::nullopt;
  std::string suffix(rest);
  for (char& letter : suffix) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  for (const auto& [name, scale] : suffixes) {
    if (suffix == name) return value * scale;
  }
  return std::nullopt;
}

// As sbatch's --time: MM:SS, HH:MM:SS, D-HH, D-HH:MM or D-HH:MM:SS.
std::optional<double> parse_clock_time(const std::string& text) {
  const std::size_t dash = text.find('-');
  const auto colons = std::ranges::count(text, ':');
  if (colons > 2 || (colons == 0 && dash == std::string::npos)) return std::nullopt;
  constexpr std::array<double, 4> scales{86400, 3600, 60, 1};
  std::size_t field = dash != std::string::npos ? 0 : 3 - colons;
  double seconds = 0;
  for (const char *at = text.data(), *const end = at + text.size();; ++at, ++field) {
    unsigned value = 0;
    const auto [rest, error] = std::from_chars(at, end, value);
    if (error != std::errc() || (rest != end && *rest != (field == 0 ? '-' : ':'))) return std::nullopt;
    seconds += value * scales.at(field);
    at = rest;
    if (at == end) return seconds > 0 ? std::optional(seconds) : std::nullopt;
  }
}

std::uint64_t parse_memory(const std::string& text) {
  const auto bytes = parse_quantity(text, {{"", 1},
                                           {"k", 0x1p10},
                                           {"kb", 0x1p10},
                                           {"m", 0x1p20},
                                           {"mb", 0x1p20},
                                           {"g", 0x1p30},
                                           {"gb", 0x1p30},
                                           {"t", 0x1p40},
                                           {"tb", 0x1p40}});
  if (!bytes || *bytes < 0x1p20 || *bytes > 0x1p60) {
    throw InputError(fmt::format("--memory must be a size of at least 1M, such as 512M or 4G, not '{}'", text));
  }
  return static_cast<std::uint64_t>(*bytes);
}

std::vector<int> parse_devices(std::string_view text) {
  std::vector<int> devices;
  for (std::size_t begin = 0, end = 0; begin <= text.size(); begin = end + 1) {
    end = std::min(text.find(',', begin), text.size());
    const auto index = static_cast<int>(parse_integer(text.substr(begin, end - begin), 0, 1023, "a GPU in --devices"));
    if (std::ranges::count(devices, index) > 0) throw InputError(fmt::format("--devices names GPU {} twice", index));
    devices.push_back(index);
  }
  return devices;
}

Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos)
    throw InputError(fmt::format("--shard must be I/N, such as 0/16, not '{}'", text));
  const auto count = static_cast<int>(parse_integer(text.substr(slash + 1), 1, Shard::most, "N in --shard I/N"));
  return {static_cast<int>(parse_integer(text.substr(0, slash), 0, count - 1, "I in --shard I/N")), count};
}

}  // namespace

Options resource_options() {
  return {
      {"--threads", "T", "CPU threads; the default is every core that the process may use"},
      {"--memory", "SIZE", "Host memory to work in, such as 4G; the default is up to three quarters of what is free"},
      {"--time-limit", "TIME", "Stop after this long, such as 90s, 12h, 23:50:00 or 2-00:00:00"},
      {"--quiet", "", "No progress bar and no notes"}};
}

Options run_options() {
  return join({{{"--backend", "auto|cpu|gpu", "Where to search; auto picks the faster for the size"},
                {"--devices", "LIST", "Search on these GPUs, such as 0,1; the default is all of them"}},
               resource_options(),
               {{"--journal", "FILE", "Keep finished work in this file, and resume from it"},
                {"--shard", "I/N", "Do share I of N, counting from 0; `queens merge` adds the journals up"},
                {"--no-mpi", "", "Work alone, although mpirun or srun started several processes"},
                {"--estimate", "", "Sample the work and print how long it would take here"}}});
}

RunOptions read_resource_options(const Arguments& arguments) {
  RunOptions options;
  if (arguments.has("--threads")) options.threads = static_cast<int>(arguments.integer("--threads", 1, 4096));
  if (arguments.has("--memory")) options.memory = parse_memory(arguments.text("--memory"));
  if (arguments.has("--time-limit")) options.time_limit = read_duration(arguments, "--time-limit");
  if (!arguments.has("--quiet")) show_on_stderr(options);
  cancel_on_signals(options);
  return options;
}

RunOptions read_run_options(const Arguments& arguments) {
  // First, while a signal still ends the process: starting MPI waits for every rank, and polls nothing.
  const bool use_mpi = !arguments.has("--no-mpi");
  if (use_mpi && mpi_rank() > 0) fall_silent();
  RunOptions options = read_resource_options(arguments);
  options.use_mpi = use_mpi;
  const std::string backend = arguments.choice("--backend", {"auto", "cpu", "gpu"});
  if (backend != "auto") options.backend = backend == "gpu" ? Backend::gpu : Backend::cpu;
  if (arguments.has("--devices")) options.devices = parse_devices(arguments.text("--devices"));
  if (arguments.has("--shard")) options.shard = parse_shard(arguments.text("--shard"));
  if (arguments.has("--journal")) {
    options.journal = arguments.text("--journal");
    if (options.journal.empty()) throw InputError("--journal needs the name of a file");
    if (arguments.has("--estimate")) {
      throw InputError("--estimate neither reads nor keeps a journal; `queens status` gives a journal's time left");
    }
  }
  options.state_folder = default_state_folder();
  return options;
}

double read_duration(const Arguments& arguments, std::string_view name) {
  const std::string& text = arguments.text(name);
  if (const auto seconds = parse_clock_time(text)) return *seconds;
  const auto seconds = parse_quantity(text, {{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}});
  if (!seconds)
    throw InputError(
        fmt::format("{} must be a time such as 45s, 30m, 12h, 7d, 23:50:00 or 2-00:00:00, not '{}'", name, text));
  return *seconds;
}

std::string memory_name(std::uint64_t bytes) { return fmt::format("{:.1f} GB", static_cast<double>(bytes) / 0x1p30); }

void print_estimate(const Estimate& estimate, bool as_json) {
  if (as_json) {
    fmt::print("{}\n", to_json(estimate));
  } else {
    for (const StageEstimate& stage : estimate.stages) {
      constexpr double negligible = 0.01;  // seconds
      if (stage.seconds < negligible && !stage.is_enough) continue;
      fmt::print("{}: {}; {}\n", stage.label, duration_name(stage.seconds),
                 stage.is_enough ? "known to be enough" : "if they fail, more follow");
    }
    fmt::print("Estimated time here: {} (from {} to {})\n", duration_name(estimate.seconds),
               duration_name(estimate.low), duration_name(estimate.high));
  }
}

}  // namespace queens::cli
