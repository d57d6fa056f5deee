// What a method gives the runner: numbered work, and workers that do it. A method knows nothing of queues, progress,
// journals, shards or checks.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "host/search/tally.hpp"
#include "queens/devices.hpp"

namespace queens {

// A unit is what a journal records and a shard owns. It divides into parts, each at most seconds of work for one core.
struct Part {
  std::uint64_t unit = 0;
  std::uint32_t index = 0;
  friend auto operator<=>(const Part&, const Part&) = default;
};

// From `first` up to but not including `end`.
struct Units {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

// The run, as one worker sees it.
class Control {
 public:
  virtual ~Control() = default;
  // Cheap. Poll it every few milliseconds; once it holds, return without delivering what is unfinished.
  virtual bool cancelled() const = 0;
  // The worst score still of interest. Prune only what is strictly worse.
  virtual int bound() const = 0;
  // Hands in one whole part, once.
  virtual void deliver(Part part, Tally tally) = 0;
  // Time just spent on something that a whole run would do once for many parts. An estimate leaves it out.
  virtual void exclude_setup(double /*seconds*/) {}
  // An estimate ignores a count's tallies, so there a worker may do a fair sample of its parts, and say how long the
  // rest would take.
  virtual bool only_timing() const { return false; }
  virtual void add_skipped(double /*seconds*/) {}
  // Adds to the report's work count.
  virtual void count_work(std::uint64_t /*steps*/) const {}
};

// Made, used and destroyed on one thread, unless it is for an audit. A failure is an exception.
class Worker {
 public:
  virtual ~Worker() = default;
  // The parts come in rising order, mostly adjacent, and may be delivered in any order.
  virtual void run(std::span<const Part> parts, Control& control) = 0;
};

// Called every few milliseconds during set-up, on the thread that runs the job. It throws to stop the job.
using Poll = std::function<void()>;

// What the runner needs to know of a search. The recipe fixes it, apart from the guesses and hints that follow `units`.
struct Outline {
  std::string label;  // for people: "20x20"
  Goal goal;
  Count denominator = 1;    // of the tallies' weights
  std::uint64_t units = 0;  // at most a few million for a run that can finish
  double cpu_seconds = 0;   // a rough guess for one core, by which `auto` picks a backend
  double gpu_speedup = 0;   // a rough guess, in cores, for one card; 0 if there are no kernels
  int workers_per_gpu = 1;  // more, if a worker leaves the card idle while it prepares work on the host
  // Where costs are a poor guide to time: from each of these units on, the guessed seconds of one core for a unit of
  // cost.
  std::map<std::uint64_t, double> paces;
  // How much work a CPU worker gets at a time. More, if it gains from running adjacent parts together.
  double cpu_chunk_seconds = 0.02;
  // How far past the goal's bound the workers stay exact. Where a GPU finds nothing, a spot check loosens the bound by
  // up to this much, so that it compares more than zeros.
  int check_slack = 0;
};

// Every method may be called from several threads at once.
class Search {
 public:
  virtual ~Search() = default;
  virtual Outline outline() const = 0;
  virtual std::uint32_t parts(std::uint64_t unit) const = 0;  // at least 1
  // Relative, cheap to compute, and at least 1. The sum over all units fits 63 bits.
  virtual std::uint64_t cost(std::uint64_t unit) const = 0;
  // The units, this one among them, that share work. They have equally many parts, and a worker gets the same part of
  // them all at once, which may take it a minute or two. Only speed depends on this.
  virtual Units batch(std::uint64_t unit) const { return {unit, unit + 1}; }
  // Where a method has layers, the one that holds this unit. A report gives a subtotal for each.
  virtual std::optional<int> layer(std::uint64_t /*unit*/) const { return {}; }

  // Called before any worker is made, with the bytes of host memory that they may use between them.
  virtual void prepare(std::uint64_t /*memory*/, int /*workers*/) {}
  virtual std::unique_ptr<Worker> cpu_worker() = 0;
  // The calling thread is already bound to `gpu`. Only called if the plan has a gpu_speedup.
  virtual std::unique_ptr<Worker> gpu_worker(const Gpu& gpu) = 0;
  // A search of a few milliseconds that finds something, and launches every kernel that this one will. A card must
  // agree with the CPU on it before it gets real work.
  virtual std::unique_ptr<Search> trial() const { return nullptr; }
  // The same tallies by plain code that derives its own symmetry weights, for audits.
  virtual std::unique_ptr<Worker> audit_worker() = 0;
};

}  // namespace queens
