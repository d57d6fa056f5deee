// Prints the results of `dominate` and `sweep`, for those commands and for `merge`.
#pragma once

#include <string>
#include <vector>

#include "host/cli/b_file.hpp"
#include "queens/dominate.hpp"

namespace queens::cli {

class DominatePrinter {
 public:
  // Reads --format, --value and --quiet.
  DominatePrinter(const Arguments& arguments, bool is_sweep);

  // Throws InputError if the format cannot show the answer to this problem.
  void require_printable(const DominateProblem& problem) const;

  // Each result in turn, and then finish(), which prints what needs them all: a table or an SVG document.
  void print(const DominateResult& result);
  void finish() const;

 private:
  void print_term(const DominateResult& result);
  void print_notes(const DominateResult& result) const;

  bool is_sweep_;
  bool quiet_;
  bool chose_show_;
  std::string format_;
  std::string value_;  // of a b-file; empty for the problem's own default
  BFile b_file_;
  int printed_ = 0;
  bool terms_ended_ = false;
  std::vector<DominateResult> kept_;
};

}  // namespace queens::cli
