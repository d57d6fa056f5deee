// Runs a domination job's searches so that they write its certificate.
#pragma once

#include "host/engines/lines/certificate.hpp"
#include "host/model/job.hpp"
#include "host/run/executor.hpp"
#include "queens/dominate.hpp"

namespace queens {

// The problem with the method that writes proofs. Throws InputError if that cannot take it, or the options.
DominateProblem certifiable(DominateProblem problem, const RunOptions& options);

class Certifier {
 public:
  // Opens the certificate that the executor's options name.
  Certifier(const Job& job, Executor& executor);

  void ask(const DominateProblem& problem);
  // These take the last problem asked, with exactly its pieces.
  void add_witness(const DominateProblem& problem, const Placement& placement);
  Outcome run(const DominateProblem& problem, const SearchRecipe& recipe, const SearchId& id,
              const SearchLimits& limits);

 private:
  Executor& executor_;
  lines::Certificate certificate_;
};

}  // namespace queens
