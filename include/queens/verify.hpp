// Checks what RunOptions::certificate wrote, with code that shares nothing with the search.
#pragma once

#include <filesystem>
#include <span>

#include "queens/dominate.hpp"

namespace queens {

// Reports each claim that the files prove between them, with no boards: for each question the numbers of queens that it
// refutes, and then its answer. The path `-` is the standard input. Of the options it uses `threads`, `time_limit` and
// `cancelled`. Throws InputError for a file that is no certificate, and Mismatch for one that is wrong or if a question
// is left unanswered.
void verify(std::span<const std::filesystem::path> certificates, const RunOptions& options,
            const OnDominateResult& on_claim);

}  // namespace queens
