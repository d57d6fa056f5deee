// What ranks say to each other during one search. Each other rank sends rank 0 a report and waits for the reply, again
// and again. The reply to its last report is the verdict, which comes once every rank has sent its last.
#pragma once

#include <exception>

#include "host/run/executor.hpp"
#include "host/search/part_set.hpp"
#include "host/search/record.hpp"
#include "queens/history.hpp"

namespace queens {

struct Batch {
  std::string source;
  Deliveries deliveries;
};

struct Report {
  std::uint64_t search = 0;  // a checksum of the job and the search, which must match rank 0's
  std::vector<Batch> batches;
  std::vector<std::string> notes;
  std::optional<double> wanted;  // the cost of the work it would like
  Spans returned;
  bool on_gpu = false;
  bool last = false;
  std::exception_ptr error;
  DeviceUses devices;  // since the last report
};

struct Reply {
  enum class Order {
    work,
    wind_down,  // nothing is missing: finish the spot checks
    abort,
    verdict,
  };
  Order order = Order::work;
  Spans work;
  int bound = 0;
  double cost_left = 0;  // that rank 0 has not handed out

  Outcome outcome;  // of a verdict on a search, unless there is an error
  std::exception_ptr error;
  std::string choice;  // of a verdict on anything else, such as a recipe
};

// An error keeps its message and the type that decides the exit status.
std::string encode(const Report& report);
std::string encode(const Reply& reply);
Report decode_report(const std::string& bytes, int from);
Reply decode_reply(const std::string& bytes);

}  // namespace queens
