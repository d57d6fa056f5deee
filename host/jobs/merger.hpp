// The executors of `merge` and `audit`, which answer each search from what is stored.
#pragma once

#include <random>
#include <set>

#include "host/journal/journal.hpp"
#include "host/journal/stored_work.hpp"
#include "host/run/executor.hpp"
#include "host/search/cost_map.hpp"
#include "host/search/stopwatch.hpp"

namespace queens {

class Merger final : public Executor {
 public:
  // Sees each search before it is answered. `stored` is null if it was never begun.
  using Inspect = std::function<void(Search& search, const Outline& outline, const StoredSearch* stored)>;

  explicit Merger(RunOptions options = {}, Inspect inspect = {})
      : options_(std::move(options)), inspect_(std::move(inspect)) {}

  // The journal may be closed afterwards, so that any number can be merged.
  void add(Journal& journal);
  const Contents& contents() const { return stored_.contents(); }
  std::size_t index_of(const StoredSearch& search) const { return &search - contents().searches.data(); }

  // Poses the journals' job. The results stop before the first problem that lacks something.
  void pose(const OnResults& on_results);

  Recipe recipe(const Question& question, const std::function<Recipe()>& plan) override;
  Outcome run(Search& search, const SearchId& id = {}, const SearchLimits& limits = {}) override;
  Poll poll() override;
  const RunOptions& options() const override { return options_; }
  std::uint64_t memory() const override;

  // Of the searches posed so far. Empty if nothing is.
  std::string missing() const;
  // To a new file.
  void write(const std::filesystem::path& output) const;

 private:
  void note_missing(const CostMap& costs, const Outline& outline, const Spans& missing);

  RunOptions options_;
  Inspect inspect_;
  const Stopwatch clock_;
  StoredWork stored_;
  std::map<std::string, double> shares_done_;  // by key
  std::string first_gap_;
  std::map<int, std::set<int>> shards_to_run_;  // by the number of shards
};

// Each file once, under its first name.
std::vector<std::filesystem::path> distinct_files(std::span<const std::filesystem::path> paths);

class Auditor {
 public:
  Auditor(Journal& journal, AuditChoice choice, const RunOptions& options);

  // Each search that is posed to it is audited.
  Merger& merger() { return merger_; }
  AuditReport report() const;

 private:
  void inspect(Search& search, const Outline& outline, const StoredSearch& stored);
  bool may_draw(std::size_t search, std::uint64_t unit) const;
  void count_candidates();
  std::vector<bool> draw(const StoredSearch& stored);

  Journal& journal_;
  AuditChoice choice_;
  Merger merger_;
  AuditReport report_{stamp_now()};
  std::uint64_t sample_ = 0;
  std::uint64_t candidates_ = 0;   // results that the choice allows
  std::uint64_t passed_over_ = 0;  // of those, drawn or not
  const Stopwatch clock_;
  std::mt19937_64 random_;
};

}  // namespace queens
