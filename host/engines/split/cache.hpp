// Lists that threads share. A cache keeps what fits its budget, and empties when its last user lets go.
//
// Nothing is evicted: units sweep over the same lists again and again, and then keeping the first is the best policy.
#pragma once

#include <atomic>
#include <future>
#include <map>
#include <memory>
#include <mutex>

#include "common/bits.hpp"

namespace queens::split {

class Budget {
 public:
  void set(u64 bytes) { limit_ = bytes; }
  u64 limit() const { return limit_; }
  bool take(u64 bytes) {
    if (used_.fetch_add(bytes) + bytes <= limit_) return true;
    give_back(bytes);
    return false;
  }
  void give_back(u64 bytes) { used_ -= bytes; }

 private:
  u64 limit_ = 0;
  std::atomic<u64> used_ = 0;
};

template <class Key, class Value>
class Cache {
 public:
  using Pointer = std::shared_ptr<const Value>;

  explicit Cache(Budget& budget) : budget_(budget) {}
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  ~Cache() { budget_.give_back(bytes_); }

  // Builds the value unless it is kept, or another thread is building it; in that case the result is not ready yet.
  template <class Build>
  std::shared_future<Pointer> request(const Key& key, Build build) {
    std::unique_lock lock(mutex_);
    if (const auto found = entries_.find(key); found != entries_.end()) return found->second;
    std::packaged_task<Pointer()> task([&] {
      Pointer value = std::make_shared<const Value>(build());
      const std::scoped_lock again(mutex_);
      if (budget_.take(value->bytes())) {
        bytes_ += value->bytes();
      } else {
        entries_.erase(key);
        full_ = true;
      }
      return value;
    });
    std::shared_future<Pointer> result = entries_[key] = task.get_future().share();
    lock.unlock();
    task();
    return result;
  }

  // Whether it has had to drop anything.
  bool full() const { return full_; }

 private:
  Budget& budget_;
  std::mutex mutex_;
  std::map<Key, std::shared_future<Pointer>> entries_;
  u64 bytes_ = 0;
  std::atomic<bool> full_ = false;
};

// Hands the same object to every thread that asks by the same key while any of them still holds it.
template <class Key, class Shared>
class WhileUsed {
 public:
  std::shared_ptr<Shared> get(const Key& key, Budget& budget) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<Shared> shared = entries_[key].lock();
    if (!shared) entries_[key] = shared = std::make_shared<Shared>(budget);
    return shared;
  }

 private:
  std::mutex mutex_;
  std::map<Key, std::weak_ptr<Shared>> entries_;
};

}  // namespace queens::split
