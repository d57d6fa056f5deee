// `merge` and `audit` pose a journal's job again, to a runner that answers each search from what is stored. So the
// methods' own code turns totals into answers, and the result cannot differ from a plain run's.
#pragma once

#include <random>
#include <set>

#include "host/journal/restore.hpp"
#include "host/search/cost_map.hpp"

namespace queens {

class Merger : public Runner {
 public:
  explicit Merger(std::vector<const Journal*> journals, RunOptions options = {});

  Outcome run(Search& search, std::optional<double> time_limit = {}) override;

  // Of the searches posed so far. Empty if nothing is.
  std::string missing() const;
  // To a new file.
  void write(const std::filesystem::path& output) const;

 protected:
  // Called for each search before it is answered.
  virtual void inspect(Search& /*search*/, const Outline& /*outline*/, const std::string& /*key*/) {}

 private:
  void note_missing(const CostMap& costs, const Outline& outline, const Spans& missing);

  std::vector<const Journal*> journals_;
  SearchKeys keys_;
  bool begun_ = false;
  std::map<std::string, double> shares_done_;  // by key
  std::string first_gap_;
  std::map<int, std::set<int>> shards_to_run_;  // by the number of shards
};

class Auditor : public Merger {
 public:
  Auditor(Journal& journal, std::optional<std::uint64_t> sample, RunOptions options);

  AuditReport report() const;

 private:
  void inspect(Search& search, const Outline& outline, const std::string& key) override;

  Journal& journal_;
  std::map<std::string, Records> records_;  // by key, until the search is posed
  AuditReport report_;
  std::uint64_t sample_;
  std::uint64_t passed_over_ = 0;  // results that were chosen or not
  std::mt19937_64 random_{std::random_device{}()};
};

// Calls the command's own replay. Throws InputError for a command that this version lacks.
void replay(const Job& job, Runner& runner, const OnResults& on_results);

}  // namespace queens
