#include "host/reference/dominate_completer.hpp"

#include <algorithm>

#include "host/model/dominate_problem.hpp"
#include "host/model/pieces.hpp"
#include "host/reference/dominate.hpp"
#include "host/reference/position.hpp"

namespace queens::reference {

Completer::Squares Completer::left_safe(const Placement& placement, bool x_ray) const {
  AttackRules rules = problem_.attack;
  rules.x_ray = x_ray;
  Squares safe;
  for (const Square square : safe_squares(problem_.size, placement, rules, problem_.where))
    safe.set(square.row * max_side + square.column);
  return safe;
}

// All that the piece covers alone. With `most` it must be what the piece is sure to cover, so among unlike pieces that
// can block each other a sliding one is given nothing but its neighbours.
const Completer::Squares& Completer::covers(PlacedPiece placed) {
  const auto [entry, is_new] = covers_.try_emplace(placed);
  if (!is_new) return entry->second;
  entry->second = ~left_safe({placed}, true);
  const bool unlike = std::ranges::count(problem_.pieces, placed.piece) != std::ssize(problem_.pieces);
  if (problem_.most && unlike && !problem_.attack.x_ray && row_of(placed.piece).slides != 0) {
    entry->second &= ~left_safe({{placed.square, Piece::king}}, true);
  }
  return entry->second;
}

bool Completer::run(Placement taken, const Placement& candidates, const Control& control, const Visit& visit) {
  taken_ = std::move(taken);
  bound_ = control.bound();
  control_ = &control;
  visit_ = &visit;
  left_.clear();
  for (const Piece piece : problem_.pieces) ++left_[piece];
  Squares open = left_safe({}, true);
  for (const PlacedPiece placed : taken_) {
    --left_[placed.piece];
    open &= ~covers(placed);
  }
  std::vector<Candidate> all;
  all.reserve(candidates.size());
  for (const PlacedPiece placed : candidates) all.push_back({placed, &covers(placed)});
  extend(open, all);
  return !control.cancelled();
}

// Whether the candidates from `first` on have enough of each piece, with gains that add up to `needed`.
bool Completer::could_cover(const std::vector<Candidate>& by_gain, size_t first, int needed) const {
  for (auto [piece, wanted] : left_) {
    for (size_t at = first; wanted > 0; ++at) {
      if (at == by_gain.size()) return false;
      if (by_gain[at].placed.piece != piece) continue;
      needed -= by_gain[at].gain;
      --wanted;
    }
  }
  return needed <= 0;
}

void Completer::extend(const Squares& open, std::vector<Candidate> candidates) {
  const int spare = bound_ - score_or_safe(problem_, static_cast<int>(open.count()));
  if (control_->cancelled() || breaks_a_rule(problem_, taken_)) return;
  if (taken_.size() == problem_.pieces.size()) {
    if (spare >= 0) (*visit_)(taken_);
    return;
  }
  Squares out_of_reach = open;
  for (Candidate& candidate : candidates) candidate.gain = static_cast<int>((*candidate.covers & open).count());
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return left_[candidate.placed.piece] == 0 || (problem_.most && candidate.gain > spare) ||
           std::ranges::count(taken_, candidate.placed.square, &PlacedPiece::square) != 0;
  });
  for (const Candidate& candidate : candidates) out_of_reach &= ~*candidate.covers;
  if (!problem_.most && static_cast<int>(out_of_reach.count()) > bound_) return;
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::gain);
  for (size_t next = 0; could_cover(candidates, next, problem_.most ? 0 : -spare); ++next) {
    const Candidate& chosen = candidates[next];
    taken_.push_back(chosen.placed);
    --left_[chosen.placed.piece];
    extend(open & ~*chosen.covers, {candidates.begin() + next + 1, candidates.end()});
    ++left_[chosen.placed.piece];
    taken_.pop_back();
  }
}

}  // namespace queens::reference
