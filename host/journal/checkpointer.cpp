#include "host/journal/checkpointer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "host/search/bytes.hpp"
#include "host/search/callbacks.hpp"

namespace queens {

std::filesystem::path default_state_folder() {
  const char* const state = std::getenv("XDG_STATE_HOME");
  if (state != nullptr && state[0] == '/') return std::filesystem::path(state) / "queens";
  const char* const home = std::getenv("HOME");
  return home != nullptr && home[0] == '/' ? std::filesystem::path(home) / ".local/state/queens" : "";
}

Checkpointer::Checkpointer(const RunOptions& options, const Job& job, Poll poll)
    : options_(options),
      job_(job),
      poll_(std::move(poll)),
      path_(options.journal),
      automatic_(options.journal.empty() && !options.shard),
      unwritten_{job, options.shard},
      next_write_(automatic_ ? options.journal_after : 0) {}

Checkpointer::~Checkpointer() {
  try {
    if (journal_) write(1);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the job has failed already, and has said why
  }
}

// Nobody asked for an automatic journal, so the lack of one is no reason to fail.
void Checkpointer::go_on_without(const std::exception& error) {
  send_note(options_, fmt::format("{}; going on without a journal", error.what()));
  journal_.reset();
  path_.clear();
  unwritten_ = {};
}

void Checkpointer::choose_path() {
  const std::optional<Shard>& shard = options_.shard;
  if (!path_.empty() || (!shard && options_.state_folder.empty())) return;
  const auto path_for = [&](const Job& job) {
    const std::string stem = fmt::format("{}-{:016x}", job.command, checksum(job.description));
    if (!shard) return options_.state_folder / (stem + ".journal");
    return std::filesystem::path(fmt::format("{}-shard-{}-of-{}.journal", stem, shard->index, shard->count));
  };
  std::error_code ignored;
  path_ = path_for(format_1::job_as_named(job_));
  if (!exists(path_, ignored)) path_ = path_for(without_display(job_));
}

// The file changes only once all of it is known to be usable.
void Checkpointer::open() {
  try {
    journal_.emplace(path_, RunLock::Mode::create);
    if (journal_->blank()) return;
    Contents contents = journal_->take_contents();
    require_same_problems(contents.job, job_, journal_->name());
    journal_->require_no_mismatch();
    const bool outdated = contents.format != journal_format;
    has_results_ =
        std::ranges::any_of(contents.searches, [](const StoredSearch& search) { return !search.records.empty(); });
    stored_.add(std::move(contents), journal_->name(), poll_);
    if (!outdated) return;
    Contents upgraded = stored_.contents();
    upgraded.shard = options_.shard;
    journal_->replace(upgraded);
  } catch (...) {
    journal_.reset();
    throw;
  }
}

void Checkpointer::begin() {
  if (std::exchange(begun_, true)) return;
  choose_path();
  std::error_code ignored;
  if (path_.empty() || (automatic_ && !exists(path_, ignored))) return;
  try {
    open();
    next_write_ = 0;
  } catch (const JournalInUse& error) {
    if (!automatic_) throw;
    go_on_without(error);
  } catch (const InputError& error) {
    if (!automatic_) throw;
    throw InputError(fmt::format("{}; remove it to start afresh", error.what()));
  }
  if (options_.shard && options_.journal.empty()) send_note(options_, "this shard's journal is " + path_.string());
}

Recipe Checkpointer::recipe(const Question& question, const std::function<Recipe()>& plan) {
  begin();
  std::optional<Recipe> recipe = stored_.recipe(question, poll_);
  if (!recipe) recipe = plan();
  if (!path_.empty() && !stored_.contents().recipes.contains(question.name())) {
    unwritten_.recipes[question.name()] = to_text(*recipe);
  }
  return std::move(*recipe);
}

RunReport Checkpointer::resume(const SearchId& id, const Search& search, const Outline& outline, Ledger& ledger) {
  begin();
  StoredSearch* const stored = stored_.find(id);
  RunReport report = restore(ledger, search, outline, stored, poll_);
  if (stored != nullptr) stored->records = Records();
  if (!path_.empty()) ledger.start_recording();
  return report;
}

bool Checkpointer::due(std::size_t bytes) const {
  constexpr std::size_t most_in_memory = 32 << 20;
  return clock_.seconds() >= next_write_ || unwritten_bytes_ + bytes > most_in_memory;
}

void Checkpointer::save(StoredSearch search) {
  for (const Record& record : search.records) unwritten_bytes_ += record.tallies.size();
  has_results_ = has_results_ || !search.records.empty();
  added_results_ = added_results_ || !search.records.empty();
  gave_up_ = gave_up_ || search.status.state == SearchStatus::out_of_time;
  if (!path_.empty()) unwritten_.searches.push_back(std::move(search));
  if (!due(0)) return;
  const bool had_none = !journal_;
  try {
    write(0.2);
  } catch (const DatabaseBusy&) {  // NOLINT(bugprone-empty-catch): a reader is slow, and the next write makes up
  }
  if (had_none && journal_)
    send_note(options_, fmt::format("keeping a journal in {} until the run finishes", path_.string()));
  next_write_ = clock_.seconds() + 2;
  unwritten_bytes_ = 0;
}

// A run that only reads the answer leaves no trace in the history.
const Contents& Checkpointer::changes() {
  if (!added_results_) return unwritten_;
  if (run_name_.empty()) run_name_ = fresh_entry_name();
  run_.seconds = clock_.seconds();
  unwritten_.history[run_name_] = to_entry(run_);
  return unwritten_;
}

void Checkpointer::write(double patience) {
  if (unwritten_.searches.empty() && unwritten_.recipes.empty()) return;
  try {
    if (!journal_) {
      std::filesystem::create_directories(options_.state_folder);
      journal_.emplace(path_, RunLock::Mode::create);
      // Its recipes may not be this run's.
      if (!journal_->blank()) throw JournalInUse(fmt::format("another run has made the journal {}", path_.string()));
    }
    journal_->add(changes(), patience);
    unwritten_.searches.clear();
    unwritten_.recipes.clear();
  } catch (const DatabaseBusy&) {
    throw;
  } catch (const std::runtime_error& error) {
    if (!automatic_) throw;
    go_on_without(error);
  }
}

void Checkpointer::require_no_mismatch() const {
  if (journal_) journal_->require_no_mismatch();
}

std::string Checkpointer::stop() {
  write(long_patience);
  if (!has_results_) return "nothing is saved yet";
  if (!journal_) return "no work was kept";
  return fmt::format("the work so far is in {}, and the same command goes on from there", path_.string());
}

std::string Checkpointer::accuse(const DeviceMismatch& mismatch) {
  if (!journal_) return mismatch.what();
  try {
    journal_->add(changes());
    unwritten_ = {job_, options_.shard};
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the accusation then says so
  }
  return journal_->accuse(mismatch);
}

void Checkpointer::finish() {
  if (!automatic_) {
    // A job that needed no search still leaves the journal that was asked for, since `merge` will look for it.
    begin();
    journal_->add(changes());
  } else if (gave_up_) {
    write(long_patience);
    if (journal_)
      send_note(options_,
                fmt::format("the unfinished work is in {}, and a longer limit goes on from there", path_.string()));
  } else if (journal_) {
    std::filesystem::remove(path_);
  }
  journal_.reset();
  path_.clear();
  unwritten_ = {};
}

}  // namespace queens
