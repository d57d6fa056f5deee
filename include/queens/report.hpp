// What a referee needs to judge a result, from the journals of one or more passes of its problem.
#pragma once

#include "queens/journal.hpp"

namespace queens {

// The weights of a layer of the colour split. They add up to the count times the search's denominator.
struct LayerSubtotal {
  int layer = 0;
  UnitRange units;
  Count weight = 0;
};

struct SearchAccount {
  std::size_t index = 0;  // as `audit` takes it
  SearchStatus status;
  std::optional<std::uint64_t> first_unit;  // that is stored
  std::vector<LayerSubtotal> layers;        // empty if the method has none
};

// The journals that divide the work in the same way, and together hold all of it.
struct Pass {
  std::vector<std::filesystem::path> journals;
  std::string description;  // of the job, in JSON
  // One of the two has a result for each problem.
  std::vector<CountResult> counts;
  std::vector<DominateResult> placements;
  std::vector<SearchAccount> searches;
  double seconds = 0;                            // summed over the shards
  std::map<std::string, std::uint64_t> devices;  // as in JournalStatus
  std::vector<std::string> versions;             // that its work names
  History history;
};

struct ReportCheck {
  std::string name;  // "passes", "published" or "half_turn"
  std::string detail;
  bool passed = false;
};

struct RefereeReport : Stamp {
  std::string command;
  std::vector<Pass> passes;
  std::optional<bool> agree;  // absent for one pass
  std::vector<ReportCheck> checks;

  // If not, the answers are not to be used.
  bool sound() const;
};

// For N queens on N x N it also counts the solutions that a half turn keeps. Throws InputError for journals of
// different problems, std::runtime_error for a pass that lacks work, and Mismatch for one that `merge` would refuse.
RefereeReport referee_report(std::span<const std::filesystem::path> paths, const RunOptions& options = {});

// For a shell: what recomputes the first unit of each search of a pass, which is numbered from 1.
std::vector<std::string> repeat_commands(const Pass& pass, std::size_t number);

}  // namespace queens
