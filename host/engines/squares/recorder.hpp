// Turns finished nodes into a part's tally: their weights, their stabilisers, and the least boards among them.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "host/engines/squares/completions.hpp"
#include "host/engines/squares/tables.hpp"
#include "host/search/tally.hpp"

namespace queens::squares {

// Per candidate and symmetry, a bit for its image if that is among the first 64 in canonical order, the first highest.
// So of two placements, one whose bits make a greater word comes first, and most boards are passed over in a few ORs.
using Leads = std::vector<std::array<u64, symmetry_count>>;
Leads leads_of(const Tables& tables);

// What all the recorders of one search share.
struct Recording {
  Recording(const Tables& of_tables, const Goal& of_goal)
      : tables(of_tables), goal(of_goal), completions(of_tables), leads(leads_of(of_tables)) {}
  const Tables& tables;
  Goal goal;
  Completions completions;
  Leads leads;
};

class Recorder {
 public:
  Recorder(const Recording& recording, const Anchor& anchor, int bound)
      : recording_(&recording), anchor_(&anchor), bound_(bound) {}

  int bound() const { return bound_; }
  void tighten(int bound) { bound_ = std::min(bound_, bound); }

  // Throws InputError if a count outgrows a tally.
  void add(Node node);

  Tally take_tally();

 private:
  struct Found {
    Weights weights;
    std::set<Placement> boards;
    u64 last_lead = 0;  // of the last board, once there are enough
  };

  void keep_least_boards(Node node, Found& found) const;
  bool offer_images(Node node, Symmetry symmetry, Found& found) const;

  const Recording* recording_;
  const Anchor* anchor_;
  int bound_;
  std::map<int, Found> by_score_;
};

}  // namespace queens::squares
