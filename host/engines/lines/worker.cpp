// Feeds parts to a frontier and delivers their tallies. Several parts are open at once, to keep every lane busy.
#include <algorithm>
#include <limits>
#include <map>

#include "common/lines/branch.hpp"
#include "host/engines/lines/finisher.hpp"
#include "host/engines/lines/workers.hpp"

namespace queens::lines {
namespace {

class Batch {
 public:
  Batch(const Task& task, Frontier& frontier, std::span<const Part> parts, Control& control, ProofWriter* proof)
      : task_(task),
        frontier_(frontier),
        parts_(parts),
        control_(control),
        proof_(proof),
        finisher_(task, control, proof) {}

  void run() {
    while (!control_.cancelled()) {
      // No score passes the number of squares, and the relaxation's totals must not overflow.
      const int bound = std::min({control_.bound(), best_, task_.board.square_count()});
      if (proof_ != nullptr) proof_->tighten(bound);
      if (const size_t wanted = frontier_.wanted_nodes(); wanted > 0) {
        if (frontier_.size() == 0 || ++steps_ % frontier_.steps_between_looks() == 0) deliver_finished();
        if (proof_ != nullptr) proof_->flush();
        if (next_ == parts_.size() && open_.empty()) return;
        open_parts(wanted, bound);
      }
      control_.count_work(frontier_.step(bound, leaves_));
      finish_leaves();
    }
  }

 private:
  void open_parts(size_t wanted, int bound) {
    constexpr size_t most_at_once = 4096;  // dead parts cost little, but they should not hold up the deliveries
    std::vector<Node> roots;
    for (size_t tried = 0; tried < most_at_once && roots.size() < wanted && next_ < parts_.size(); ++tried, ++next_) {
      open_[next_].bound = control_.bound();
      Node root = whole_search(task_.board);
      root.part = next_;
      for (const auto [line, occupied] : task_.units.decisions(parts_[next_])) root.decide(line, occupied);
      if (proof_ != nullptr) root.proof = proof_->open(parts_[next_]);
      if (settle(task_.board, root, bound)) {
        (is_leaf(task_.board, root) ? leaves_ : roots).push_back(root);
      } else if (proof_ != nullptr) {
        proof_->end(root.proof);
      }
    }
    frontier_.push(roots);
  }

  void tighten(Tally& tally) const { tally.tighten(std::min(control_.bound(), best_)); }

  void finish_leaves() {
    for (const Node& leaf : leaves_) {
      Tally& tally = open_.at(leaf.part);
      tighten(tally);
      finisher_.finish(leaf, tally);
      if (task_.goal.kind == Goal::Kind::best && !tally.by_score.empty() && tally.bound < best_) {
        best_ = tally.bound;
        witness_ = leaf.part;
      }
    }
    leaves_.clear();
  }

  void deliver_finished() {
    if (open_.empty()) return;
    const u32 first = open_.begin()->first;
    busy_.assign(next_ - first, false);
    for (const Node& node : frontier_.nodes()) busy_[node.part - first] = true;
    // A bound must not be recorded before the placement that it comes from.
    if (open_.contains(witness_)) {
      if (busy_[witness_ - first]) return;
      deliver(open_.find(witness_));
    }
    for (auto at = open_.begin(); at != open_.end();) at = busy_[at->first - first] ? std::next(at) : deliver(at);
  }

  std::map<u32, Tally>::iterator deliver(std::map<u32, Tally>::iterator at) {
    tighten(at->second);
    if (proof_ != nullptr) proof_->close(parts_[at->first]);
    control_.deliver(parts_[at->first], std::move(at->second));
    return open_.erase(at);
  }

  const Task& task_;
  Frontier& frontier_;
  std::span<const Part> parts_;
  Control& control_;
  ProofWriter* proof_;
  Finisher finisher_;
  u32 next_ = 0;
  u32 steps_ = 0;              // that were short of nodes
  std::map<u32, Tally> open_;  // by position in parts_
  std::vector<bool> busy_;
  std::vector<Node> leaves_;
  int best_ = std::numeric_limits<int>::max();  // the least score found here, when the best is the goal
  u32 witness_ = ~u32{0};                       // the part that has it
};

class LinesWorker final : public Worker {
 public:
  LinesWorker(const Task& task, std::unique_ptr<Frontier> frontier, std::unique_ptr<ProofWriter> proof,
              bool only_unproved)
      : task_(task), proof_(std::move(proof)), frontier_(std::move(frontier)), only_unproved_(only_unproved) {}

  void run(std::span<const Part> parts, Control& control) override {
    frontier_->clear();  // of what a cancelled run left
    if (proof_) proof_->clear();
    std::vector<Part> unproved;
    if (only_unproved_) {
      for (const Part part : parts)
        proof_->has_proof(part) ? control.deliver(part, {control.bound()}) : unproved.push_back(part);
      parts = unproved;
    }
    Batch(task_, *frontier_, parts, control, proof_.get()).run();
  }

 private:
  const Task& task_;
  std::unique_ptr<ProofWriter> proof_;
  std::unique_ptr<Frontier> frontier_;
  bool only_unproved_;
};

}  // namespace

std::unique_ptr<Worker> make_worker(const Task& task, std::unique_ptr<Frontier> frontier,
                                    std::unique_ptr<ProofWriter> proof, bool only_unproved) {
  return std::make_unique<LinesWorker>(task, std::move(frontier), std::move(proof), only_unproved);
}

}  // namespace queens::lines
