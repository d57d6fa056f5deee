#include "host/search/part_set.hpp"

#include <algorithm>

namespace queens {

void expand(const Search& search, Spans& spans, std::size_t most, std::vector<Part>& parts) {
  for (auto& [next, end] : spans) {
    for (std::uint32_t count = 0; next < end && parts.size() < most; next = part_after(next, count)) {
      if (count == 0 || next.index == 0) count = search.parts(next.unit);
      parts.push_back(next);
    }
  }
  std::erase_if(spans, [](const Span& span) { return span.begin >= span.end; });
}

Spans PartSet::spans() const {
  Spans all;
  for (const auto& [end, begin] : begin_by_end_) all.push_back({begin, end});
  return all;
}

Spans PartSet::within(const Spans& spans) const {
  Spans common;
  for (const auto& [begin, end] : spans) {
    for (auto at = begin_by_end_.upper_bound(begin); at != begin_by_end_.end() && at->second < end; ++at) {
      common.push_back({std::max(begin, at->second), std::min(end, at->first)});
    }
  }
  return common;
}

void PartSet::insert(Span span) {
  if (span.begin >= span.end) return;
  if (const auto before = begin_by_end_.extract(span.begin)) span.begin = before.mapped();
  const auto after = begin_by_end_.upper_bound(span.end);
  if (after != begin_by_end_.end() && after->second == span.end) {
    after->second = span.begin;
  } else {
    begin_by_end_.emplace_hint(after, span.end, span.begin);
  }
}

bool PartSet::erase(Span span) {
  const auto holder = begin_by_end_.upper_bound(span.begin);
  if (holder == begin_by_end_.end() || span.begin < holder->second || holder->first < span.end) return false;
  if (holder->second < span.begin) begin_by_end_.emplace_hint(holder, span.begin, holder->second);
  holder->second = span.end;
  if (holder->first == span.end) begin_by_end_.erase(holder);
  return true;
}

void PartSet::erase_from(Part part) {
  const auto holder = begin_by_end_.upper_bound(part);
  if (holder == begin_by_end_.end()) return;
  const Part begin = holder->second;
  begin_by_end_.erase(holder, begin_by_end_.end());
  insert({begin, part});
}

}  // namespace queens
