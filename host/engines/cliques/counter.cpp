#include "host/engines/cliques/counter.hpp"

#include <algorithm>
#include <utility>

#include "host/engines/cliques/saturating.hpp"

namespace queens::cliques {
namespace {

constexpr std::size_t head_words = 3;
constexpr std::size_t neighbourhood = 4;  // the entries in which a set may lie

}  // namespace

// While the table grows, the old one is there too.
Counter::Counter(const Graph& graph, std::uint64_t memory)
    : graph_(graph),
      entry_words_(head_words + graph.words),
      most_entries_(memory * 2 / 3 / (sizeof(u64) * entry_words_)) {
  grow();
}

void Counter::grow() {
  const std::size_t wanted = std::max<std::size_t>(2 * entries_, 1024);
  if (wanted > most_entries_) return;
  const std::vector<u64> old = std::exchange(table_, std::vector<u64>((wanted + neighbourhood) * entry_words_));
  entries_ = wanted;
  for (const u64* entry = old.data(); entry != old.data() + old.size(); entry += entry_words_) {
    if (entry[0] != 0) std::copy_n(entry, entry_words_, entry_for(entry + head_words, entry[0]));
  }
}

bool Counter::is_entry_of(const u64* entry, const u64* set, u64 weight) const {
  return entry[0] == weight && std::equal(set, set + graph_.words, entry + head_words);
}

// Its own, or else the one to replace: an empty one, or the lightest, which is the quickest to count again.
u64* Counter::entry_for(const u64* set, u64 weight) {
  u64 hash = weight;
  for (int word = 0; word < graph_.words; ++word) {
    const Count product = Count{hash ^ set[word]} * 0x9e3779b97f4a7c15;
    hash = static_cast<u64>(product ^ product >> 64) + 1;
  }
  u64* entry = &table_[(hash & (entries_ - 1)) * entry_words_];
  u64* lightest = entry;
  for (std::size_t step = 0; step < neighbourhood; ++step, entry += entry_words_) {
    if (entry[0] == 0 || is_entry_of(entry, set, weight)) return entry;
    if (entry[0] < lightest[0]) lightest = entry;
  }
  return lightest;
}

Count Counter::count(const VertexSet& set, int weight, const Control& control) {
  control_ = &control;
  cancelled_ = false;
  const u64 before = nodes_;
  const Count total = count(set, weight);
  control.count_work(nodes_ - before);
  return total;
}

Count Counter::count(const VertexSet& set, int weight) {
  if (weight <= 0) return weight == 0 ? 1 : 0;
  if (weight == 1 && graph_.all_weigh_one) {
    int vertices = 0;
    for (int word = 0; word < graph_.words; ++word) vertices += count_bits(set[word]);
    return vertices;
  }
  if (entries_ == 0) return count_afresh(set, weight);
  if (const u64* const known = entry_for(set.data(), weight); is_entry_of(known, set.data(), weight)) {
    return Count{known[2]} << 64 | known[1];
  }
  const Count total = count_afresh(set, weight);
  if (cancelled_) return 0;
  if (++stored_ > entries_ / 2) grow();
  u64* const entry = entry_for(set.data(), weight);
  std::ranges::copy(
      std::array<u64, head_words>{static_cast<u64>(weight), static_cast<u64>(total), static_cast<u64>(total >> 64)},
      entry);
  std::copy_n(set.begin(), graph_.words, entry + head_words);
  return total;
}

// Components, such as a bishop's two colours, are counted apart and multiplied.
Count Counter::count_afresh(const VertexSet& set, int weight) {
  if (++nodes_ % 4096 == 0) cancelled_ = control_->cancelled();
  if (cancelled_) return 0;
  if (graph_.components.size() == 1 || entries_ == 0) return by_clique(set, weight);
  for (const VertexSet& component : graph_.components) {
    VertexSet inside;
    VertexSet outside;
    for (int word = 0; word < graph_.words; ++word) {
      inside[word] = set[word] & component[word];
      outside[word] = set[word] & ~component[word];
    }
    if (graph_.lowest(inside) < 0) continue;
    if (graph_.lowest(outside) < 0) break;
    Count total = 0;
    const int most = std::min(weight, graph_.room(inside, weight).weight);
    for (int share = std::max(0, weight - graph_.room(outside, weight).weight); share <= most; ++share) {
      if (const Count ways = count(inside, share); ways != 0)
        total = checked_sum(total, exact(times(ways, count(outside, weight - share))));
    }
    return total;
  }
  return by_clique(set, weight);
}

Count Counter::by_clique(const VertexSet& set, int weight) {
  const Graph::Room room = graph_.room(set, weight);
  if (room.weight < weight) return 0;
  // In reading order more beginnings leave the same vertices. Otherwise, if every clique is needed, the smallest is
  // best.
  const Graph::Clique& clique = entries_ == 0 && room.weight == weight ? *room.smallest : *room.first;
  Count total = 0;
  VertexSet left;
  for (int word = clique.first_word; word < clique.end_word; ++word) {
    for (u64 members = set[word] & clique.members[word]; members != 0; members &= members - 1) {
      const int vertex = 64 * word + lowest_index(members);
      graph_.take(set, vertex, left);
      total = checked_sum(total, count(left, weight - graph_.weight(vertex)));
    }
  }
  if (room.weight == weight) return total;
  for (int word = 0; word < graph_.words; ++word) left[word] = set[word] & ~clique.members[word];
  return checked_sum(total, count(left, weight));
}

}  // namespace queens::cliques
