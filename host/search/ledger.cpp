#include "host/search/ledger.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "host/search/bytes.hpp"

namespace queens {
namespace {

bool continues(const Record& record, std::uint64_t unit, const std::string& sources) {
  constexpr std::size_t longest_record = 1 << 16;
  return record.unit + record.units == unit && record.tallies.size() < longest_record && record.sources == sources;
}

}  // namespace

Ledger::Ledger(const Search& search, const Outline& outline, std::size_t most_boards)
    : search_(search),
      outline_(outline),
      most_boards_(most_boards),
      total_{outline.goal.bound},
      tightest_bound_(outline.goal.bound) {
  missing_.insert(whole_units(0, outline.units));
}

void Ledger::require_room_for(const Tally& tally) const {
  if (tally.boards() <= most_boards_) return;
  throw InputError(
      fmt::format("{}: there are more boards to show than the {} that fit in memory; lower `show`, or raise `memory`",
                  outline_.label, most_boards_));
}

void Ledger::count(Part part, const Tally& tally) {
  tightest_bound_ = std::min(tightest_bound_, tally.bound);
  if (tally.by_score.empty()) return;
  if (outline_.goal.kind != Goal::Kind::first) {
    total_.add(tally, outline_.goal);
  } else if (part < first_hit_) {
    first_hit_ = part;
    total_ = tally;
    missing_.erase_from(part);
  }
}

bool Ledger::restore_unit(std::uint64_t unit, const Tally& tally) {
  const std::scoped_lock lock(mutex_);
  if (!missing_.erase(whole_units(unit, unit + 1))) return false;
  count({unit, 0}, tally);
  return true;
}

bool Ledger::restore_part(const Delivery& delivery, const std::string& source) {
  const std::scoped_lock lock(mutex_);
  return enter(delivery, source, true);
}

void Ledger::confine(const Spans& share) {
  const std::scoped_lock lock(mutex_);
  const Spans wanted = missing_.within(share);
  missing_ = {};
  for (const Span& span : wanted) missing_.insert(span);
}

bool Ledger::add(const Deliveries& deliveries, const std::string& source) {
  const std::scoped_lock lock(mutex_);
  for (const Delivery& delivery : deliveries) {
    // Before it is entered, since a tally that has reached the limit may have left boards out.
    require_room_for(delivery.tally);
    require_room_for(total_);
    ++parts_added_;
    if (delivery.part > first_hit_ || enter(delivery, source, false)) continue;
    throw std::logic_error(fmt::format("{}: unit {}, part {} was handed in twice", outline_.label, delivery.part.unit,
                                       delivery.part.index));
  }
  return missing_.empty();
}

bool Ledger::enter(const Delivery& delivery, const std::string& source, bool restored) {
  const auto& [part, tally] = delivery;
  if (part.unit >= outline_.units) return false;
  const std::uint32_t parts = search_.parts(part.unit);
  if (part.index >= parts || !missing_.erase({part, part_after(part, parts)})) return false;
  count(part, tally);
  if (parts == 1) {
    close_unit(part.unit, tally, source);
    return true;
  }

  auto& open = open_units_[part.unit];
  open.emplace_hint(open.end(), part.index, recording_ || restored ? OpenPart{tally, source, restored} : OpenPart{});
  if (open.size() < parts) return true;
  Tally folded{outline_.goal.bound};
  std::set<std::string_view> sources;
  for (const auto& [index, done] : open) {
    fold(folded, done.tally, outline_.goal);
    sources.insert(done.source);
  }
  require_room_for(folded);
  close_unit(part.unit, folded, sources.size() == 1 ? source : fmt::format("{}", fmt::join(sources, " ")));
  open_units_.erase(part.unit);
  return true;
}

void Ledger::close_unit(std::uint64_t unit, const Tally& tally, const std::string& sources) {
  ++units_added_;
  if (!recording_) return;
  if (closed_.empty() || !continues(closed_.back(), unit, sources)) {
    closed_.push_back({unit, 0, {}, sources});
    closed_bytes_ += sizeof(Record) + sources.size();
  }
  Record& record = closed_.back();
  const std::size_t size_before = record.tallies.size();
  ByteWriter(record.tallies).tally(tally);
  ++record.units;
  closed_bytes_ += record.tallies.size() - size_before;
}

Spans Ledger::missing() const {
  const std::scoped_lock lock(mutex_);
  return missing_.spans();
}

std::uint64_t Ledger::units_added() const {
  const std::scoped_lock lock(mutex_);
  return units_added_;
}

std::uint64_t Ledger::parts_added() const {
  const std::scoped_lock lock(mutex_);
  return parts_added_;
}

Tally Ledger::total() const {
  const std::scoped_lock lock(mutex_);
  require_room_for(total_);
  return total_;
}

void Ledger::check_bounds() const {
  const std::scoped_lock lock(mutex_);
  const bool has_placement = !total_.by_score.empty();
  if (outline_.goal.kind == Goal::Kind::first && has_placement) return;
  const int needed = outline_.goal.kind == Goal::Kind::best ? total_.bound : outline_.goal.bound;
  if (tightest_bound_ >= needed) return;
  throw Mismatch(fmt::format("{}: some work was pruned at score {}, but the answer needs every score up to {}",
                             outline_.label, tightest_bound_, needed));
}

std::size_t Ledger::undrained_bytes() const {
  const std::scoped_lock lock(mutex_);
  return closed_bytes_;
}

Records Ledger::drain() {
  Records closed;
  Records records;
  if (!recording_) return records;
  {
    const std::scoped_lock lock(mutex_);
    closed = std::exchange(closed_, {});
    closed_bytes_ = 0;
    for (auto& [unit, open] : open_units_) {
      for (auto& [index, done] : open) {
        if (std::exchange(done.drained, true)) continue;
        ByteWriter(records.emplace_back(Record{unit, 1, index, done.source}).tallies).tally(done.tally);
      }
    }
  }
  // Threads finish their chunks out of order, but between them they leave long runs.
  std::ranges::sort(closed, {}, &Record::unit);
  for (Record& record : closed) {
    if (records.empty() || records.back().part || !continues(records.back(), record.unit, record.sources)) {
      records.push_back(std::move(record));
    } else {
      records.back().units += record.units;
      records.back().tallies += record.tallies;
    }
  }
  return records;
}

}  // namespace queens
