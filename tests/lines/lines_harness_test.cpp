#include <utility>

#include "tests/harness/runtime.hpp"
#include "tests/lines/support.hpp"

using namespace queens;
using namespace queens::test;

TEST_CASE("the lines kernels keep within a stack that is nearly full, and within little shared memory") {
  const harness::Machine usual = std::exchange(
      harness::machine(), {.multiprocessors = 1, .shared_memory = 8 << 10, .reports_no_free_memory = true});
  const Gpu device = find_gpus().usable.at(0);
  const auto search = lines_search({{6, 6}, 4}, {Goal::Kind::all, 0, 2});
  const Tally tally = run_all(*search, *search->gpu_worker(device));
  harness::machine() = usual;
  CHECK(tally == run_all(*search, *search->cpu_worker()));
}
