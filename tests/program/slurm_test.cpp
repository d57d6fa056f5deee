// The scripts in examples/slurm against stand-ins for Slurm's commands, and the program under Slurm's variables.
#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace queens::test {

TEST_CASE("a batch script queues itself again only if its run was stopped") {
  const auto [script, job] =
      GENERATE(table<std::string, std::string>({{"one-node", "40"}, {"array", "40_0"}, {"mpi", "40"}}));
  // This `queens` swaps the script's backend and time limit for its own.
  const auto submit = [&, &name = script](const std::string& question, const std::string& limit) {
    const ScratchFolder folder;
    return shell(fmt::format(R"(cd '{}'; bash -c '
      queens() {{ set -- "${{@/#gpu/cpu}}"; command queens "${{@/#*:50:00/{}}}"; }}
      srun() {{ while [[ $1 == --* ]]; do shift; done; "$@"; }}
      scontrol() {{ echo scontrol "$@"; }}
      export -f queens srun scontrol
      export SLURM_JOB_NAME=q SLURM_JOB_ID=40 SLURM_ARRAY_JOB_ID=40 SLURM_ARRAY_TASK_ID=0 SLURM_CPUS_PER_TASK=2
      bash "$0" {}' '{}/examples/slurm/{}.sbatch')",
                             folder.path().string(), limit, question, source_folder().string(), name));
  };
  const Finished done = submit("count 8", "1h");
  CHECK(done.status == 0);
  CHECK_THAT(done.out, Catch::Matchers::StartsWith("8x8: ") && !Catch::Matchers::Contains("scontrol"));
  CHECK(submit("count 24 --method backtrack", "1ms").out == "scontrol requeue " + job + '\n');
  const Finished refused = submit("count 0", "1h");
  CHECK(refused.status == 2);
  CHECK(refused.out.empty());
}

TEST_CASE("a command typed in the shell of srun --pty works alone, and a task of a further srun does not") {
  const std::string step = "export SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=4000; ";
  CHECK(
      shell(step + "script -qec 'SLURM_TASK_PID=$$; export SLURM_TASK_PID; queens count 8 && true' /dev/null").status ==
      0);
  CHECK(shell(step + "SLURM_TASK_PID=1 setsid -w queens count 8").status == 1);
}

}  // namespace queens::test
