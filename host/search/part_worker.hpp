// A worker that does one part at a time.
#pragma once

#include <functional>
#include <utility>

#include "host/search/search.hpp"

namespace queens {

class PartWorker final : public Worker {
 public:
  // May return anything once the control is cancelled.
  using TallyPart = std::function<Tally(Part, const Control&)>;

  explicit PartWorker(TallyPart tally_part) : tally_part_(std::move(tally_part)) {}

  void run(std::span<const Part> parts, Control& control) override {
    for (const Part part : parts) {
      Tally tally = tally_part_(part, control);
      if (control.cancelled()) return;
      control.deliver(part, std::move(tally));
    }
  }

 private:
  TallyPart tally_part_;
};

}  // namespace queens
