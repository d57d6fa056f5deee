// Finds a good placement quickly, whose score is then the bound that an exhaustive search starts from. It proves
// nothing. Its seed is fixed and its arithmetic whole, so shards on different machines reach the same recipe.
#pragma once

#include <optional>
#include <random>
#include <vector>

#include "host/engines/squares/division.hpp"
#include "host/engines/squares/explorer.hpp"

namespace queens::squares {

class LocalSearch {
 public:
  LocalSearch(const Tables& tables, const Tuning& tuning);

  // Carries on for this many moves, or until it has a score of `enough` or better.
  void run(int moves, int enough, const Poll& poll);

  double seconds_per_move() const;  // a fixed guess
  const std::optional<Placement>& best() const { return best_; }

 private:
  int draw(Node node, int odds);
  void move(int odds);

  const Tables& tables_;
  Tuning tuning_;
  std::unique_ptr<Explorer> explorer_;
  std::mt19937_64 random_{1};
  int moves_ = 0;
  std::vector<int> pieces_;   // the candidates taken, apart from placed ones
  std::optional<int> score_;  // absent while some piece has nowhere to go
  std::optional<Placement> best_;
  int best_score_;
  NodeWords words_;
  std::vector<u8> gains_;
  std::vector<std::pair<u64, int>> lots_;
};

}  // namespace queens::squares
