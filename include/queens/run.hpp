// How a search is run. Nothing here changes its answer.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace queens {

enum class Backend { automatic, cpu, gpu };

struct Shard {
  int index = 0;  // from 0
  int count = 1;

  static constexpr int most = 100'000;
  constexpr bool is_valid() const { return index >= 0 && index < count && count <= most; }
};

struct Progress {
  std::string label;      // the search under way
  double share_done = 0;  // from 0 to 1, weighted by cost
  double units_per_second = 0;
  std::optional<double> seconds_left;  // once there is enough to go on
  bool ended = false;                  // the search's last report, however it ended
};

// One number of pieces, where the question is how few are enough.
struct StageEstimate {
  std::string label;
  int number = 0;
  double seconds = 0;
  bool is_enough = false;  // a placement is known, so no later stage is needed
};

struct Estimate {
  double seconds = 0;
  double low = 0;
  double high = 0;
  std::vector<StageEstimate> stages;  // that the figures add up, as if each failed until one is known to be enough
};

struct RunOptions {
  Backend backend = Backend::automatic;
  int threads = 0;           // 0: every core that the process may use
  std::vector<int> devices;  // empty: every GPU
  std::uint64_t memory = 0;  // bytes; 0: up to three quarters of what is free
  std::filesystem::path journal;
  std::optional<Shard> shard;
  std::optional<double> time_limit;  // seconds

  // Each is called on the thread that started the run.
  std::function<void(const Progress&)> on_progress;
  std::function<void(const std::string&)> on_note;
  std::function<bool()> cancelled;  // polled; true makes the call throw Stopped

  // With no `journal`, a run keeps one in this folder once it is stopped or has taken `journal_after` seconds, resumes
  // from it, and removes it on finishing. Empty: no such journal.
  std::filesystem::path state_folder;
  double journal_after = 10;
  // Share the work among the ranks that mpirun or srun started. Every rank must make the same calls.
  bool use_mpi = false;
  // For `dominate` and `sweep`: write a proof of each answer here, for `verify`. A file that the same job began is
  // continued.
  std::filesystem::path certificate;
};

// Where the program keeps its automatic journals: under $XDG_STATE_HOME or ~/.local/state. Empty if there is no home.
std::filesystem::path default_state_folder();

// How an answer was reached.
struct RunReport {
  std::string backend;  // "cpu" or "gpu"
  double seconds = 0;
  double resumed_seconds = 0;  // spent by earlier runs on the same journal
  std::uint64_t work = 0;      // the method's innermost steps in this process, a figure that no clock disturbs

  // Of a job's next search.
  void add(const RunReport& next) {
    if (backend != "gpu") backend = next.backend;
    seconds += next.seconds;
    resumed_seconds += next.resumed_seconds;
    work += next.work;
  }
};

// This process's rank among those that mpirun or srun started together, or 0. Every rank gets the same answers, so only
// rank 0 need print them. Throws if there are several and they cannot reach each other, as in a build without MPI.
int mpi_rank();

}  // namespace queens
