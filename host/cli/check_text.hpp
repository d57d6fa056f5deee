// The report of `queens check` on one position.
#pragma once

#include "host/pictures/picture.hpp"
#include "queens/check.hpp"

namespace queens::cli {

struct Checked {
  const Position& position;
  AttackRules rules;
  CheckResult result;
  std::vector<int> attacks;                            // if asked for
  std::vector<std::pair<std::string, bool>> verdicts;  // on the rules that were asked about
};

std::string check_text(const Checked& checked, bool colour);
std::string check_json(const Checked& checked);

}  // namespace queens::cli
