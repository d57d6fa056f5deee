#include "host/journal/stored_work.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace queens {

void require_same_problems(const Job& stored, const Job& job, const std::string& name) {
  if (same_problems(stored, job)) return;
  throw InputError(
      fmt::format("the journal {} is of another problem: {} {}", name, stored.command, stored.description));
}

format_1::Migration& StoredWork::migration_for(const Job& job) {
  // Shards have the same job, so they share its plans.
  return migration_ && migration_->job() == job ? *migration_ : migration_.emplace(job);
}

void StoredWork::add(Contents contents, const std::string& name, const Poll& poll) {
  if (first_name_.empty()) {
    first_name_ = name;
    all_.job = contents.job;
  }
  require_same_problems(contents.job, all_.job, name);
  if (contents.format == 1) migration_for(contents.job).upgrade(contents, name, poll);
  all_.format_1_plans = all_.format_1_plans || contents.format_1_plans;
  all_.history.merge(contents.history);
  if (contents.shard) shard_counts_.insert(contents.shard->count);
  for (const auto& [question, text] : contents.recipes) add_recipe(question, text, name);

  for (StoredSearch& search : contents.searches) {
    const auto [place, is_new] = places_.emplace(search.key, all_.searches.size());
    if (is_new) {
      all_.searches.push_back(std::move(search));
      continue;
    }
    StoredSearch& known = all_.searches[place->second];
    known.status.seconds += search.status.seconds;
    if (search.status.state == SearchStatus::out_of_time) known.status.state = search.status.state;
    std::ranges::move(search.records, std::back_inserter(known.records));
  }
}

void StoredWork::add_recipe(const std::string& question, const std::string& text, const std::string& name) {
  const auto [known, is_new] = all_.recipes.emplace(question, text);
  const std::string& origin = recipe_origins_.emplace(question, name).first->second;
  if (is_new || known->second == text) return;
  const std::optional<Recipe> common = common_recipe(recipe_from(known->second), recipe_from(text));
  if (!common) {
    throw InputError(
        fmt::format("the journals {0} and {1} divide the work of {2} differently, as other versions or methods may, so "
                    "they cannot be "
                    "added up; to run a shard under the plan of {0}, give it a copy of that file as its journal",
                    origin, name, question));
  }
  known->second = to_text(*common);
}

std::optional<Recipe> StoredWork::recipe(const Question& question, const Poll& poll) {
  if (const auto stored = all_.recipes.find(question.name()); stored != all_.recipes.end()) {
    return recipe_from(stored->second);
  }
  if (find({question, 0}) != nullptr) {
    throw InputError(
        fmt::format("the journal {} is damaged: {} has results but no recipe", first_name_, question.name()));
  }
  if (!all_.format_1_plans) return {};
  return migration_for(all_.job).recipe(question, poll);
}

StoredSearch* StoredWork::find(const SearchId& id) {
  const auto place = places_.find(id.key());
  return place == places_.end() ? nullptr : &all_.searches[place->second];
}

}  // namespace queens
