// Recomputes parts without the engine's tables, bounds or weights. From the engine it takes only what a part is: some
// pieces, a list of candidates for the rest, and the piece that stands for its orbit.
#include <algorithm>
#include <set>

#include "host/engines/squares/work.hpp"
#include "host/model/dominate_problem.hpp"
#include "host/model/where.hpp"
#include "host/reference/dominate.hpp"
#include "host/reference/dominate_completer.hpp"

namespace queens::squares {
namespace {

class AuditWorker final : public Worker {
 public:
  explicit AuditWorker(const Work& work) : work_(work), finder_(work), completer_(work.tables->problem) {}

  void run(std::span<const Part> parts, Control& control) override {
    const Tables& tables = *work_.tables;
    const Size size = tables.problem.size;
    const SymmetryGroup group = symmetries_of(tables.problem);
    for (const Part part : parts) {
      Branch branch = finder_.find(part);
      const Node node(tables.rules, branch.node.data());
      std::set<PlacedPiece> orbit;
      if (const Anchor& anchor = work_.tree.anchor(branch); !anchor.empty()) {
        const Placement first{tables.piece_of(anchor.front())};
        for (const Symmetry symmetry : members(group)) orbit.insert(image(first, symmetry, size).front());
      }
      reference::PlacementTally tally(tables.problem, work_.recording.goal, control.bound());
      const auto add = [&](const Placement& placement) {
        const auto in_orbit =
            std::ranges::count_if(placement, [&](PlacedPiece piece) { return orbit.contains(piece); });
        tally.add(placement, orbit.empty() ? weight_denominator : weight_denominator * orbit.size() / in_orbit);
      };
      if (!completer_.run(tables.pieces_in(node.taken), tables.pieces_in(node.alive), control, add)) return;
      control.deliver(part, tally.take());
    }
  }

 private:
  const Work& work_;
  PartFinder finder_;
  reference::Completer completer_;
};

}  // namespace

std::unique_ptr<Worker> make_audit_worker(const Work& work) { return std::make_unique<AuditWorker>(work); }

}  // namespace queens::squares
