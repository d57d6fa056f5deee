// The engine's workers. Each keeps a reference to what it is given.
#pragma once

#include <memory>

#include "common/lines/frontier.hpp"
#include "host/engines/lines/units.hpp"

namespace queens::lines {

class ProofWriter;

std::unique_ptr<Frontier> make_cpu_frontier(const Board& board, ProofWriter* proof = nullptr);

std::unique_ptr<Worker> make_worker(const Task& task, std::unique_ptr<Frontier> frontier);
std::unique_ptr<Worker> make_audit_worker(const Task& task);

}  // namespace queens::lines
