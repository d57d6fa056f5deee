// Lists that threads share. A cache keeps what fits its budget, and empties when its last user lets go.
//
// Nothing is evicted: units sweep over the same lists again and again, and then keeping the first is the best policy.
#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "common/bits.hpp"
#include "host/engines/split/cancel.hpp"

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
  ~Cache() { clear(); }

  // Builds the value unless it is kept or in use. If another thread is building it, this calls meanwhile() once and
  // then waits. Throws Cancelled.
  template <class Build, class Meanwhile>
  Pointer get(const Key& key, Build build, const Control& control, const Meanwhile& meanwhile) {
    if (Pointer value = try_get(key, build)) return value;
    meanwhile();
    for (;;) {
      std::unique_lock lock(mutex_);
      wait_until(built_, lock, control, [&] { return !entries_[key].building; });
      lock.unlock();
      if (Pointer value = try_get(key, build)) return value;
    }
  }
  template <class Build>
  Pointer get(const Key& key, Build build, const Control& control) {
    return get(key, build, control, [] {});
  }

  // Null unless it is kept or in use.
  Pointer find(const Key& key) {
    const std::scoped_lock lock(mutex_);
    return entries_[key].used.lock();
  }

  // Null if another thread is building the value.
  template <class Build>
  Pointer try_get(const Key& key, Build build) {
    std::unique_lock lock(mutex_);
    Entry& entry = entries_[key];
    Pointer value = entry.used.lock();
    if (value || std::exchange(entry.building, true)) return value;
    lock.unlock();
    const auto finish = [&] {
      lock.lock();
      entry.building = false;
      built_.notify_all();
    };
    try {
      value = std::make_shared<const Value>(build());
    } catch (...) {
      finish();
      throw;
    }
    finish();
    entry.used = value;
    if (budget_.take(value->bytes())) {
      entry.kept = value;
    } else {
      full_ = true;
    }
    return value;
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    for (auto& [key, entry] : entries_) {
      if (entry.kept) budget_.give_back(std::exchange(entry.kept, nullptr)->bytes());
    }
  }

  // Whether it has had to drop anything.
  bool full() const { return full_; }

 private:
  struct Entry {
    Pointer kept;
    std::weak_ptr<const Value> used;
    bool building = false;
  };

  Budget& budget_;
  std::mutex mutex_;
  std::condition_variable built_;
  std::map<Key, Entry> entries_;
  std::atomic<bool> full_ = false;
};

// Hands the same object to every thread that asks by the same key while any of them still holds it.
template <class Key, class Shared>
class WhileUsed {
 public:
  template <class... Arguments>
  std::shared_ptr<Shared> get(const Key& key, Arguments&&... arguments) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<Shared> shared = entries_[key].lock();
    if (!shared) entries_[key] = shared = std::make_shared<Shared>(std::forward<Arguments>(arguments)...);
    return shared;
  }

  std::vector<std::shared_ptr<Shared>> all() {
    const std::scoped_lock lock(mutex_);
    std::vector<std::shared_ptr<Shared>> found;
    for (const auto& [key, entry] : entries_) {
      if (auto shared = entry.lock()) found.push_back(std::move(shared));
    }
    return found;
  }

 private:
  std::mutex mutex_;
  std::map<Key, std::weak_ptr<Shared>> entries_;
};

}  // namespace queens::split
