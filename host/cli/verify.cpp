// The command verify.
#include "queens/verify.hpp"

#include <fmt/format.h>

#include "host/cli/dominate_text.hpp"
#include "host/cli/run_options.hpp"
#include "host/cli/streams.hpp"
#include "queens/json.hpp"

namespace queens::cli {
namespace {

// It keeps nothing, so a signal may end it at once, even while it waits on a pipe.
void run_verify(const Arguments& arguments) {
  const bool as_json = arguments.choice("--format", {"text", "json"}) == "json";
  RunOptions options;
  if (arguments.has("--threads")) options.threads = static_cast<int>(arguments.integer("--threads", 1, 4096));
  verify(arguments.paths("FILE"), options, [&](const DominateResult& claim) {
    as_json ? fmt::print("{}\n", to_json(claim)) : print_report(claim, /*colour=*/false);
    flush_results();
  });
}

}  // namespace

Command verify_command() {
  return {"verify",
          "Check the certificate of a domination result, and print what it proves",
          "  $ queens dominate 11 --certificate - 2>/dev/null | queens verify - | tail -n 1\n"
          "  11x11: it takes 5 queens to leave no safe square; 2 placements, 1 class",
          {{"FILE", "", "A certificate, or one from each shard; - is the standard input", true, true},
           {"--format", "text|json", "How to print the claims"},
           {"--threads", "T", "CPU threads; the default is every core that the process may use"}},
          run_verify};
}

}  // namespace queens::cli
