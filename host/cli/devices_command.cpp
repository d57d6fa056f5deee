#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "host/cli/run_options.hpp"
#include "queens/devices.hpp"

namespace queens::cli {
namespace {

void run_devices(const Arguments& arguments) {
  const bool as_json = arguments.choice("--format", {"text", "json"}) == "json";
  const Host host = find_host();
  const Gpus gpus = find_gpus();
  if (as_json) {
    nlohmann::ordered_json all{{"host", host.name}, {"cores", host.cores}, {"free_memory", host.free_memory}};
    all["gpus"] = nlohmann::ordered_json::array();
    for (const Gpu& gpu : gpus.usable) {
      all["gpus"].push_back({{"index", gpu.index},
                             {"name", gpu.name},
                             {"capability", gpu.capability},
                             {"multiprocessors", gpu.multiprocessors},
                             {"memory", gpu.memory}});
    }
    if (gpus.usable.empty()) all["why_no_gpu"] = gpus.why_none;
    fmt::print("{}\n", all.dump());
    return;
  }
  fmt::print("cpu    {} {}, {} free\n", host.cores, host.cores == 1 ? "core" : "cores", memory_name(host.free_memory));
  for (const Gpu& gpu : gpus.usable) {
    fmt::print("gpu {}  {}, compute capability {}.{}, {} multiprocessors, {}\n", gpu.index, gpu.name,
               gpu.capability / 10, gpu.capability % 10, gpu.multiprocessors, memory_name(gpu.memory));
  }
  if (gpus.usable.empty()) fmt::print("gpu    none: {}\n", gpus.why_none);
}

const Registration devices_command({130,
                                    "devices",
                                    "List the cores and GPUs that a search can use",
                                    "  queens devices",
                                    {{"--format", "text|json", "How to print them"}},
                                    run_devices});

}  // namespace
}  // namespace queens::cli
