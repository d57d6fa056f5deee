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
#include "queens/history.hpp"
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
  History history;
};

// Works on the journal of a live run too.
JournalStatus journal_status(const std::filesystem::path& path);

// The journals of one job under one sharding. An unsplit run is shard 0 of 1.
struct JobStatus {
  // How far behind the median's share a shard must be to lag.
  static constexpr double lag = 0.1;

  std::string command;
  std::string description;
  int shards = 1;
  std::string label;  // of its first search
  // The mean over the shards, and over the searches that any of them has begun.
  double share_done = 0;
  double seconds = 0;                  // summed over the shards
  std::optional<double> seconds_left;  // in the search under way, for the slowest shard that runs
  // Each shard is in one of these four. A finished one has done every search that any has begun.
  std::vector<int> finished;
  std::vector<int> running;
  std::vector<int> stopped;
  std::vector<int> missing;
  std::vector<int> lagging;
  std::vector<std::string> mismatches;
  History history;
};

struct Survey {
  std::vector<JobStatus> jobs;
  std::vector<std::string> unreadable;  // why, for each file that is left out
};

// One bad file does not spoil the rest. Of the options it takes `cancelled` and `time_limit`.
Survey survey(std::span<const std::filesystem::path> paths, const RunOptions& options = {});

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
// one. Throws Mismatch if two of them disagree. Of the options it takes `cancelled` and `time_limit`.
MergeReport merge(std::span<const std::filesystem::path> paths, const OnResults& on_results,
                  const std::filesystem::path& output = {}, const RunOptions& options = {});

// Both ends are included.
struct UnitRange {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
};

struct AuditChoice {
  std::optional<std::uint64_t> sample;  // how many to draw from those below; by default all
  std::optional<std::uint64_t> seed;    // draws the same from the same journal; by default a fresh one
  std::optional<std::size_t> search;    // its place in JournalStatus::searches; by default all
  std::vector<UnitRange> units;         // by default all
};

// Recomputes stored units by reference code on the CPU, and adds that to the journal's history if it may write there.
// If one is wrong it records the mismatch too, and throws Mismatch.
AuditReport audit_chosen(const std::filesystem::path& path, const AuditChoice& choice, const RunOptions& options = {});
// The same for `sample` random units, or all.
AuditReport audit(const std::filesystem::path& path, std::optional<std::uint64_t> sample = {},
                  const RunOptions& options = {});

// Removes the work of these devices, named as in JournalStatus, and the mismatches held against them, so that resuming
// the run redoes it. Returns how many units that reopens.
std::uint64_t discard_work(const std::filesystem::path& path, std::span<const std::string> devices);

}  // namespace queens
