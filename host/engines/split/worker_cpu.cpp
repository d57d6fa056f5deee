// Does a batch join by join, and multiplies planes out as soon as it can, so that only a few exist at once.
#include <algorithm>
#include <numeric>
#include <random>
#include <set>
#include <utility>

#include "host/engines/split/join.hpp"
#include "host/engines/split/reduce.hpp"
#include "host/engines/split/workers.hpp"
#include "host/search/stopwatch.hpp"

namespace queens::split {
namespace {

bool fits_planes(const Scheme& scheme, int colour) {
  return scheme.quarter_queens(colour, 1 - colour) <= 2 * most_plane_pieces;
}

constexpr size_t most_company = 8;

struct Buffers {
  JoinScratch scratch;
  PlanePool planes;
  Multiplier multiplier;
};

// One piece of a batch's part.
class PieceCounter {
 public:
  PieceCounter(ListStore::Visit& visit, const Batch& batch, u32 piece, std::array<Counting, 2> countings,
               Buffers& buffers, Control& control)
      : visit_(visit),
        batch_(batch),
        columns_(visit.columns(piece)),
        countings_(countings),
        buffers_(buffers),
        control_(control),
        planes_(batch.uses.size()),
        uses_left_(batch.uses),
        done_(batch.joins.size()) {}

  void add_to(std::span<Count> subtotals) {
    size_t product = 0;
    for (const Batch::Join& join : batch_.joins) {
      for (const Rectangle& rectangle : columns_->rectangles[join.colour]) {
        if (!rectangle.empty()) fill(join, rectangle);
      }
      for (; product < join.products; ++product) multiply(batch_.products[product], subtotals);
    }
    buffers_.multiplier.flush(*columns_);
  }

  // What add_to would take, from a few of its joins and products. Planning is left out where the tiles are kept.
  double sample_seconds(std::mt19937_64& random) {
    return sample_joins(0, random) + sample_joins(1, random) + sample_products();
  }

 private:
  using Company = ShortList<const Batch::Join*, most_company>;

  void fill(const Batch::Join& join, const Rectangle& rectangle) {
    if (is_done(join, rectangle)) return;
    const Tiles& tiles = held_tiles(join, rectangle);
    if (tiles.heads().empty()) return;
    const Company joins = with_company(join, rectangle);
    for (const Batch::Join* const each : joins) is_done(*each, rectangle) = true;
    for (u32 first = 0; first < rectangle.probing.groups; first += groups_at_a_time(countings_[join.colour]))
      run_join(tiles, probings(joins, rectangle, first), buffers_.scratch, control_);
  }

  bool& is_done(const Batch::Join& join, const Rectangle& rectangle) {
    return done_[&join - batch_.joins.data()][&rectangle - columns_->rectangles[join.colour].data()];
  }

  // The join, and as many later ones on its stack as fill blocks of groups best.
  Company with_company(const Batch::Join& join, const Rectangle& rectangle) const {
    Company joins(1, &join);
    if (countings_[join.colour] == Counting::by_hit) return joins;
    const auto blocks_each = [&](size_t count) {
      return static_cast<double>(divide_up<size_t>(count * rectangle.probing.groups, block_groups)) /
             static_cast<double>(count);
    };
    size_t best = 1;
    for (const Batch::Join& later : std::span(batch_.joins).subspan(&join - batch_.joins.data() + 1)) {
      if (joins.size() == most_company ||
          (joins.size() + 1) * rectangle.probing.groups > groups_at_a_time(Counting::by_planes))
        break;
      if (later.colour != join.colour || later.tiled != join.tiled) continue;
      joins.push_back(&later);
      if (blocks_each(joins.size()) < 0.95 * blocks_each(best)) best = joins.size();
    }
    return Company({joins.begin(), best});
  }

  // For the probing groups from `first` on, as many as a join takes at a time.
  std::vector<Probing> probings(const Company& joins, const Rectangle& rectangle, u32 first) {
    const int colour = joins[0]->colour;
    const u32 groups = std::min(groups_at_a_time(countings_[colour]), rectangle.probing.groups - first);
    // The lists that the store had no room for are still held from the last call.
    auto& held = probes_[{&rectangle, first}];
    std::erase_if(
        held, [&](const auto& entry) { return std::ranges::count(joins, entry.first, &Batch::Join::probing) == 0; });
    std::vector<Probing> all;
    all.reserve(joins.size());
    for (const Batch::Join* const join : joins) {
      auto& probes = held[join->probing];
      if (!probes) probes = visit_.probes(*join, rectangle, first, countings_[colour]);
      all.push_back({probes.get(), groups, rectangle.shifted(join->shift), {}, rectangle.pitch});
      for (const int plane : join->planes) {
        if (plane >= 0 && !planes_[plane]) planes_[plane] = buffers_.planes.zeros(columns_->plane_size[colour]);
        all.back().counts.push_back(plane < 0 ? nullptr : planes_[plane].get() + rectangle.offset + first);
      }
    }
    return all;
  }

  // Planning takes far longer than a join, so this draws one stack, by the cells that it fills, and a few of its joins.
  double sample_joins(int colour, std::mt19937_64& random) {
    struct Task {
      const Batch::Join* join;
      const Rectangle* rectangle;
      u32 first;
    };
    std::vector<Task> tasks;
    std::vector<double> cells;
    std::set<std::pair<LineSet, LineSet>> listings;  // probes are listed again for each stack, if stacks go one by one
    double joins = 0;
    const u32 step = groups_at_a_time(countings_[colour]);
    for (const Batch::Join& join : batch_.joins) {
      if (join.colour != colour) continue;
      listings.emplace(join.probing, visit_.order() == JoinOrder::by_stack ? join.tiled[0] : 0);
      ++joins;
      for (const Rectangle& rectangle : columns_->rectangles[colour]) {
        for (u32 first = 0; first < rectangle.probing.groups && !rectangle.empty(); first += step) {
          tasks.push_back({&join, &rectangle, first});
          cells.push_back(static_cast<double>(join.tiled.size()) * rectangle.tiled.groups *
                          std::min(step, rectangle.probing.groups - first));
        }
      }
    }
    if (tasks.empty()) return 0;
    const double all_cells = std::ranges::fold_left(cells, 0.0, std::plus());
    const auto draw = [&] { return std::discrete_distribution<size_t>(cells.begin(), cells.end())(random); };
    const Task drawn = tasks[draw()];
    for (size_t at = 0; at < tasks.size(); ++at) {
      if (tasks[at].rectangle != drawn.rectangle || tasks[at].join->tiled != drawn.join->tiled) cells[at] = 0;
    }
    const double planning = seconds_of([&] { held_tiles(*drawn.join, *drawn.rectangle); });
    const double listed = visit_.plan().probes_last ? 0 : static_cast<double>(listings.size()) / joins;

    const int rounds = planning > 1 ? 5 : 3;
    double seconds_a_cell = visit_.replanned() * planning / std::ranges::fold_left(cells, 0.0, std::plus());
    for (int round = 0; round < rounds; ++round) {
      const size_t at = draw();
      const Task task = tasks[at];
      const Company company = with_company(*task.join, *task.rectangle);
      std::shared_ptr<const Probes> probes;
      const double listing = static_cast<double>(company.size()) * seconds_of([&] {
                               probes = visit_.probes(*task.join, *task.rectangle, task.first, countings_[colour]);
                             });
      const std::vector<Probing> lists = probings(company, *task.rectangle, task.first);
      const Tiles& tiles = held_tiles(*task.join, *task.rectangle);
      const double joining = seconds_of([&] { run_join(tiles, lists, buffers_.scratch, control_); });
      seconds_a_cell += (listed * listing + joining) / cells[at] / static_cast<double>(company.size()) / rounds;
      std::ranges::fill(planes_, nullptr);
    }
    tiles_.clear();
    return seconds_a_cell * all_cells;
  }

  double sample_products() {
    Count ignored = 0;
    const auto multiply_some = [&] {
      for (size_t product = 0; product < Multiplier::capacity; ++product) {
        const std::array partners{buffers_.planes.zeros(columns_->plane_size[1]),
                                  buffers_.planes.zeros(columns_->plane_size[1])};
        buffers_.multiplier.add(buffers_.planes.zeros(columns_->plane_size[0]), partners, {}, ignored, *columns_);
      }
    };
    multiply_some();  // the first time touches fresh memory
    return seconds_of(multiply_some) * static_cast<double>(batch_.products.size()) / Multiplier::capacity;
  }

  void multiply(const Batch::Product& product, std::span<Count> subtotals) {
    throw_if_cancelled(control_);
    const auto use = [&](int plane) { return --uses_left_[plane] == 0 ? std::move(planes_[plane]) : planes_[plane]; };
    const Plane own = use(product.plane);
    std::array<Plane, 2 * max_quarter_queens> partners;
    size_t count = 0;
    for (const int partner : product.partners) {
      partners[count] = use(partner);
      if (partners[count]) ++count;
    }
    if (!own || count == 0) return;
    buffers_.multiplier.add(own, std::span(partners).first(count), product.weights, subtotals[product.part], *columns_);
  }

  // The store may have had no room for the tiles, so they are held for as long as the order of joins needs them.
  const Tiles& held_tiles(const Batch::Join& join, const Rectangle& rectangle) {
    if (visit_.order() == JoinOrder::by_stack)
      std::erase_if(tiles_, [&](const auto& entry) { return entry.first.second != join.tiled; });
    auto& tiles = tiles_[{&rectangle, join.tiled}];
    if (!tiles) tiles = visit_.tiles(join, rectangle, countings_[join.colour], [&] { plan_ahead(); });
    return *tiles;
  }

  // Another thread is planning the tiles that this one needs, so it plans the batch's others meanwhile.
  void plan_ahead() {
    for (const Batch::Join& join : batch_.joins) {
      for (const Rectangle& rectangle : columns_->rectangles[join.colour]) {
        if (!rectangle.empty()) visit_.plan_ahead(join, rectangle, countings_[join.colour]);
      }
    }
  }

  ListStore::Visit& visit_;
  const Batch& batch_;
  const std::shared_ptr<const Columns> columns_;
  const std::array<Counting, 2> countings_;
  Buffers& buffers_;
  Control& control_;
  std::vector<Plane> planes_;
  std::vector<int> uses_left_;
  std::map<std::pair<const Rectangle*, StackRows>, std::shared_ptr<const Tiles>> tiles_;
  std::map<std::pair<const Rectangle*, u32>, std::map<LineSet, std::shared_ptr<const Probes>>> probes_;
  std::vector<std::array<bool, 2>> done_;  // by join and rectangle
};

class CpuWorker final : public Worker {
 public:
  CpuWorker(ListStore& store, std::optional<Counting> counting) : store_(store), forced_(counting) {}

  void run(std::span<const Part> parts, Control& control) override {
    try {
      for (const std::vector<Part>& together : gather(store_.numbering(), parts)) count(together, control);
    } catch (const Cancelled&) {
      buffers_.reset();  // products may be waiting
    }
  }

 private:
  void count(std::span<const Part> parts, Control& control) {
    throw_if_cancelled(control);
    ListStore::Visit visit(store_, hold_, parts, control);
    // Each layer has its own share of the memory.
    if (std::exchange(layer_, &visit.layer()) != &visit.layer() || !buffers_) buffers_.emplace();
    const Batch batch = visit.batch();
    const std::array countings{counting(layer_->scheme(), 0), counting(layer_->scheme(), 1)};
    std::vector<Count> subtotals(parts.size());
    const u32 pieces = batch.joins.empty() ? 0 : visit.plan().pieces;
    const auto counter = [&](u32 piece) { return PieceCounter(visit, batch, piece, countings, *buffers_, control); };
    if (control.only_timing() && pieces > 0 && visit.worth_sampling()) {
      std::mt19937_64 random(parts[0].unit << 20 ^ parts[0].index);
      double seconds = 0;
      control.exclude_setup(seconds_of([&] { seconds = counter(random() % pieces).sample_seconds(random); }));
      control.add_skipped(pieces * seconds);
    } else {
      for (u32 piece = 0; piece < pieces; ++piece) counter(piece).add_to(subtotals);
      control.exclude_setup(visit.setup_seconds());
    }
    control.count_work(std::exchange(buffers_->scratch.probes_tested, 0));
    for (size_t at = 0; at < parts.size(); ++at) control.deliver(parts[at], Tally::of(subtotals[at]));
    if (visit.memory_is_scarce()) buffers_.reset();
  }

  Counting counting(const Scheme& scheme, int colour) const {
    return forced_ && fits_planes(scheme, colour) ? *forced_ : usual_counting(scheme, colour);
  }

  ListStore& store_;
  ListStore::Hold hold_;
  std::optional<Counting> forced_;
  const Layer* layer_ = nullptr;
  std::optional<Buffers> buffers_;
};

}  // namespace

// The larger a colour's share of the queens, the rarer its hits.
Counting usual_counting(const Scheme& scheme, int colour) {
  constexpr int hit_percent = 63;
  const bool hits_are_common = 100 * scheme.queens(colour) < hit_percent * scheme.board();
  return hits_are_common && fits_planes(scheme, colour) ? Counting::by_planes : Counting::by_hit;
}

std::unique_ptr<Worker> make_cpu_worker(ListStore& store, std::optional<Counting> counting) {
  return std::make_unique<CpuWorker>(store, counting);
}

}  // namespace queens::split
