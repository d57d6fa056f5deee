#include "host/engines/squares/local_search.hpp"

#include <algorithm>

#include "common/squares/moves.hpp"

namespace queens::squares {

LocalSearch::LocalSearch(const Tables& tables, const Tuning& tuning)
    : tables_(tables),
      tuning_(tuning),
      explorer_(make_explorer(tables, tables.rules)),
      best_score_(tables.rules.area + 1) {}

double LocalSearch::seconds_per_move() const {
  const auto pieces = static_cast<int>(tables_.problem.pieces.size());
  return 1e-9 * (tuning_.move_cost + tuning_.move_square_cost * tables_.rules.area +
                 tuning_.move_word_cost * pieces * tables_.rules.node_words());
}

// An alive candidate, at random. Each is `odds` times as likely as one that is a square worse.
int LocalSearch::draw(Node node, int odds) {
  const Rules& rules = tables_.rules;
  explorer_->rate(words_, gains_);
  const auto merit = [&](int candidate) { return rules.most ? max_gain - gains_[candidate] : gains_[candidate]; };
  int best = 0;
  for_each_bit(node.alive, 0, rules.candidate_words(), [&](int candidate) { best = std::max(best, merit(candidate)); });
  std::array<u64, 7> chances{};
  chances.back() = 1;
  for (int worse = std::ssize(chances) - 2; worse >= 0; --worse) chances[worse] = chances[worse + 1] * odds;
  lots_.clear();
  u64 total = 0;
  for_each_bit(node.alive, 0, rules.candidate_words(), [&](int candidate) {
    if (best - merit(candidate) < std::ssize(chances))
      lots_.emplace_back(total += chances[best - merit(candidate)], candidate);
  });
  return std::ranges::upper_bound(lots_, random_() % total, {}, &std::pair<u64, int>::first)->second;
}

// Lifts one piece, and puts down all that are missing.
void LocalSearch::move(int odds) {
  const Rules& rules = tables_.rules;
  const std::vector<int> before = pieces_;
  int lifted = -1;
  // A rule may leave a piece nowhere to go until two others have moved.
  for (int lifts = score_ ? 1 : 2; lifts > 0 && !pieces_.empty(); --lifts) {
    std::swap(pieces_[random_() % pieces_.size()], pieces_.back());
    lifted = pieces_.back();
    pieces_.pop_back();
  }
  words_ = tables_.start;
  const Node node(rules, words_.data());
  for (const int candidate : pieces_) take(rules, node, candidate, node);
  if (rules.blocking) settle(rules, node);
  if (lifted >= 0 && count_set(node.alive, rules.candidate_words()) > 1) clear_bit(node.alive, lifted);
  while (count_set(node.alive, rules.candidate_words()) > 0) {
    pieces_.push_back(draw(node, odds));
    take(rules, node, pieces_.back(), node);
  }
  if (pieces_left(rules, node) > 0) {
    score_.reset();
    return;
  }
  if (rules.blocking) settle(rules, node);
  const int now = score(rules, node);
  for (int worse = score_ ? now - *score_ : 0; worse > 0; --worse) {
    if (random_() % odds == 0) continue;
    pieces_ = before;
    return;
  }
  score_ = now;
  if (now >= best_score_ || (rules.connected && !tables_.is_connected(node.taken))) return;
  best_score_ = now;
  best_ = tables_.pieces_in(node.taken);
}

void LocalSearch::run(int moves, int enough, const Poll& poll) {
  if (tables_.start.empty()) return;
  for (const int last = moves_ + moves; moves_ < last && best_score_ > enough; ++moves_) {
    // It cools again and again, since no one temperature suits every problem.
    const int stage =
        moves_ / (tuning_.moves_per_piece * (std::ssize(tables_.problem.pieces) + 1)) % tuning_.cooling_stages;
    if (moves_ % 16 == 0) poll();
    move(2 + stage);
  }
}

}  // namespace queens::squares
