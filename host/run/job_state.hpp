// What the searches of one job have in common, and the two ways in which a process takes part in one.
#pragma once

#include "host/journal/checkpointer.hpp"
#include "host/run/executor.hpp"
#include "host/run/mpi/cluster.hpp"

namespace queens {

struct JobState {
  // `ranks` is null for a process that works alone.
  JobState(const RunOptions& run_options, const Job& the_job, Cluster* ranks);

  bool follows() const { return cluster != nullptr && cluster->rank > 0; }
  // Why the job should stop, if it should.
  std::optional<std::string> stop_reason() const;
  // Throws Stopped if it should, once the work so far is saved.
  void poll();
  void note(const std::string& text) const;
  // The same on every rank that was given the same work.
  std::uint64_t signature(const std::string& key) const;

  const RunOptions& options;
  const Job job;
  Cluster* const cluster;
  const Stopwatch clock;
  Hardware hardware;
  Checkpointer checkpointer;
  bool resume_noted = false;
};

// Alone, or as rank 0: keeps the queue, the ledger and the journal, and works too.
Outcome lead_search(JobState& job, Search& search, const SearchId& id, const SearchLimits& limits);
std::string lead_choice(JobState& job, const std::string& name, const std::function<std::string()>& choose);

// As any other rank: borrows work from rank 0, and returns or throws what rank 0 does.
Outcome follow_search(JobState& job, Search& search, const SearchId& id);
std::string follow_choice(JobState& job, const std::string& name);

}  // namespace queens
