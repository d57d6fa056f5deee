#include "bench/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "queens/count.hpp"
#include "queens/devices.hpp"
#include "queens/dominate.hpp"
#include "queens/errors.hpp"

namespace queens::bench {
namespace {

using Answer = std::pair<std::string, RunReport>;

struct Method {
  std::string question;
  std::string name;
  int first_size;
  double growth;  // the most that one more row and column multiply its time by, roughly
  std::function<Answer(int, const RunOptions&)> run;
};

Method counting(const std::string& name, CountMethod method, int variant, double growth) {
  return {"count", name, 10, growth, [=](int size, const RunOptions& options) {
            const CountResult result = count({.size = {size, size}, .method = method, .variant = variant}, options);
            return Answer{to_string(*result.solutions), result.report};
          }};
}

Method dominating(const std::string& name, DominateMethod method, double growth) {
  return {"dominate", name, 6, growth, [=](int size, const RunOptions& options) {
            const std::vector<Piece> pieces((size + 1) / 2, Piece::queen);
            const DominateResult result = dominate({.size = {size, size}, .pieces = pieces, .method = method}, options);
            return Answer{fmt::format("{} safe, {} ways", *result.safe, to_string(result.counts->placements)),
                          result.report};
          }};
}

std::vector<Method> methods() {
  return {counting("reference", CountMethod::reference, 0, 6),
          counting("backtrack", CountMethod::backtrack, 0, 7),
          counting("split", CountMethod::split, 0, 6),
          counting("split-1", CountMethod::split, 1, 6),
          dominating("reference", DominateMethod::reference, 30),
          dominating("squares", DominateMethod::squares, 15),
          dominating("lines", DominateMethod::lines, 6)};
}

struct Hardware {
  RunOptions options;
  double ceiling;  // probes a second
};

std::vector<Hardware> hardware(const RunOptions& given) {
  std::vector<Hardware> all;
  RunOptions options = given;
  if (given.backend != Backend::gpu) {
    const int cores = given.threads > 0 ? given.threads : find_host().cores;
    const double ceiling = core_ceiling();
    options.backend = Backend::cpu;
    options.threads = 1;
    all.push_back({options, ceiling});
    options.threads = cores;
    if (cores > 1) all.push_back({options, cores * ceiling});
  }
  // A multiprocessor reads 128 bytes of shared memory a clock, and a probe needs three rows of 64 from N = 20 on.
  double ceiling = 0;
  for (const Gpu& gpu : given.backend == Backend::cpu ? std::vector<Gpu>{} : find_gpus().usable) {
    const bool wanted = given.devices.empty() || std::ranges::count(given.devices, gpu.index) > 0;
    if (wanted && (!gpu.simulated || given.backend == Backend::gpu))
      ceiling += 1e6 * gpu.multiprocessors * gpu.clock_mhz / 1.5;
  }
  options = given;
  options.backend = Backend::gpu;
  if (ceiling > 0 || given.backend == Backend::gpu) all.push_back({options, ceiling});
  return all;
}

// Compares a measurement with the earlier ones of the same problem.
void relate(Measurement& now, const std::vector<Measurement>& earlier) {
  for (const Measurement& other : earlier) {
    if (other.question != now.question || other.size != now.size) continue;
    if (other.answer != now.answer) {
      throw Mismatch(fmt::format("{} {}: {} gives {}, but {} gives {}", now.question, now.size, now.series(),
                                 now.answer, other.series(), other.answer));
    }
    if (other.backend != "cpu" || other.threads != 1) continue;
    if (other.method == "reference") now.speedup = other.seconds / now.seconds;
    if (other.method == now.method) now.over_one_core = other.seconds / now.seconds;
  }
}

}  // namespace

std::string Measurement::series() const {
  return backend == "gpu" ? method + ", gpu"
                          : fmt::format("{}, {} {}", method, threads, threads == 1 ? "core" : "cores");
}

std::vector<Measurement> run_suite(const Settings& settings, const std::function<void(const Measurement&)>& on_each) {
  const std::vector<Hardware> machines = hardware(settings.run);
  std::vector<Measurement> all;
  for (const Method& method : methods()) {
    if (!settings.only.empty() && settings.only != method.question && settings.only != method.name) continue;
    for (const auto& [options, ceiling] : machines) {
      const bool on_gpu = options.backend == Backend::gpu;
      if (method.name == "reference" && (on_gpu || options.threads > 1)) continue;
      method.run(method.first_size, options);  // loads the code, and on a GPU starts CUDA
      for (int size = method.first_size; size <= max_side; ++size) {
        const auto [answer, report] = method.run(size, options);
        Measurement now{method.question, method.name,    report.backend, on_gpu ? 0 : options.threads, size,
                        answer,          report.seconds, report.work};
        if (method.name.starts_with("split") && ceiling > 0)
          now.ceiling_share = static_cast<double>(now.work) / now.seconds / ceiling;
        relate(now, all);
        on_each(all.emplace_back(now));
        if (now.seconds * method.growth > settings.seconds) break;
      }
    }
  }
  return all;
}

}  // namespace queens::bench
