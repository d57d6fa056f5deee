#include "host/run/mpi/cluster.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "config.hpp"
#include "queens/notation.hpp"

namespace queens {
namespace {

// The shell of `srun --pty` passes its step's variables on to each command that is typed there. A task that a further
// srun starts inherits SLURM_PTY_PORT as well, but it has no terminal.
bool typed_in_srun_shell() {
  if (std::getenv("SLURM_PTY_PORT") == nullptr) return false;
  // MPICH's mpirun sets this, and srun does not.
  if (std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr || std::getenv("MPI_LOCALNRANKS") != nullptr) return false;
  const char* const task = std::getenv("SLURM_TASK_PID");
  return task == nullptr || (task != std::to_string(getpid()) && std::ifstream("/dev/tty").is_open());
}

// 0 if there is a launcher that does not say.
int processes_launched() {
  if (typed_in_srun_shell()) return 1;
  // Open MPI's, MPICH's, then srun's. Not SLURM_NTASKS, which a batch script has too. Inside a Slurm job mpirun starts
  // its helpers by srun, so its own variables come first.
  for (const char* const name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* const value = std::getenv(name)) return static_cast<int>(parse_integer(value, 1, INT32_MAX, name));
  }
  return config::with_mpi && std::getenv("PMIX_RANK") != nullptr ? 0 : 1;
}

std::unique_ptr<Cluster> start() {
  const int launched = processes_launched();
  if (launched == 1) return nullptr;
  if constexpr (config::with_mpi) {
    return start_mpi(launched);
  } else {
    throw std::runtime_error(
        fmt::format("started as one of {} processes, but this build has no MPI, so each would repeat the work; build "
                    "with -DQUEENS_MPI=ON, or give each its own --shard and --no-mpi",
                    launched));
  }
}

}  // namespace

Cluster* join_cluster() {
  static const std::unique_ptr<Cluster> cluster = start();
  return cluster && cluster->ranks > 1 ? cluster.get() : nullptr;
}

int mpi_rank() {
  const Cluster* const cluster = join_cluster();
  return cluster == nullptr ? 0 : cluster->rank;
}

}  // namespace queens
