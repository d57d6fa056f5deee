// Runs the searches of one job, one after another, for every method and backend.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "host/search/search.hpp"
#include "queens/run.hpp"

namespace queens {

// A whole request, as a journal stores it: enough to pose it again for `merge` and `audit`.
struct Job {
  std::string command;      // "count", "dominate" or "sweep"
  std::string description;  // JSON, the same text for the same request
  friend bool operator==(const Job&, const Job&) = default;
};

struct Outcome {
  Tally tally;
  bool complete = false;  // false for a shard or past the search's own time limit: the tally is then no answer
  RunReport report;
};

struct JobState;

class Runner {
 public:
  Runner(RunOptions options, const Job& job);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner();

  // Throws Stopped if the job is cancelled or out of time, and Mismatch if a check fails. Past `time_limit`, in
  // seconds and counting what earlier runs spent, it gives up on this search alone. `merge` and `audit` override it to
  // answer from journals.
  virtual Outcome run(Search& search, std::optional<double> time_limit = {});

  // Samples the search, without journalling.
  Estimate estimate(Search& search);

  // The job is answered, so a journal that was not asked for can go.
  void finish();

  const RunOptions& options() const { return options_; }

 protected:
  void throw_if_stopped() const;

 private:
  RunOptions options_;
  std::unique_ptr<JobState> state_;
};

}  // namespace queens
