// MPI's default error handler aborts every rank, which is what we want of a broken link: the journal has the work.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "host/run/machine/host.hpp"
#include "host/run/mpi/cluster.hpp"
#include "host/search/bytes.hpp"

namespace queens {
namespace {

constexpr int message_tag = 1;
constexpr int farewell_tag = 2;

// Among the ranks of `node` that give the same text.
LocalRank local_rank_among(MPI_Comm node, std::string_view text) {
  MPI_Comm alike = MPI_COMM_NULL;
  MPI_Comm_split(node, static_cast<int>(checksum(text) >> 34), 0, &alike);
  LocalRank local_rank;
  MPI_Comm_rank(alike, &local_rank.index);
  MPI_Comm_size(alike, &local_rank.count);
  MPI_Comm_free(&alike);
  return local_rank;
}

bool variable_holds(const char* name, std::string_view text) {
  const char* const value = std::getenv(name);
  return value != nullptr && std::string_view(value).contains(text);
}

// From 23.11 on, Slurm says so only in the variables of --tres-per-task and --tres-bind.
bool task_has_own_gpus() {
  const auto binds = [](std::string_view how) {
    return variable_holds("SLURM_TRES_BIND", how) || variable_holds("SLURM_GPU_BIND", how);
  };
  if (binds("none")) return false;
  return variable_holds("SLURM_GPUS_PER_TASK", "") || variable_holds("SLURM_TRES_PER_TASK", "gpu") ||
         binds("per_task") || binds("mask_gpu");
}

// Ranks on a node divide its cores and GPUs, unless the launcher has given each its own.
Sharing find_sharing(MPI_Comm world, int rank) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES");
  // Slurm numbers each task's own cards from 0.
  const int owner = task_has_own_gpus() ? rank : 0;
  const Sharing sharing{local_rank_among(node, fmt::format("{}", fmt::join(allowed_cores(), ","))).count,
                        local_rank_among(node, "").count,
                        local_rank_among(node, fmt::format("{} {}", owner, visible != nullptr ? visible : ""))};
  MPI_Comm_free(&node);
  return sharing;
}

class MpiCluster final : public Cluster {
 public:
  MpiCluster() {
    MPI_Initialized(&started_by_caller_);
    int provided = 0;
    if (started_by_caller_ == 0) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_dup(MPI_COMM_WORLD, &world_);
    MPI_Comm_rank(world_, &rank);
    MPI_Comm_size(world_, &ranks);
    sharing = find_sharing(world_, rank);
    left_.resize(ranks);
  }

  // A rank that ends early must not leave the others waiting for it, so each says farewell.
  ~MpiCluster() override {
    int finalised = 0;
    MPI_Finalized(&finalised);
    if (finalised != 0) return;
    std::vector<MPI_Request> farewells(rank == 0 ? ranks - 1 : 1);
    const auto partners = static_cast<int>(farewells.size());
    for (int at = 0; at < partners; ++at) {
      MPI_Isend(nullptr, 0, MPI_BYTE, rank == 0 ? at + 1 : 0, farewell_tag, world_, &farewells[at]);
    }
    while (std::count(left_.begin(), left_.end(), true) < partners) {
      if (!receive()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    for (MPI_Request& farewell : farewells) MPI_Wait(&farewell, MPI_STATUS_IGNORE);
    MPI_Comm_free(&world_);
    if (started_by_caller_ == 0) MPI_Finalize();
  }

  void send(int to, const std::string& bytes) override {
    if (bytes.size() > INT32_MAX) throw std::runtime_error("a message between ranks is too long");
    MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, to, message_tag, world_);
  }

  std::optional<Message> receive() override {
    for (;;) {
      int arrived = 0;
      MPI_Status status;
      MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, world_, &arrived, &status);
      if (arrived == 0) return std::nullopt;
      int size = 0;
      MPI_Get_count(&status, MPI_BYTE, &size);
      Message message{status.MPI_SOURCE, std::string(size, '\0')};
      MPI_Recv(message.bytes.data(), size, MPI_BYTE, message.from, status.MPI_TAG, world_, MPI_STATUS_IGNORE);
      if (status.MPI_TAG == message_tag) return message;
      left_[message.from] = true;
    }
  }

  bool has_left(int other) const override { return left_[other]; }

 private:
  int started_by_caller_ = 0;
  MPI_Comm world_ = MPI_COMM_NULL;
  std::vector<bool> left_;
};

}  // namespace

std::unique_ptr<Cluster> start_mpi(int launched) {
  auto cluster = std::make_unique<MpiCluster>();
  if (cluster->ranks < launched) {
    throw std::runtime_error(
        fmt::format("the launcher started {} processes, but MPI sees {}, so each would repeat the work; use the mpirun "
                    "of the MPI that queens was built with, or give srun the matching --mpi option",
                    launched, cluster->ranks));
  }
  return cluster;
}

}  // namespace queens
