// Runs the searches of one job, one after another, for every method and backend.
#pragma once

#include <memory>

#include "host/model/job.hpp"
#include "host/run/executor.hpp"

namespace queens {

struct JobState;

class Runner final : public Executor {
 public:
  Runner(RunOptions options, const Job& job);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() override;

  Recipe recipe(const Question& question, const std::function<Recipe()>& plan) override;
  std::string agree_on(const std::string& name, const std::function<std::string()>& choose) override;
  Outcome run(Search& search, const SearchId& id = {}, const SearchLimits& limits = {}) override;
  Poll poll() override;
  const RunOptions& options() const override { return options_; }
  std::uint64_t memory() const override;

  // Samples the search, without journalling. A time limit shortens the sampling, and only an interrupt stops it.
  Estimate estimate(Search& search);
  Poll estimate_poll() const;  // for planning the searches to estimate

  // The answers are safe with the caller, so a journal that was not asked for can go.
  void finish();

 private:
  RunOptions options_;
  std::unique_ptr<JobState> state_;
};

}  // namespace queens
