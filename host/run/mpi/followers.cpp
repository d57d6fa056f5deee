#include "host/run/mpi/followers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

namespace queens {

Followers::Followers(Cluster* cluster, std::uint64_t signature)
    : cluster_(cluster), signature_(signature), stages_(cluster != nullptr ? cluster->ranks : 1, Stage::working) {
  stages_[0] = Stage::finished;
}

void Followers::serve(const std::function<Reply(const Report&)>& answer) {
  if (cluster_ == nullptr) return;
  // No more than a round at a time, so that eager ranks cannot keep rank 0 from its journal.
  for (int served = 0; served < cluster_->ranks; ++served) {
    const std::optional<Message> message = cluster_->receive();
    if (!message) break;
    const int rank = message->from;
    stages_[rank] = Stage::owed_a_reply;
    const Report report = decode_report(message->bytes, rank);
    if (report.last) stages_[rank] = Stage::finished;
    if (report.search != signature_) {
      throw InputError(fmt::format("rank {} has another command or version of queens than rank 0", rank));
    }
    if (report.last) {
      answer(report);
      if (report.error) std::rethrow_exception(report.error);
    } else {
      cluster_->send(rank, encode(answer(report)));
      stages_[rank] = Stage::working;
    }
  }
  for (int rank = 1; rank < cluster_->ranks; ++rank) {
    if (stages_[rank] == Stage::finished || !cluster_->has_left(rank)) continue;
    throw std::runtime_error(fmt::format("rank {} ended before the job did", rank));
  }
}

bool Followers::all_finished() const {
  return std::ranges::all_of(stages_, [](Stage stage) { return stage == Stage::finished; });
}

void Followers::dismiss(const Reply& verdict) {
  if (cluster_ == nullptr) return;
  while (!all_finished()) {
    if (const std::optional<Message> message = cluster_->receive()) {
      stages_[message->from] = decode_report(message->bytes, 0).last ? Stage::finished : Stage::owed_a_reply;
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    for (int rank = 1; rank < cluster_->ranks; ++rank) {
      if (cluster_->has_left(rank)) stages_[rank] = Stage::finished;
      if (stages_[rank] != Stage::owed_a_reply) continue;
      cluster_->send(rank, encode(Reply{Reply::Order::abort}));
      stages_[rank] = Stage::working;
    }
  }
  const std::string bytes = encode(verdict);
  for (int rank = 1; rank < cluster_->ranks; ++rank) {
    if (!cluster_->has_left(rank)) cluster_->send(rank, bytes);
  }
}

}  // namespace queens
