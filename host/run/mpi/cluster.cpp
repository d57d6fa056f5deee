#include "host/run/mpi/cluster.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "config.hpp"
#include "queens/notation.hpp"

namespace queens {
namespace {

// 0 if there is a launcher that does not say.
int processes_launched() {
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
