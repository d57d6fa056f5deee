#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bench/suite.hpp"
#include "config.hpp"
#include "host/cli/run_options.hpp"
#include "host/cli/streams.hpp"
#include "queens/devices.hpp"
#include "queens/errors.hpp"

namespace queens::cli {
namespace {

using bench::Measurement;
constexpr const char* row_format = "{:<9} {:<22} {:>2} {:>10} {:>10} {:>9} {:>8}  {}\n";

void print_row(const Measurement& row) {
  const auto ratio = [](std::optional<double> value) {
    return value ? fmt::format("{:.{}f}x", *value, *value < 100 ? 2 : 0) : "";
  };
  fmt::print(row_format, row.question, row.series(), row.size, fmt::format("{:.4f}", row.seconds), ratio(row.speedup),
             ratio(row.over_one_core), row.ceiling_share ? fmt::format("{:.0f}%", 100 * *row.ceiling_share) : "",
             row.answer);
  flush_results();
}

nlohmann::ordered_json describe_machine(Backend backend) {
  const Host host = find_host();
  nlohmann::ordered_json machine{
      {"host", host.name}, {"cpu", processor_name()}, {"cores", host.cores}, {"simd", simd_target()}};
  machine["gpus"] = nlohmann::ordered_json::array();
  for (const Gpu& gpu : backend == Backend::cpu ? std::vector<Gpu>{} : find_gpus().usable)
    machine["gpus"].push_back(gpu.name);
  return machine;
}

void print_json(const Measurement& row, const nlohmann::ordered_json& machine) {
  nlohmann::ordered_json line{
      {"question", row.question}, {"method", row.method}, {"backend", row.backend}, {"threads", row.threads},
      {"size", row.size},         {"answer", row.answer}, {"seconds", row.seconds}, {"work", std::to_string(row.work)}};
  if (row.speedup) line["over_reference"] = *row.speedup;
  if (row.over_one_core) line["over_one_core"] = *row.over_one_core;
  if (row.ceiling_share) line["ceiling_share"] = *row.ceiling_share;
  line["machine"] = machine;
  line["version"] = config::version;
  fmt::print("{}\n", line.dump());
  flush_results();
}

void run_bench(const Arguments& arguments) {
  const std::string format = arguments.choice("--format", {"text", "json", "svg"});
  bench::Settings settings{.run = read_run_options(arguments)};
  settings.run.state_folder.clear();  // a resumed run would be timed wrongly
  if (arguments.has("--longest")) settings.seconds = read_duration(arguments, "--longest");
  if (arguments.has("--only")) {
    settings.only =
        arguments.choice("--only", {"count", "dominate", "split", "split-1", "backtrack", "lines", "squares"});
  }
  const nlohmann::ordered_json machine = describe_machine(settings.run.backend);
  if (format == "text") {
    fmt::print("queens {} on {} ({})\n", config::version, processor_name(), simd_target());
    fmt::print(row_format, "question", "method", "N", "seconds", "reference", "one core", "ceiling", "answer");
  }
  const auto all = bench::run_suite(settings, [&](const Measurement& row) {
    if (format == "text") print_row(row);
    if (format == "json") print_json(row, machine);
  });
  if (format == "svg") fmt::print("{}", bench::plot_svg(all));
}

Options options() {
  Options all = run_options();
  std::erase_if(all, [](const Option& option) {
    return option.name == "--journal" || option.name == "--shard" || option.name == "--estimate" ||
           option.name == "--time-limit";
  });
  return join(
      {{{"--longest", "TIME", "End a series when its next board would take longer; the default is 2s"},
        {"--only", "NAME", "One question (count, dominate) or method (split, split-1, backtrack, lines, squares)"},
        {"--format", "text|json|svg", "A table, a line per measurement, or a plot of time against N"}},
       all});
}

}  // namespace

Command bench_command() {
  return {"bench", "Time every method on every backend, and check the answers",
          "  queens bench --only count --longest 10s", options(), run_bench};
}

}  // namespace queens::cli
