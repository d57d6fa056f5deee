// Does a part term by term, so that only a few planes of counts exist at once and they stay in cache.
#include <algorithm>
#include <chrono>
#include <utility>

#include "host/engines/split/join.hpp"
#include "host/engines/split/reduce.hpp"
#include "host/engines/split/workers.hpp"

namespace queens::split {
namespace {

struct Buffers {
  JoinScratch scratch;
  std::vector<Plane> spare;
  TermBatch batch;
};

class CpuWorker final : public Worker {
 public:
  CpuWorker(ListCache& cache, std::optional<Counting> counting) : cache_(cache), lists_(cache), forced_(counting) {}

  void run(std::span<const Part> parts, Control& control) override {
    const ListCache::Permit permit = cache_.worker_permit();
    if (!buffers_) buffers_.emplace();
    for (const Part part : parts) {
      lists_.move_to(part.unit, control);
      const Count subtotal = lists_.rows().terms.empty() ? 0 : count(*lists_.columns(part.index), control);
      if (control.cancelled()) break;
      control.exclude_setup(lists_.take_setup_seconds());
      control.count_work(std::exchange(buffers_->scratch.probes_tested, 0));
      control.deliver(part, Tally::of(subtotal));
    }
    if (cache_.permits_are_scarce()) buffers_.reset();
  }

 private:
  Count count(const Columns& columns, const Control& control) {
    const std::vector<Term>& terms = lists_.rows().terms;
    std::map<int, Plane> partners;
    Count total = 0;
    for (auto term = terms.begin(); term != terms.end() && !control.cancelled(); ++term) {
      u32 needed_later = 0;
      for (const Term& later : std::span(term + 1, terms.end())) needed_later |= later.partners;

      // A partner that no later term needs is joined straight into the sum.
      Plane& sum = buffers_->batch.next(1);
      sum.clear(columns.plane_size[1]);
      for (u32 rest = term->partners; rest != 0; rest &= rest - 1) {
        const int shape = lowest_index(rest);
        const bool keep = (needed_later >> shape & 1) != 0;
        if (!partners.contains(shape)) {
          if (keep) partners[shape] = take_spare(columns.plane_size[1]);
          join(1, shape, columns, keep ? partners[shape] : sum, control);
          if (!keep) continue;
        }
        sum.add(partners[shape]);
        if (!keep) buffers_->spare.push_back(std::move(partners.extract(shape).mapped()));
      }
      if (sum.hits == 0) continue;
      buffers_->batch.next(0).clear(columns.plane_size[0]);
      join(0, term->shape, columns, buffers_->batch.next(0), control);
      if (buffers_->batch.push(*term)) total += buffers_->batch.multiply_out(columns);
    }
    return total + buffers_->batch.multiply_out(columns);
  }

  Plane take_spare(size_t size) {
    if (buffers_->spare.empty()) buffers_->spare.emplace_back();
    Plane plane = std::move(buffers_->spare.back());
    buffers_->spare.pop_back();
    plane.clear(size);
    return plane;
  }

  Counting counting(int colour) const {
    const Scheme& scheme = lists_.layer().scheme();
    // Markers need a spare piece number, which a wide code does not have.
    if (scheme.queens(colour) > 16) return Counting::by_hit;
    return forced_.value_or(best_counting(scheme.board(), scheme.queens(colour)));
  }

  void join(int colour, int shape, const Columns& columns, Plane& plane, const Control& control) {
    for (const Rectangle& rectangle : columns.rectangles[colour]) {
      if (rectangle.empty() || control.cancelled()) continue;
      const Join join(lists_.rows().shapes[colour][shape], rectangle);
      const auto tiles = lists_.request_tiles(join, counting(colour));
      if (tiles.wait_for(std::chrono::seconds(0)) != std::future_status::ready) plan_ahead(columns, control);
      const auto probes = lists_.probes(join, rectangle, counting(colour));
      plane.hits +=
          run_join({join, *tiles.get(), *probes, counting(colour), &plane.counts()[rectangle.offset], rectangle.pitch},
                   buffers_->scratch, control);
    }
  }

  // Another thread is planning the tiles that this one needs, so it plans the part's others meanwhile.
  void plan_ahead(const Columns& columns, const Control& control) {
    for (int colour = 0; colour < 2; ++colour) {
      for (const Shape& shape : lists_.rows().shapes[colour]) {
        for (const Rectangle& rectangle : columns.rectangles[colour]) {
          if (control.cancelled() || !lists_.keeps_tiles()) return;
          if (shape.possible && !rectangle.empty()) lists_.request_tiles(Join(shape, rectangle), counting(colour));
        }
      }
    }
  }

  ListCache& cache_;
  ListCache::User lists_;
  std::optional<Counting> forced_;
  std::optional<Buffers> buffers_;
};

}  // namespace

std::unique_ptr<Worker> make_cpu_worker(ListCache& cache, std::optional<Counting> counting) {
  return std::make_unique<CpuWorker>(cache, counting);
}

}  // namespace queens::split
