#include "host/journal/format_1.hpp"

#include <fmt/format.h>

#include <set>

#include "host/journal/format_1_plans.hpp"
#include "host/model/count_problem.hpp"
#include "host/model/dominate_problem.hpp"

namespace queens::format_1 {

std::string key_ending(const Outline& outline) {
  constexpr std::array kinds{"all", "best", "first"};
  const Goal& goal = outline.goal;
  const std::string within = goal.kind == Goal::Kind::best ? "" : fmt::format(" within {}", goal.bound);
  return fmt::format("; {} units; {}{}; {} boards", outline.units, kinds.at(static_cast<int>(goal.kind)), within,
                     goal.boards);
}

Job job_as_named(const Job& job) {
  if (job.command != "count") return job;
  std::vector<CountProblem> problems = count_problems(job);
  for (CountProblem& problem : problems) problem.method = method_of(problem);
  return count_job(problems);
}

Migration::Migration(const Job& job) : job_(job) {
  if (job.command == "count") {
    counts_ = count_problems(job);
  } else {
    dominations_ = dominate_request(job).problems;
  }
}

const Migration::Planned& Migration::planned(const Question& question, const Poll& poll) {
  if (const auto known = plans_.find(question.name()); known != plans_.end()) return known->second;
  if (!counts_.empty()) return plans_[question.name()] = plan(counts_.at(question.problem));
  const DominateProblem& asked = dominations_.at(question.problem);
  return plans_[question.name()] = plan(question.added ? with_added(asked, *question.added) : asked, poll);
}

// Each with the label of its first search.
std::vector<std::pair<Question, std::string>> Migration::labelled_questions() const {
  std::vector<std::pair<Question, std::string>> all;
  all.reserve(counts_.size() + dominations_.size());
  for (std::size_t at = 0; at < counts_.size(); ++at) all.emplace_back(Question{at}, puzzle_of(counts_[at]).label());
  for (std::size_t at = 0; at < dominations_.size(); ++at) {
    const DominateProblem& asked = dominations_[at];
    if (!asked.pieces.empty() && fits(asked)) all.emplace_back(Question{at}, search_label(asked));
    for (int added = 0; asked.pieces.empty() && fits(with_added(asked, added)); ++added) {
      all.emplace_back(Question{at, added}, search_label(with_added(asked, added)));
    }
  }
  return all;
}

void Migration::upgrade(Contents& contents, const std::string& name, const Poll& poll) {
  std::set<std::string> labels;
  std::map<std::string, StoredSearch*> unclaimed;
  for (StoredSearch& search : contents.searches) {
    labels.insert(search.status.label);
    unclaimed[search.key] = &search;
  }
  // A key that was posed again was numbered.
  std::map<std::string, int> passes;
  for (const auto& [question, label] : labelled_questions()) {
    if (!labels.contains(label)) continue;
    poll();
    const auto& [recipe, keys] = planned(question, poll);
    for (std::size_t index = 0; index < keys.size(); ++index) {
      int& pass = passes[keys[index]];
      const auto stored =
          unclaimed.extract(pass == 0 ? keys[index] : fmt::format("{}; pass {}", keys[index], pass + 1));
      if (!stored) break;
      ++pass;
      stored.mapped()->key = SearchId{question, index}.key();
      if (index == 0) contents.recipes[question.name()] = to_text(recipe);
    }
  }
  if (!unclaimed.empty()) {
    throw InputError(fmt::format("the journal {} has work that no released version of queens would have planned: {}",
                                 name, unclaimed.begin()->first));
  }
  contents.format = journal_format;
  contents.format_1_plans = true;
}

}  // namespace queens::format_1
