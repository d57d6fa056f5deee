// The processes that an MPI launcher started together, as a way to pass messages. Rank 0 talks to each of the others.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "host/run/machine/hardware.hpp"

namespace queens {

struct Message {
  int from = 0;
  std::string bytes;
};

// For one thread at a time.
class Cluster {
 public:
  virtual ~Cluster() = default;
  virtual void send(int to, const std::string& bytes) = 0;
  // Never waits, since MPI would spin on a core meanwhile.
  virtual std::optional<Message> receive() = 0;
  // Some rank that has ended, and will send nothing more.
  virtual bool has_left(int other) const = 0;

  int rank = 0;
  int ranks = 1;
  Sharing sharing;  // with the other ranks on this node
};

// Null, at no cost, unless a launcher started several processes. Otherwise the one cluster, until the process exits.
Cluster* join_cluster();

// Starts MPI. `launched` is how many processes the launcher says there are, or 0 if it does not say.
std::unique_ptr<Cluster> start_mpi(int launched);

}  // namespace queens
