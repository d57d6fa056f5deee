// The `squares` search on the calling thread's GPU, without CUDA types.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

#include "common/squares/node.hpp"

namespace queens::squares {

class DeviceSearch {
 public:
  // Copies the rules' tables to the card. A launch takes at most `widest` nodes, and fewer if memory is short.
  DeviceSearch(const Rules& rules, std::size_t pieces, std::size_t widest);
  DeviceSearch(const DeviceSearch&) = delete;
  DeviceSearch& operator=(const DeviceSearch&) = delete;
  ~DeviceSearch();

  std::size_t width() const;

  // Begins on up to width() nodes, laid end to end, and drops any search under way.
  void start(std::span<const u64> roots);

  // Does a few milliseconds of work, and hands over the finished nodes that it met, each with the index of its root.
  // False once the search is over. The bound may only fall from one step to the next.
  using OnFinished = std::function<void(std::size_t root, Node node)>;
  bool step(int bound, const OnFinished& on_finished);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace queens::squares
