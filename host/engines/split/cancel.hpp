// Planning a list takes seconds and a batch minutes, so a cancelled worker unwinds from wherever it is.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "host/search/search.hpp"

namespace queens::split {

// Caught in Worker::run.
struct Cancelled {};

inline void throw_if_cancelled(const Control& control) {
  if (control.cancelled()) throw Cancelled();
}

template <class Condition>
void wait_until(std::condition_variable& changed, std::unique_lock<std::mutex>& lock, const Control& control,
                Condition condition) {
  while (!changed.wait_for(lock, std::chrono::milliseconds(20), condition)) throw_if_cancelled(control);
}

// Lets only so many threads do something at a time.
class Permits {
 public:
  explicit Permits(int count) : left_(count) {}

  class Held {
   public:
    // Throws Cancelled.
    Held(Permits& permits, const Control& control) : permits_(permits) {
      std::unique_lock lock(permits_.mutex_);
      wait_until(permits_.returned_, lock, control, [&] { return permits_.left_ > 0; });
      --permits_.left_;
    }
    Held(const Held&) = delete;
    Held& operator=(const Held&) = delete;
    ~Held() {
      const std::scoped_lock lock(permits_.mutex_);
      ++permits_.left_;
      permits_.returned_.notify_one();
    }

   private:
    Permits& permits_;
  };

 private:
  std::mutex mutex_;
  std::condition_variable returned_;
  int left_;
};

}  // namespace queens::split
