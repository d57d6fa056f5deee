// Results as the one line of JSON that `--format json` prints, without its newline. Counts are decimal strings.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "queens/check.hpp"
#include "queens/count.hpp"
#include "queens/devices.hpp"
#include "queens/dominate.hpp"
#include "queens/journal.hpp"
#include "queens/report.hpp"
#include "queens/solve.hpp"

namespace queens {

std::string to_json(const CountResult& result);
std::string to_json(const DominateResult& result);
std::string to_json(const CheckedPosition& checked);
std::string to_json(const Estimate& estimate);
std::string to_json(const JournalStatus& journal);
std::string to_json(const JobStatus& job);
std::string to_json(const AuditReport& audit);
std::string to_json(const RefereeReport& report);
std::string to_json(const Host& host, const Gpus& gpus);

// In pieces, since a solution may take gigabytes.
void write_json(const SolveProblem& problem, const SolveResult& result,
                const std::function<void(std::string_view)>& write);

}  // namespace queens
