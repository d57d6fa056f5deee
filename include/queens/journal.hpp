// Reads, adds up and checks the journals that long runs keep. Each call throws InputError for a file that is not a
// sound journal.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "queens/count.hpp"
#include "queens/dominate.hpp"
#include "queens/run.hpp"

namespace queens {

// One search of a job, as of the journal's latest write.
struct SearchStatus {
  static constexpr const char* unfinished = "unfinished";
  static constexpr const char* finished = "finished";
  static constexpr const char* out_of_time = "out of time";  // a sweep gave up on the cell

  std::string label;
  std::uint64_t units = 0;
  std::string denominator;  // of its weights, in decimal
  std::string state;
  double share_done = 0;  // of the shard, if it is one
  double seconds = 0;     // over all runs
  double units_per_second = 0;
  std::optional<double> seconds_left;
};

struct JournalStatus {
  std::string command;      // "count", "dominate" or "sweep"
  std::string description;  // of the job, in JSON
  std::optional<Shard> shard;
  bool running = false;
  std::vector<SearchStatus> searches;            // those begun so far
  std::map<std::string, std::uint64_t> devices;  // the whole units that each `host:device` had a hand in
  std::vector<std::string> mismatches;           // while there is one, the journal gives no total
};

// Works on the journal of a live run too.
JournalStatus journal_status(const std::filesystem::path& path);

// What one unit, or one part of an open unit, found with one score.
struct Subtotal {
  const SearchStatus& search;
  std::uint64_t unit = 0;
  std::optional<std::uint32_t> part;
  int bound = 0;
  std::optional<int> score;  // absent if it found nothing
  Count weight = 0;
  Count stabilised = 0;
  const std::string& sources;
};

void for_each_subtotal(const std::filesystem::path& path, const std::function<void(const Subtotal&)>& visit);

// Whichever suits the job is called for each problem in turn.
struct OnResults {
  std::function<void(const CountResult&)> count;
  OnDominateResult dominate;
  OnDominateResult sweep;
};

struct MergeReport {
  // Empty if the journals hold the whole job. Otherwise what is missing and which shards to run; the results then stop
  // before the first problem that lacks something.
  std::string missing;
};

// Gives the results that the unsplit run would have, and writes the journals as one to a new file `output` if there is
// one. Throws Mismatch if two of them disagree.
MergeReport merge(std::span<const std::filesystem::path> paths, const OnResults& on_results,
                  const std::filesystem::path& output = {});

struct AuditReport {
  std::uint64_t stored = 0;  // units, and parts of open units
  std::uint64_t audited = 0;
  std::uint64_t unused = 0;  // stored for searches that the answer turned out not to need, and so never drawn
};

// Recomputes `sample` random units, or all, by reference code on the CPU. If one is wrong it records that in the
// journal and throws Mismatch.
AuditReport audit(const std::filesystem::path& path, std::optional<std::uint64_t> sample = {},
                  const RunOptions& options = {});

// Removes the work of these devices, named as in JournalStatus, and the mismatches held against them, so that resuming
// the run redoes it. Returns how many units that reopens.
std::uint64_t discard_work(const std::filesystem::path& path, std::span<const std::string> devices);

}  // namespace queens
