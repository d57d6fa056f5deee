#include "host/cli/run_options.hpp"

namespace queens::cli {

Options run_options() {
  return {{"--backend", "auto|cpu|gpu", "Where to search; auto picks the faster for the size"},
          {"--threads", "T", "CPU threads; the default is every core"}};
}

RunOptions read_run_options(const Arguments& arguments) {
  RunOptions options;
  const std::string backend = arguments.choice("--backend", {"auto", "cpu", "gpu"});
  if (backend != "auto") options.backend = backend == "gpu" ? Backend::gpu : Backend::cpu;
  if (arguments.has("--threads")) options.threads = static_cast<int>(arguments.integer("--threads", 1, 4096));
  return options;
}

}  // namespace queens::cli
