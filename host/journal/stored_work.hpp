// All that some journals of one job hold, in the current format, for a resumed run and for a merge alike.
#pragma once

#include <functional>
#include <memory>
#include <set>

#include "host/journal/contents.hpp"
#include "host/journal/format_1.hpp"

namespace queens {

class StoredWork {
 public:
  // Throws InputError if the journal is of another problem, if it divides the work otherwise than those before it, or
  // if it has work that cannot be used. The job is the first journal's.
  void add(Contents contents, const std::string& name, const Poll& poll);

  const Contents& contents() const { return all_; }
  // Those that the journals were last run under.
  const std::set<int>& shard_counts() const { return shard_counts_; }

  // The stored recipe, or the one that the job's other shards must have, if it began under format 1.
  std::optional<Recipe> recipe(const Question& question, const Poll& poll);
  // Null if it was never begun. Its time is that of all the journals, and it is out of time if any of them is.
  StoredSearch* find(const SearchId& id);

 private:
  void add_recipe(const std::string& question, const std::string& text, const std::string& name);
  format_1::Migration& migration_for(const Job& job);

  Contents all_;
  std::string first_name_;
  std::map<std::string, std::string> recipe_origins_;  // by question
  std::map<std::string, std::size_t> places_;          // in all_.searches, by key
  std::set<int> shard_counts_;
  std::optional<format_1::Migration> migration_;
};

// Throws InputError unless the journal of this name, whose job is `stored`, can serve `job`.
void require_same_problems(const Job& stored, const Job& job, const std::string& name);

}  // namespace queens
