// The engine's workers. Each keeps a reference to what it is given.
#pragma once

#include <memory>

#include "common/lines/frontier.hpp"
#include "host/engines/lines/proof_writer.hpp"
#include "host/engines/lines/units.hpp"

namespace queens::lines {

std::unique_ptr<Frontier> make_cpu_frontier(const Board& board, ProofWriter* proof = nullptr);

// `proof` must be the frontier's own.
std::unique_ptr<Worker> make_worker(const Task& task, std::unique_ptr<Frontier> frontier,
                                    std::unique_ptr<ProofWriter> proof = {}, bool only_unproved = false);
std::unique_ptr<Worker> make_audit_worker(const Task& task);

}  // namespace queens::lines
