#include "host/journal/checkpointer.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "host/search/bytes.hpp"

namespace queens {

Checkpointer::Checkpointer(const RunOptions& options, Job job)
    : options_(options),
      job_(std::move(job)),
      path_(options.journal),
      automatic_(options.journal.empty() && !options.shard),
      next_write_(automatic_ ? options.journal_after : 0) {
  if (!path_.empty()) return;
  const std::string stem = fmt::format("{}-{:016x}", job_.command, checksum(job_.description));
  if (options.shard) {
    path_ = fmt::format("{}-shard-{}-of-{}.journal", stem, options.shard->index, options.shard->count);
  } else if (!options.state_folder.empty()) {
    path_ = options.state_folder / (stem + ".journal");
  }
}

Checkpointer::~Checkpointer() {
  try {
    if (journal_) write(1);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the job has failed already, and has said why
  }
}

void Checkpointer::note(const std::string& text) const {
  if (options_.on_note) options_.on_note(text);
}

// Nobody asked for an automatic journal, so the lack of one is no reason to fail.
void Checkpointer::go_on_without(const std::exception& error) {
  note(fmt::format("{}; going on without a journal", error.what()));
  journal_.reset();
  path_.clear();
  unwritten_.clear();
}

void Checkpointer::open() {
  try {
    journal_.emplace(path_, RunLock::Mode::create);
    journal_->claim(job_, options_.shard);
    journal_->require_no_mismatch();
  } catch (...) {
    journal_.reset();
    throw;
  }
}

RunReport Checkpointer::resume(const std::string& key, const Outline& outline, Ledger& ledger) {
  std::error_code ignored;
  if (!std::exchange(begun_, true) && !path_.empty() && (!automatic_ || exists(path_, ignored))) {
    try {
      open();
      journal_->require_first_search(key);
      next_write_ = 0;
    } catch (const JournalInUse& error) {
      if (!automatic_) throw;
      go_on_without(error);
    } catch (const InputError& error) {
      if (!automatic_) throw;
      throw InputError(fmt::format("{}; remove it to start afresh", error.what()));
    }
    if (options_.shard && options_.journal.empty()) note("this shard's journal is " + path_.string());
  }
  RunReport report;
  if (journal_) report = restore(ledger, outline, key, std::array{&std::as_const(*journal_)});
  if (!path_.empty()) ledger.start_recording();
  return report;
}

bool Checkpointer::due(std::size_t bytes) const {
  constexpr std::size_t most_in_memory = 32 << 20;
  return clock_.seconds() >= next_write_ || unwritten_bytes_ + bytes > most_in_memory;
}

void Checkpointer::save(StoredSearch search, Records records) {
  for (const Record& record : records) unwritten_bytes_ += record.tallies.size();
  if (!path_.empty()) unwritten_.emplace_back(std::move(search), std::move(records));
  if (!due(0)) return;
  const bool had_none = !journal_;
  try {
    write(0.2);
  } catch (const DatabaseBusy&) {  // NOLINT(bugprone-empty-catch): a reader is slow, and the next write makes up
  }
  if (had_none && journal_) note(fmt::format("keeping a journal in {} until the run finishes", path_.string()));
  next_write_ = clock_.seconds() + 2;
  unwritten_bytes_ = 0;
}

void Checkpointer::write(double patience) {
  if (unwritten_.empty()) return;
  try {
    if (!journal_) {
      std::filesystem::create_directories(options_.state_folder);
      open();
    }
    journal_->write(unwritten_, patience);
    unwritten_.clear();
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
  if (!journal_) return "no work was kept";
  return fmt::format("the work so far is in {}, and the same command goes on from there", path_.string());
}

std::string Checkpointer::accuse(const DeviceMismatch& mismatch) {
  return journal_ ? journal_->accuse(mismatch) : mismatch.what();
}

void Checkpointer::finish() {
  // A job that needed no search still leaves the journal that was asked for, since `merge` will look for it.
  if (!automatic_ && !std::exchange(begun_, true)) {
    open();
    journal_->write({});
  }
  if (journal_ && automatic_) std::filesystem::remove(path_);
  if (journal_ && !automatic_) write(long_patience);
  journal_.reset();
  path_.clear();
  unwritten_.clear();
}

}  // namespace queens
