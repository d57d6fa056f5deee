#include <fmt/format.h>

#include "host/cli/run_options.hpp"
#include "queens/devices.hpp"
#include "queens/json.hpp"

namespace queens::cli {
namespace {

void run_devices(const Arguments& arguments) {
  const bool as_json = arguments.choice("--format", {"text", "json"}) == "json";
  const Host host = find_host();
  const Gpus gpus = find_gpus();
  if (as_json) return fmt::print("{}\n", to_json(host, gpus));
  fmt::print("cpu    {} {}, {} free\n", host.cores, host.cores == 1 ? "core" : "cores", memory_name(host.free_memory));
  for (const Gpu& gpu : gpus.usable) {
    fmt::print("gpu {}  {}, compute capability {}.{}, {} multiprocessors, {}\n", gpu.index, gpu.name,
               gpu.capability / 10, gpu.capability % 10, gpu.multiprocessors, memory_name(gpu.memory));
  }
  if (gpus.usable.empty()) fmt::print("gpu    none: {}\n", gpus.why_none);
}

}  // namespace

Command devices_command() {
  return {"devices",
          "List the cores and GPUs that a search can use",
          "  queens devices",
          {{"--format", "text|json", "How to print them"}},
          run_devices};
}

}  // namespace queens::cli
