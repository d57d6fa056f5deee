// The account of one search: which parts are missing, the total of the rest, and what the journal has yet to hear.
// Every result passes through here, so this is where nothing can be counted twice. Any thread may call it.
#pragma once

#include <map>
#include <mutex>

#include "host/search/part_set.hpp"
#include "host/search/record.hpp"

namespace queens {

class Ledger {
 public:
  // `most_boards` is as in SearchLimits.
  Ledger(const Search& search, const Outline& outline, std::size_t most_boards = SIZE_MAX);

  // Enter what earlier runs did. Each returns false, and does nothing, if some of that work is there already.
  bool restore_unit(std::uint64_t unit, const Tally& tally);
  bool restore_part(const Delivery& delivery, const std::string& source);
  // Leaves the rest of the search to other shards.
  void confine(const Spans& share);
  // From now on, keep results until they are drained.
  void start_recording() { recording_ = true; }

  // Returns whether nothing is missing any more.
  bool add(const Deliveries& deliveries, const std::string& source);

  Spans missing() const;
  std::uint64_t units_added() const;
  std::uint64_t parts_added() const;
  // Only real placements tighten its bound.
  Tally total() const;
  // Throws Mismatch if some part was searched under a bound tighter than the total's, and so may have lost placements.
  void check_bounds() const;

  std::size_t undrained_bytes() const;
  Records drain();

 private:
  struct OpenPart {
    Tally tally;
    std::string source;
    bool drained;
  };

  void require_room_for(const Tally& tally) const;
  void count(Part part, const Tally& tally);
  bool enter(const Delivery& delivery, const std::string& source, bool restored);
  void close_unit(std::uint64_t unit, const Tally& tally, const std::string& sources);

  const Search& search_;
  const Outline& outline_;
  const std::size_t most_boards_;
  bool recording_ = false;

  mutable std::mutex mutex_;
  PartSet missing_;
  Tally total_;
  int tightest_bound_;
  Part first_hit_{UINT64_MAX, 0};
  std::map<std::uint64_t, std::map<std::uint32_t, OpenPart>> open_units_;
  std::uint64_t units_added_ = 0;
  std::uint64_t parts_added_ = 0;
  Records closed_;
  std::size_t closed_bytes_ = 0;
};

}  // namespace queens
