// Sums up the journals of job arrays from what each says of itself, and so builds no search.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "host/journal/journal.hpp"
#include "host/search/callbacks.hpp"
#include "host/search/stopwatch.hpp"

namespace queens {
namespace {

struct ShardState {
  std::map<std::string, double> shares;  // by the search's key
  std::optional<double> seconds_left;
  double seconds = 0;
  bool running = false;
  bool unfinished = false;

  double done() const {
    return std::accumulate(shares.begin(), shares.end(), 0.0,
                           [](double sum, auto& share) { return sum + share.second; });
  }
};

struct Array {
  Job job;
  int count = 1;
  std::string label;
  std::map<int, ShardState> shards;
  StoredHistory history;
  std::vector<std::string> mismatches;
};

void add_to_arrays(const std::filesystem::path& path, std::vector<Array>& arrays) {
  Journal journal(path, RunLock::Mode::look);
  Contents contents = journal.take_contents();
  const Shard shard = contents.shard.value_or(Shard{});
  auto array = std::ranges::find_if(
      arrays, [&](const Array& known) { return known.count == shard.count && same_problems(known.job, contents.job); });
  if (array == arrays.end()) array = arrays.insert(array, {contents.job, shard.count});
  if (!contents.searches.empty()) array->label = contents.searches[0].status.label;
  array->history.merge(contents.history);
  for (const auto& [device, message] : journal.accusations())
    array->mismatches.push_back(fmt::format("{}: {} is suspect: {}", journal.name(), device, message));

  ShardState state{.running = journal.in_use()};
  for (const auto& [key, status, records] : contents.searches) {
    const bool unfinished = status.state == SearchStatus::unfinished;
    state.shares[key] = unfinished ? status.share_done : 1;
    state.seconds += status.seconds;
    state.unfinished = state.unfinished || unfinished;
    if (unfinished) state.seconds_left = status.seconds_left;
  }
  // A theorem may answer the whole job.
  const auto has_no_search = [](const auto& entry) { return recipe_from(entry.second).searches.empty(); };
  if (contents.searches.empty() && !contents.recipes.empty() && std::ranges::all_of(contents.recipes, has_no_search))
    state.shares[""] = 1;
  // Of two copies, the later counts.
  const auto [known, is_new] = array->shards.emplace(shard.index, state);
  if (state.done() > known->second.done()) known->second = state;
}

JobStatus summary_of(const Array& array) {
  JobStatus job{array.job.command, array.job.description, array.count, array.label};
  job.history = read_history(array.history);
  job.mismatches = array.mismatches;
  std::size_t searches = 0;
  for (const auto& [index, shard] : array.shards) searches = std::max(searches, shard.shares.size());
  const auto share_of = [&](const ShardState& shard) {
    return searches == 0 ? 0 : shard.done() / static_cast<double>(searches);
  };

  std::vector<double> shares;
  for (const auto& [index, shard] : array.shards) {
    shares.push_back(share_of(shard));
    job.seconds += shard.seconds;
    if (shard.running) job.seconds_left = std::max(job.seconds_left, shard.seconds_left);
    const bool finished = !shard.unfinished && searches > 0 && shard.shares.size() == searches;
    (shard.running ? job.running : finished ? job.finished : job.stopped).push_back(index);
  }
  job.share_done = std::ranges::fold_left(shares, 0.0, std::plus()) / array.count;
  std::ranges::sort(shares);
  for (int index = 0; index < array.count; ++index) {
    const auto shard = array.shards.find(index);
    if (shard == array.shards.end()) {
      job.missing.push_back(index);
    } else if (share_of(shard->second) < shares[shares.size() / 2] - JobStatus::lag) {
      job.lagging.push_back(index);
    }
  }
  return job;
}

}  // namespace

Survey survey(std::span<const std::filesystem::path> paths, const RunOptions& options) {
  const Stopwatch clock;
  Survey found;
  std::vector<Array> arrays;
  for (const std::filesystem::path& path : paths) {
    if (const auto reason = stop_reason(options, clock.seconds())) throw Stopped(*reason);
    try {
      add_to_arrays(path, arrays);
    } catch (const std::runtime_error& error) {
      found.unreadable.emplace_back(error.what());
    }
  }
  for (const Array& array : arrays) found.jobs.push_back(summary_of(array));
  return found;
}

}  // namespace queens
