// What a journal holds, as plain values.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/model/history.hpp"
#include "host/model/job.hpp"
#include "host/search/recipe.hpp"
#include "host/search/record.hpp"
#include "queens/journal.hpp"

namespace queens {

inline constexpr int journal_format = 2;

struct StoredSearch {
  std::string key;
  SearchStatus status;
  Records records;
};

struct Contents {
  Job job;                     // as it was first asked
  std::optional<Shard> shard;  // of the latest run
  int format = journal_format;
  // The job began under format 1, so it goes on with the plans of that time, as its other shards do.
  bool format_1_plans = false;
  std::map<std::string, std::string> recipes;  // as text, by the question's name
  std::vector<StoredSearch> searches;          // in the order in which they were begun
  StoredHistory history;
};

}  // namespace queens
