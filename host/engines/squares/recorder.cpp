#include "host/engines/squares/recorder.hpp"

#include <algorithm>
#include <numeric>

#include "host/model/where.hpp"
#include "queens/errors.hpp"

namespace queens::squares {
namespace {

// So that the sum over a search's parts, of which there are fewer than 2^28, cannot wrap.
constexpr Count largest_part_weight = Count{1} << 100;

u64 highest_bits(u64 word, int count) {
  for (int spare = count_bits(word) - count; spare > 0; --spare) word &= word - 1;
  return word;
}

// Steps rising indices below `size` to the next such list in lexicographic order.
bool next_choice(std::vector<int>& chosen, int size) {
  const int count = static_cast<int>(chosen.size());
  for (int i = count - 1; i >= 0; --i) {
    if (chosen[i] == size - count + i) continue;
    std::iota(chosen.begin() + i, chosen.end(), chosen[i] + 1);
    return true;
  }
  return false;
}

}  // namespace

Leads leads_of(const Tables& tables) {
  const Rules& rules = tables.rules;
  Leads leads(rules.candidates());
  for (int kind = 0; kind < rules.kinds; ++kind) {
    const auto letters_before =
        std::ranges::count_if(tables.piece_of_kind, [&](Piece piece) { return piece < tables.piece_of_kind[kind]; });
    for (int candidate = rules.candidate(kind, 0); candidate < rules.candidate(kind, rules.area); ++candidate) {
      for (const Symmetry symmetry : tables.symmetries) {
        const auto rank = rules.square_of(tables.image_of(candidate, symmetry)) * rules.kinds + letters_before;
        if (rank < 64) leads[candidate][static_cast<u8>(symmetry)] = u64{1} << (63 - rank);
      }
    }
  }
  return leads;
}

void Recorder::add(Node node) {
  const int node_score = score(recording_->tables.rules, node);
  if (node_score > bound_) return;
  if (recording_->tables.rules.connected && !recording_->tables.is_connected(node.taken)) return;
  if (recording_->goal.kind == Goal::Kind::best) bound_ = node_score;
  Found& found = by_score_[node_score];
  const Weights weights = recording_->completions.weigh(node, *anchor_);
  if (weights.stabilised > largest_part_weight - found.weights.stabilised) {
    throw InputError("there are too many placements to count in 128 bits; `first` gives one without counting");
  }
  found.weights.weight += weights.weight;
  found.weights.stabilised += weights.stabilised;
  if (recording_->goal.boards > 0) keep_least_boards(node, found);
}

void Recorder::keep_least_boards(Node node, Found& found) const {
  const Rules& rules = recording_->tables.rules;
  const auto lead_of = [&](const u64* candidates) {
    std::array<u64, symmetry_count> lead{};
    for_each_bit(candidates, 0, rules.candidate_words(), [&](int candidate) {
      for (int symmetry = 0; symmetry < symmetry_count; ++symmetry)
        lead[symmetry] |= recording_->leads[candidate][symmetry];
    });
    return lead;
  };
  const auto taken = lead_of(node.taken);
  const auto alive = lead_of(node.alive);
  for (const Symmetry symmetry : recording_->tables.symmetries) {
    const auto index = static_cast<u8>(symmetry);
    if ((taken[index] | alive[index]) < found.last_lead) continue;
    if ((taken[index] | highest_bits(alive[index], pieces_left(rules, node))) < found.last_lead) continue;
    if (offer_images(node, symmetry, found)) return;
  }
}

// Goes through the images of the node's placements under one symmetry, least first, until they come after every kept
// board. A class whose least image comes sooner meets it under another symmetry. True if it got through them all.
bool Recorder::offer_images(Node node, Symmetry symmetry, Found& found) const {
  const Tables& tables = recording_->tables;
  const Size size = tables.problem.size;
  const size_t wanted = recording_->goal.boards;
  const Placement taken = image(tables.pieces_in(node.taken), symmetry, size);
  const Placement pool = image(tables.pieces_in(node.alive), symmetry, size);
  std::vector<int> chosen(pieces_left(tables.rules, node));
  std::ranges::iota(chosen, 0);
  do {
    Placement board = taken;
    for (const int index : chosen) board.push_back(pool[index]);
    std::ranges::sort(board);
    if (found.boards.size() == wanted && board >= *found.boards.rbegin()) return false;
    found.boards.insert(canonical(board, tables.group, size));
    if (found.boards.size() > wanted) found.boards.erase(std::prev(found.boards.end()));
    if (found.boards.size() < wanted) continue;
    found.last_lead = 0;
    for (const PlacedPiece placed : *found.boards.rbegin())
      found.last_lead |= recording_->leads[tables.candidate_of(placed)][0];
  } while (next_choice(chosen, static_cast<int>(pool.size())));
  return true;
}

Tally Recorder::take_tally() {
  Tally tally{bound_, {}};
  for (auto& [found_score, found] : by_score_) {
    if (found_score > bound_) break;
    tally.by_score[found_score] = {
        found.weights.weight, found.weights.stabilised, {found.boards.begin(), found.boards.end()}};
  }
  by_score_.clear();
  return tally;
}

}  // namespace queens::squares
