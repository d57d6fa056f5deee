#include "host/dominate/lines/lines.hpp"

#include "queens/errors.hpp"

namespace queens::lines {

std::optional<std::string> why_not(const Problem& /*problem*/) { return "this build has no workers for it"; }

double guess_seconds(const Problem& /*problem*/, int /*bound*/) { return 0; }

std::unique_ptr<Search> make_search(const Problem& problem, const Goal& /*goal*/) {
  throw InputError(*why_not(problem));
}

}  // namespace queens::lines
