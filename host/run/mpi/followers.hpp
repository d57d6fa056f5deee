// The other ranks during one search, as rank 0 sees them. Without a cluster there are none.
#pragma once

#include <functional>

#include "host/run/mpi/cluster.hpp"
#include "host/run/mpi/protocol.hpp"

namespace queens {

class Followers {
 public:
  Followers(Cluster* cluster, std::uint64_t signature);

  // Answers the reports that have come. The answer to a rank's last report is ignored. Throws a rank's error.
  void serve(const std::function<Reply(const Report&)>& answer);
  bool all_finished() const;
  // Ends the search on every rank, dropping any work still under way.
  void dismiss(const Reply& verdict);

 private:
  enum class Stage { working, owed_a_reply, finished };

  Cluster* cluster_;
  std::uint64_t signature_;
  std::vector<Stage> stages_;  // by rank
};

}  // namespace queens
