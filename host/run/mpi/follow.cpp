// A rank other than 0. It keeps a short queue of its own, filled ahead of need, so that its workers never wait for the
// network or for rank 0's disk.
#include <utility>

#include "host/run/job_state.hpp"
#include "host/run/mpi/protocol.hpp"
#include "host/run/worker_pool.hpp"

namespace queens {
namespace {

Reply ask_leader(Cluster& cluster, const Report& report) {
  if (!cluster.has_left(0)) cluster.send(0, encode(report));
  while (!cluster.has_left(0)) {
    if (const std::optional<Message> message = cluster.receive()) return decode_reply(message->bytes);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  throw std::runtime_error("rank 0 ended before the job did");
}

class Follower {
 public:
  Follower(JobState& job, Search& search, const SearchId& id)
      : job_(job),
        search_(search),
        outline_(search.outline()),
        signature_(job.signature(id.key())),
        costs_(search, outline_.units),
        queue_(costs_, outline_.goal.bound, job.cluster->ranks) {}

  Outcome run() {
    Report last{.last = true};
    try {
      work();
      last.returned = queue_.take_all();
    } catch (const std::exception&) {
      last.error = std::current_exception();
    }
    if (pool_) pool_->stop();
    Reply verdict = exchange(std::move(last));
    if (verdict.error) std::rethrow_exception(verdict.error);
    return std::move(verdict.outcome);
  }

 private:
  void work() {
    Reply reply = exchange({.wanted = 0});
    if (reply.order != Reply::Order::work) return;
    const double share = reply.cost_left / costs_.total() / job_.cluster->ranks;
    obey(reply);
    pool_.emplace(
        search_, outline_, queue_, job_.hardware, share,
        [this](const Deliveries& deliveries, const std::string& source) {
          const std::scoped_lock lock(mutex_);
          batches_.push_back({source, deliveries});
        },
        [this](const std::string& note) { notes_.push_back(note); });

    for (Stopwatch quiet; !pool_->wait(0.002);) {
      if (job_.options.cancelled && job_.options.cancelled()) throw Stopped("interrupted");
      // Some chunks for each worker, but toward the end no more than a fair share of what is left.
      const double lease =
          std::min(pool_->request() * (pool_->on_gpu() ? 2 : 16), reply.cost_left / (2 * job_.cluster->ranks));
      const bool hungry = !queue_.closed() && queue_.cost_left() <= lease / 2;
      const bool refused = asked_ && reply.work.empty();
      if (quiet.seconds() < (!hungry ? 0.1 : refused ? 0.01 : 0)) continue;
      asked_ = hungry;
      reply = exchange({.wanted = hungry ? std::optional(lease) : std::nullopt});
      obey(reply);
      quiet.restart();
    }
  }

  void obey(const Reply& reply) {
    if (reply.order == Reply::Order::abort) return pool_->stop();
    if (reply.order == Reply::Order::wind_down) return queue_.close();
    queue_.tighten(reply.bound);
    queue_.expect(reply.cost_left);
    queue_.put(reply.work);
  }

  Reply exchange(Report report) {
    report.search = signature_;
    report.on_gpu = pool_ && pool_->on_gpu();
    if (pool_) report.devices = pool_->take_uses();
    report.notes = std::exchange(notes_, {});
    {
      const std::scoped_lock lock(mutex_);
      report.batches = std::exchange(batches_, {});
    }
    return ask_leader(*job_.cluster, report);
  }

  JobState& job_;
  Search& search_;
  const Outline outline_;
  const std::uint64_t signature_;
  const CostMap costs_;
  Queue queue_;
  bool asked_ = false;
  std::vector<std::string> notes_;
  std::mutex mutex_;
  std::vector<Batch> batches_;
  std::optional<WorkerPool> pool_;
};

}  // namespace

Outcome follow_search(JobState& job, Search& search, const SearchId& id) { return Follower(job, search, id).run(); }

std::string follow_choice(JobState& job, const std::string& name) {
  Reply verdict = ask_leader(*job.cluster, {.search = job.signature(name), .last = true});
  if (verdict.error) std::rethrow_exception(verdict.error);
  return std::move(verdict.choice);
}

}  // namespace queens
