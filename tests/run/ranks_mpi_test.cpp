// Real MPI ranks, on this machine.
#include <fmt/format.h>

#include "queens/devices.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace queens::test {
namespace {

using Catch::Matchers::Contains;

struct Ranks {
  // `ranks N ...` starts them. The variables let Open MPI run as root, and on fewer cores than ranks.
  Finished run(const std::string& command) const {
    return shell(fmt::format(
        "cd '{}'; export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 "
        "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe; ranks() {{ timeout -k 5 60 mpirun -n \"$@\"; }}; {}",
        scratch.path().string(), command));
  }
  ScratchFolder scratch;
};

}  // namespace

TEST_CASE_METHOD(Ranks, "ranks print once what one process would") {
  const std::string command =
      fmt::format("queens {} --backend cpu",
                  GENERATE("count 1..13 --unique", "dominate 12 --first", "dominate 13 --queens 6 --show all"));
  const Finished together = run("ranks 3 " + command);
  CHECK(together.status == 0);
  CHECK(together.out == run(command).out);
}

TEST_CASE_METHOD(Ranks, "a time limit stops every rank") {
  const Finished stopped = run("ranks 3 queens count 22 --method backtrack --backend cpu --journal j --time-limit 0.1");
  CHECK(stopped.status == 75);
  CHECK(stopped.out.empty());
}

TEST_CASE_METHOD(Ranks, "a job that loses a rank resumes on any number") {
  const std::string command = "queens count 17 --method backtrack --backend cpu --threads 1 --journal j";
  // What these two leave undone depends on the machine's speed, and the answer must not.
  run(fmt::format("ranks 3 {} --time-limit 0.03", command));
  // The victim's shell becomes the rank, after starting the one that kills it.
  const std::string victim = fmt::format("sh -c '(sleep 0.15; kill -9 $$) & exec {}'", command);
  const bool first = GENERATE(true, false);
  run(fmt::format("ranks 1 {} : -n 1 {}", first ? victim : command, first ? command : victim));

  const Finished resumed = run("ranks 2 " + command);
  CHECK_THAT(resumed.out, Contains("95815104 solutions"));
  CHECK_THAT(resumed.err, Contains("resuming from"));
}

TEST_CASE_METHOD(Ranks, "ranks with different commands give no answer") {
  const Finished result = run("ranks 1 queens count 8 : -n 1 queens count 9");
  CHECK(result.status == 2);
  CHECK(result.out.empty());
}

TEST_CASE_METHOD(Ranks, "ranks on one node divide its GPUs") {
  if (gpu_support().empty()) return;
  const Finished result = run(
      "export QUEENS_HARNESS_DEVICES=2; ranks 2 queens-on-host count 13 --method backtrack --backend gpu --journal j "
      "&& queens status j");
  CHECK_THAT(result.out, Contains("73712 solutions") && Contains(":gpu0") && Contains(":gpu1"));
}

TEST_CASE_METHOD(Ranks, "ranks that Slurm gave their own GPUs use them all, and rank 0 records their spot checks") {
  if (gpu_support().empty()) return;
  // If they shared them, rank 1 would leave the first of its two to rank 0.
  const std::string command = "queens-on-host count 13 --method backtrack --journal j --devices";
  const Finished result = run(fmt::format(
      "export QUEENS_HARNESS_DEVICES=3 SLURM_TRES_PER_TASK=cpu=4,gres/gpu=2; ranks 1 {0} 0 : -n 1 {0} 1,2 && "
      "queens status j --format json",
      command));
  CHECK_THAT(result.out, Contains("73712 solutions") && Contains(R"(:gpu1":{"model")"));
  CHECK_THAT(run("queens status j | grep ':gpu[12]'").out, Contains("spot check"));
}

}  // namespace queens::test
