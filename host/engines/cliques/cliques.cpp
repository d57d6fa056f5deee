#include "host/engines/cliques/cliques.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "host/engines/cliques/counter.hpp"
#include "host/engines/cliques/rook_numbers.hpp"
#include "host/engines/cliques/series.hpp"
#include "host/engines/cliques/sweep.hpp"
#include "host/model/count_problem.hpp"
#include "host/model/pieces.hpp"
#include "host/reference/peaceful.hpp"
#include "host/search/part_worker.hpp"

namespace queens::cliques {
namespace {

// Pieces that move as queens, on a board that is mostly open, seldom leave the same squares twice.
bool remembering_pays(const CountProblem& problem) {
  return row_of(problem.piece).slides != (straight_steps | diagonal_steps) ||
         std::ssize(problem.where.wall) > problem.size.rows;
}

// A way to count a whole graph at once. Each would do nearly all its work again in every part.
enum class ShortCut { none, lines, series, sweep };

double mean_degree(const Graph& graph, int& vertices) {
  double degrees = 0;
  for (int vertex = 0; vertex < std::ssize(graph.clashes); ++vertex) {
    if (!holds(graph.start, vertex)) continue;
    ++vertices;
    for (int word = 0; word < graph.words; ++word)
      degrees += count_bits(graph.clashes[vertex][word] & graph.start[word]);
  }
  return degrees / std::max(vertices, 1);
}

// By rough counts of the work for each vertex. The series visits chains of pieces that clash, and the others visit each
// way for the earlier pieces to attack later squares.
ShortCut short_cut_for(const CountProblem& problem, const Graph& graph) {
  if (counts_by_lines(graph, graph.start)) return ShortCut::lines;
  if (!graph.all_weigh_one) return ShortCut::none;
  int vertices = 0;
  const double degree = mean_degree(graph, vertices);
  const PieceRow& moves = row_of(problem.piece);
  const bool leaps_far = (moves.leaps & knight_steps) != 0;
  const int front = std::min(problem.size.rows, problem.size.columns) * (problem.torus ? 2 : 1);
  const int reach = moves.slides != 0 ? vertices : leaps_far ? 2 * front : front;
  double chains = 1;
  double states = 1;
  double with_this_many = 1;
  for (int pieces = 1; pieces <= graph.to_place - 2; ++pieces) {
    chains *= 0.4 * degree;
    states += with_this_many *= std::max(0, reach + 1 - pieces) / static_cast<double>(pieces);
  }
  if (moves.slides == 0) states = std::min(states, std::pow(leaps_far ? 2.3 : 1.6, front + 1));
  if (graph.to_place <= most_by_series && graph.to_place * degree <= vertices && 5 * chains <= states)
    return ShortCut::series;
  // Where knights need nearly every clique, the counter's bound prunes far better than the sweep's.
  const bool is_tight = leaps_far && graph.room(graph.start, vertices).weight - graph.to_place <= 8;
  return moves.slides == 0 && states < (is_tight ? 1e5 : 1e8) ? ShortCut::sweep : ShortCut::none;
}

// Knuth's estimate, from random descents, if nothing were remembered.
double estimate_nodes(const Graph& graph, const Tuning& tuning) {
  std::minstd_rand random(1);
  double nodes = 0;
  for (int dive = 0; dive < tuning.dives; ++dive) {
    VertexSet set = graph.start;
    double breadth = 1;
    for (int weight = graph.to_place; weight > 1;) {
      const Graph::Room room = graph.room(set, weight);
      if (room.weight < weight) break;
      std::vector<int> members;
      for (int vertex = 64 * room.first->first_word; vertex < 64 * room.first->end_word; ++vertex) {
        if (((set[vertex / 64] & room.first->members[vertex / 64]) >> vertex % 64 & 1) != 0) members.push_back(vertex);
      }
      // Leaving a clique empty is as likely as its share of those that are to be.
      const int all = graph.room(set, max_side * max_side).weight;
      nodes += breadth;
      if (static_cast<int>(random() % all) >= weight) {
        breadth *= static_cast<double>(all) / (all - weight);
        for (const int vertex : members) erase(set, vertex);
        continue;
      }
      breadth = std::min(1e100, breadth * static_cast<double>(members.size()) * all / weight);
      const int vertex = members[random() % members.size()];
      graph.take(set, vertex, set);
      weight -= graph.weight(vertex);
    }
  }
  return nodes / tuning.dives;
}

u64 power(u64 base, int exponent) { return exponent == 0 ? 1 : base * power(base, exponent - 1); }

class CliquesSearch final : public Search {
 public:
  CliquesSearch(const CountProblem& problem, Symmetry symmetry, const Division& division)
      : problem_(problem),
        symmetry_(symmetry),
        division_(division),
        graph_(problem, symmetry),
        short_cut_(short_cut_for(problem, graph_)) {}

  Outline outline() const override {
    return {.label = search_label(problem_) + (symmetry_ == Symmetry::identity ? "" : ", kept by a symmetry"),
            .units = power(division_.radix, division_.unit_digits)};
  }
  std::uint32_t parts(std::uint64_t /*unit*/) const override { return power(division_.radix, division_.part_digits); }
  std::uint64_t cost(std::uint64_t /*unit*/) const override { return 1; }
  void prepare(std::uint64_t memory, int workers) override {
    // A search of one part has only one worker that does anything.
    if (division_.unit_digits + division_.part_digits == 0) workers = 1;
    memory_ = remembering_pays(problem_) ? memory / workers : 0;
  }

  std::unique_ptr<Worker> cpu_worker() override {
    return std::make_unique<PartWorker>(
        [this, counter = std::make_shared<Counter>(graph_, memory_)](Part part, const Control& control) {
          const Prefix prefix = prefix_of(part);
          const auto found = count_by_short_cut(prefix, control);
          return Tally::of(found ? *found : counter->count(prefix.left, prefix.to_place, control));
        });
  }
  std::unique_ptr<Worker> gpu_worker(const Gpu& /*gpu*/) override { return cpu_worker(); }

  std::unique_ptr<Worker> audit_worker() override {
    return std::make_unique<PartWorker>([this](Part part, const Control& control) {
      Prefix prefix = prefix_of(part);
      std::vector<Square> candidates;
      for (int vertex = 0; (vertex = graph_.lowest(prefix.left)) >= 0; erase(prefix.left, vertex)) {
        candidates.append_range(graph_.squares[vertex]);
      }
      Count total = 0;
      if (prefix.to_place < 0) return Tally();
      reference::for_each_peaceful(problem_, symmetry_, prefix.taken, candidates, &control,
                                   [&](const Placement&) { ++total; });
      return Tally::of(total);
    });
  }

 private:
  struct Prefix {
    VertexSet left;
    int to_place;  // negative if the part is empty
    std::vector<Square> taken;
  };

  std::optional<Count> count_by_short_cut(const Prefix& prefix, const Control& control) const {
    if (short_cut_ == ShortCut::lines) return count_by_lines(graph_, prefix.left, prefix.to_place);
    if (short_cut_ == ShortCut::series) return count_by_series(graph_, prefix.left, prefix.to_place, control);
    if (short_cut_ == ShortCut::none) return {};
    return count_by_sweep(graph_, problem_.size, prefix.left, prefix.to_place, memory_, control);
  }

  Prefix prefix_of(Part part) const {
    Prefix prefix{graph_.start, graph_.to_place, graph_.placed};
    u64 digits = part.unit + part.index * power(division_.radix, division_.unit_digits);
    for (int place = 0; place < division_.unit_digits + division_.part_digits && prefix.to_place > 0; ++place) {
      const u64 digit = digits % division_.radix;
      digits /= division_.radix;
      int vertex = graph_.lowest(prefix.left);
      for (u64 passed = 0; passed < digit && vertex >= 0; ++passed, vertex = graph_.lowest(prefix.left))
        erase(prefix.left, vertex);
      if (vertex < 0) return {{}, -1};
      if (digit + 1 == division_.radix) continue;
      graph_.take(prefix.left, vertex, prefix.left);
      prefix.to_place -= graph_.weight(vertex);
      prefix.taken.append_range(graph_.squares[vertex]);
    }
    // A solution that is complete before the digits end belongs to the part whose other digits are 0.
    if (digits != 0) prefix.to_place = -1;
    return prefix;
  }

  CountProblem problem_;
  Symmetry symmetry_;
  Division division_;
  Graph graph_;
  ShortCut short_cut_;
  std::uint64_t memory_ = 0;
};

struct Lister {
  const Graph& graph;
  const Piece piece;
  const std::function<bool(const Placement&)>& visit;
  const Poll& poll;
  std::vector<Square> taken = graph.placed;
  Placement solution;
  u32 steps = 0;

  // False once the list has ended.
  bool extend(VertexSet set, int weight) {
    if (weight <= 0) return weight < 0 || report();
    for (int vertex = 0; graph.room(set, weight).weight >= weight; erase(set, vertex)) {
      if (++steps % 4096 == 0) poll();
      vertex = graph.lowest(set);
      VertexSet left{};
      graph.take(set, vertex, left);
      taken.append_range(graph.squares[vertex]);
      if (!extend(left, weight - graph.weight(vertex))) return false;
      taken.resize(taken.size() - graph.weight(vertex));
    }
    return true;
  }

  bool report() {
    solution.clear();
    for (const Square square : taken) solution.push_back({square, piece});
    std::ranges::sort(solution);
    return visit(solution);
  }
};

}  // namespace

double guess_seconds(const CountProblem& problem, const Tuning& tuning) {
  return 5e-8 * estimate_nodes(Graph(problem, Symmetry::identity), tuning);
}

Division divide(const CountProblem& problem, Symmetry symmetry, const Tuning& tuning) {
  const Graph graph(problem, symmetry);
  // With a piece in most rows, the next is nearly always within a row's length.
  const int reach =
      2 * graph.to_place > problem.size.rows ? problem.size.columns : problem.size.rows * problem.size.columns;
  Division division{static_cast<u32>(reach + 1)};
  if (short_cut_for(problem, graph) != ShortCut::none) return division;
  const double radix = division.radix;
  // Workers share nothing that they remember, so more parts would only have them all count the same.
  double parts = estimate_nodes(graph, tuning) / tuning.nodes_per_part;
  if (remembering_pays(problem)) parts = std::min(parts, radix / 2);
  // About half of a digit's values lead anywhere.
  const auto digits_within = [&](double most) {
    int digits = 0;
    for (; parts > 1 && static_cast<double>(power(division.radix, digits + 1)) <= most; ++digits) parts /= radix / 2;
    return digits;
  };
  division.unit_digits = digits_within(tuning.most_units);
  division.part_digits = digits_within(tuning.most_parts);
  return division;
}

std::unique_ptr<Search> make_search(const CountProblem& problem, Symmetry symmetry, const Division& division) {
  return std::make_unique<CliquesSearch>(problem, symmetry, division);
}

int most_pieces(const CountProblem& problem) {
  const Graph graph(problem, Symmetry::identity);
  const int area = problem.size.rows * problem.size.columns;
  return std::min(area, static_cast<int>(graph.placed.size()) + graph.room(graph.start, area).weight);
}

void list(const CountProblem& problem, const std::function<bool(const Placement&)>& visit, const Poll& poll) {
  const Graph graph(problem, Symmetry::identity);
  Lister{graph, problem.piece, visit, poll}.extend(graph.start, graph.to_place);
}

}  // namespace queens::cliques
