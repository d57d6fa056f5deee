// Follows the steps of a proof tree, and pieces together the cubes that trees prove.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "rules.hpp"

namespace checker {

struct Rejected : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool holds, const char* complaint) {
  if (!holds) throw Rejected(complaint);
}

// Seven bits to a byte, lowest first. A number is below 2^28, so no sum in the checker comes near 2^63.
template <class NextByte>
int read_number(NextByte next_byte) {
  for (int value = 0, shift = 0; shift < 28; shift += 7) {
    const int byte = next_byte();
    require(byte >= 0, "it is cut short");
    value |= (byte & 127) << shift;
    if (byte < 128) return value;
  }
  throw Rejected("a number is too long");
}

struct Reader {
  std::string_view bytes;
  std::size_t at = 0;

  bool done() const { return at == bytes.size(); }
  int number(int most = 1 << 28) {
    const int value = read_number([&] { return done() ? -1 : static_cast<unsigned char>(bytes[at++]); });
    require(value <= most, "a number is out of range");
    return value;
  }
  // Each entry is 16 * value + gap, where gap places are skipped before it. 0 ends the list.
  template <class Use>
  void list(int places, Use use) {
    for (int place = 0, entry = number(); entry != 0; ++place, entry = number()) {
      place += entry % 16;
      require(place < places, "a list runs past its end");
      if (entry >= 16) use(place, entry / 16);
    }
  }
  std::vector<int> squares(const Board& board) {
    std::vector<int> listed;
    list(board.area(), [&](int square, int /*value*/) { listed.push_back(square); });
    return listed;
  }
};

struct Counts {
  Int placements = 0;
  Int stabilisers = 0;  // their sizes, summed over the placements
};

// The placements of a cube whose rows and columns are least, each counted as often as those have images.
struct Tally {
  int bound = 0;  // it is silent about higher scores
  std::map<int, Counts> by_safe;

  void add(const Tally& other) {
    for (const auto& [safe, counts] : other.by_safe) {
      by_safe[safe].placements += counts.placements;
      by_safe[safe].stabilisers += counts.stabilisers;
    }
    bound = std::min(bound, other.bound);
    by_safe.erase(by_safe.upper_bound(bound), by_safe.end());
  }
};

// The choices that lead from the root: twice a branching step, plus 1 for its second child.
using Cube = std::u16string;

// Cubes with known tallies, none inside another. The proof is whole when the root's is among them.
struct Ledger {
  std::map<Cube, Tally> cubes;

  // Returns the change in its size, roughly in bytes.
  Int add(Cube cube, Tally tally) {
    const auto size = [](const auto& entry) {
      return Int(128 + 2 * entry.first.size() + 64 * entry.second.by_safe.size());
    };
    auto next = cubes.upper_bound(cube);
    if (next != cubes.begin() && cube.starts_with(std::prev(next)->first)) return 0;
    for (Int change = 0;; cube.pop_back()) {
      for (next = cubes.lower_bound(cube); next != cubes.end() && next->first.starts_with(cube);
           next = cubes.erase(next))
        change -= size(*next);
      Cube twin = cube;
      if (!twin.empty()) twin.back() ^= 1;
      const auto found = cubes.find(twin);
      if (found == cubes.end()) return change + size(*cubes.emplace(std::move(cube), std::move(tally)).first);
      tally.add(found->second);
    }
  }
};

class Proof {
 public:
  Proof(const Board& board, int queens, int bound) : rules_(board, bound), board_(board), root_(rules_.root(queens)) {
    for (int d = 0; d < 4; ++d) first_[d + 1] = first_[d] + board.lines(d);
  }

  // What the rules alone say of the root, if they decide it.
  std::optional<Tally> without_steps() {
    Node node = root_;
    return decide(node);
  }

  // Reads one tree, and reports each largest cube that it proves with no gap.
  void read_tree(Reader& reader, const std::function<void(const Cube&, const Tally&)>& report) {
    constexpr std::size_t deepest = 8192;
    for (Node node = root_;;) {
      const int step = reader.number(4 + 2 * 64 * 64);
      if (step == 2) {
        apply_prices(node, reader);
      } else if (step > 2) {
        require(forks_.size() < deepest, "a tree is too deep");
        forks_.push_back({node, {}});
        cube_.push_back(static_cast<char16_t>(2 * step));
        descend(node);
      } else {
        std::optional<Tally> tally = step == 0 ? decide(node) : std::nullopt;
        require(tally || step == 1, "a branch ends where the rules do not decide it");
        for (; !cube_.empty() && cube_.back() % 2 == 1; cube_.pop_back(), forks_.pop_back()) join(tally, report);
        if (cube_.empty()) return tally ? report(cube_, *tally) : void();
        forks_.back().first = std::move(tally);
        node = forks_.back().node;
        ++cube_.back();
        descend(node);
      }
    }
  }

 private:
  struct Fork {
    Node node;
    std::optional<Tally> first;  // of its first child, unless that has a gap
  };

  int direction_of(int line) const { return line < first_[2] ? (line < first_[1] ? 0 : 1) : line < first_[3] ? 2 : 3; }

  // Makes the last choice of the cube.
  void descend(Node& node) {
    const int step = cube_.back() / 2, index = (step - 3) / 2;
    const bool second = cube_.back() % 2 == 1;
    require(index < (step % 2 == 0 ? board_.area() : first_[4]), "a step names no line or square");
    if (step % 2 == 0) return second ? rules_.close(node, index) : rules_.place(node, index);
    const int d = direction_of(index);
    (second ? node.needed : node.empty)[d] |= Set{1} << (index - first_[d]);
  }

  // Turns the tally of a second child into its parent's. If one child has a gap, the other is reported alone.
  void join(std::optional<Tally>& tally, const std::function<void(const Cube&, const Tally&)>& report) {
    const std::optional<Tally>& first = forks_.back().first;
    if (tally && first) return tally->add(*first);
    if (tally) report(cube_, *tally);
    --cube_.back();
    if (first) report(cube_, *first);
    tally.reset();
  }

  std::optional<Tally> decide(Node& node) {
    Tally tally{rules_.bound, {}};
    rules_.settle(node);
    const int ties = node.dead ? 0 : rules_.ties(node);
    if (ties == 0) return tally;
    if (node.left > 0) return rules_.too_few(node) || rules_.breaks_moments(node) ? std::optional(tally) : std::nullopt;
    Int stabiliser = 1;
    if (ties > 1) {
      std::vector<int> queens(rules_.queens.data(), rules_.queens.data() + node.placed);
      std::sort(queens.begin(), queens.end());
      stabiliser =
          std::count_if(rules_.group.begin(), rules_.group.end(), [&](int s) { return board_.keeps(s, queens); });
    }
    const Int images = std::ssize(rules_.group) / ties;
    tally.by_safe[node.safe] = {images, images * stabiliser};
    return tally;
  }

  // Every placement leaves at least (W + B - kG) / unit safe squares. That refutes the node, or else empties each line
  // on which a queen would gain too little.
  void apply_prices(Node& node, Reader& reader) {
    rules_.settle(node);
    const Int unit = reader.number();
    Int earned = 0;  // W + B
    std::fill_n(price_.begin(), first_[4], 0);
    const auto lines_of = [&](int r, int c) {
      return std::array{r, first_[1] + c, first_[2] + c - r + board_.rows - 1, first_[3] + c + r};
    };
    int row = 0;
    Row allowed = rules_.off(node.taken, 0);
    reader.list(board_.area(), [&](int square, Int weight) {
      while (square >= (row + 1) * board_.columns) allowed = rules_.off(node.taken, ++row);
      const int column = square - row * board_.columns;
      require(weight <= unit && (allowed >> column & 1) != 0, "a weight is not allowed");
      earned += weight;
      for (const int line : lines_of(row, column)) price_[line] += weight;
    });
    reader.list(first_[4], [&](int line, Int code) {
      const int d = direction_of(line);
      const Int bonus = code % 2 == 0 ? code / 2 : -(code + 1) / 2;
      require(node.dead || (bonus > 0 ? has(node.waiting(d), line - first_[d]) : board_.independent),
              "a bonus is not allowed");
      earned += bonus;
      price_[line] += bonus;
    });
    if (node.dead) return;

    constexpr Int vast = Int{1} << 50;
    // A queen who must be attacked shares a line, and so its price, unless she is safe herself.
    const Int most_shared = !board_.total || board_.independent ? 0 : rules_.bound > 0 ? unit : vast;
    Int top = 0;  // G
    std::fill_n(best_.begin(), first_[4], -vast);
    for (int r = 0; r < board_.rows; ++r) {
      for (Row rest = node.open[r]; rest != 0; rest &= rest - 1) {
        const auto on = lines_of(r, std::countr_zero(rest));
        const Int a = price_[on[0]], b = price_[on[1]], c = price_[on[2]], d = price_[on[3]];
        const Int gain = a + b + c + d - (most_shared > 0 ? std::min(std::min({a, b, c, d}) / 2, most_shared) : 0);
        for (const int line : on) best_[line] = std::max(best_[line], gain);
      }
      top = std::max(top, best_[r]);
    }
    const Int slack = rules_.bound * unit + node.left * top - earned;
    node.dead = slack < 0;
    for (int d = 0; d < 4 && !node.dead; ++d) {
      for (Set rest = rules_.all[d] & ~node.empty[d] & ~node.taken[d]; rest != 0; rest &= rest - 1) {
        if (top - best_[first_[d] + lowest(rest)] > slack) node.empty[d] |= rest & ~(rest - 1);
      }
    }
  }

  Rules rules_;
  const Board& board_;
  const Node root_;
  std::array<int, 5> first_{};  // the number of each direction's first line, and of all lines
  std::vector<Fork> forks_;
  Cube cube_;
  std::array<Int, 382> price_{}, best_{};
};

}  // namespace checker
