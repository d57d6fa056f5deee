// Finished work on its way to a journal, or back from one.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/search/search.hpp"
#include "queens/errors.hpp"

namespace queens {

struct Delivery {
  Part part;
  Tally tally;
};
using Deliveries = std::vector<Delivery>;

// A run of whole units with a tally each, or one part of a unit that is still open. Units can take microseconds, and a
// database row for each would cost more than the search.
struct Record {
  std::uint64_t unit = 0;
  std::uint64_t units = 1;
  std::optional<std::uint32_t> part;
  std::string sources;  // who did it: `host:device@build`, or several of those with spaces between
  std::string tallies;  // encoded
  std::string origin;   // for messages, the journal that it was read from
};
using Records = std::vector<Record>;

// Calls `visit` with each unit of the record, or with its one part.
void for_each_result(const Record& record, const std::function<void(const Delivery&)>& visit);

// The `host:device` of each source.
std::vector<std::string> devices_of(const std::string& sources);

// Adds the whole units that each had a hand in.
void add_units_by_device(const Records& records, std::map<std::string, std::uint64_t>& units);

// A check disagreed with what these sources produced.
struct DeviceMismatch : Mismatch {
  DeviceMismatch(const std::string& message, std::string suspects) : Mismatch(message), sources(std::move(suspects)) {}
  std::string sources;
};

}  // namespace queens
