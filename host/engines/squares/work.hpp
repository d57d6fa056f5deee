// What the workers of one search share, and how to make each kind of worker.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "host/engines/squares/recorder.hpp"
#include "host/engines/squares/tree.hpp"
#include "host/search/search.hpp"

namespace queens::squares {

struct Work {
  Work(const DominateProblem& problem, const Goal& goal, const Division& division)
      : tables(std::make_unique<Tables>(problem)), tree(*tables, goal.bound, division), recording(*tables, goal) {}

  std::unique_ptr<const Tables> tables;
  Tree tree;
  Recording recording;
};

// Finds the branch that a part stands for. Adjacent parts share the effort.
class PartFinder {
 public:
  explicit PartFinder(const Work& work) : work_(work), explorer_(make_explorer(*work.tables, work.tree.rules())) {}

  // Valid until the next call.
  const Branch& find(Part part) {
    if (unit_ != part.unit) branches_ = work_.tree.parts_of(work_.tree.units()[part.unit], *explorer_);
    unit_ = part.unit;
    return branches_[part.index];
  }

  Explorer& explorer() { return *explorer_; }

 private:
  const Work& work_;
  std::unique_ptr<Explorer> explorer_;
  std::optional<std::uint64_t> unit_;
  std::vector<Branch> branches_;
};

// `widest` caps the nodes in one launch; tests lower it.
std::unique_ptr<Worker> make_gpu_worker(const Work& work, std::size_t widest = std::size_t{1} << 20);
std::unique_ptr<Worker> make_audit_worker(const Work& work);

}  // namespace queens::squares
