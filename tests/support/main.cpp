#define CATCH_CONFIG_RUNNER
#include "tests/support/catch.hpp"

#include <cstdio>
#include <string_view>

#include "queens/devices.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): ending the tests is the right outcome
  constexpr int skipped = 77;
  if (argc > 1 && std::string_view(argv[1]) == "[gpu]") {
    const queens::Gpus gpus = queens::find_gpus();
    if (gpus.usable.empty()) {
      std::printf("skipped: %s\n", gpus.why_none.c_str());
      return skipped;
    }
  }
  return Catch::Session().run(argc, argv);
}
