// Runs a check once on each Highway target that this machine supports.
#pragma once

#include <hwy/targets.h>

#include "tests/support/catch.hpp"

namespace queens::test {

template <class Check>
void on_each_simd_target(Check check) {
  struct Restore {
    ~Restore() { choose(0); }
    static void choose(int64_t target) {
      hwy::SetSupportedTargetsForTest(target);
      hwy::GetChosenTarget().Update(hwy::SupportedTargets());
    }
  } const restore;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    INFO("SIMD target " << hwy::TargetName(target));
    Restore::choose(target);
    check();
  }
}

}  // namespace queens::test
