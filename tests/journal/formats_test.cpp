// What released versions stored. Neither the fixtures nor the digests are ever made again: if a test here fails, users'
// journals no longer mean what they did. fixtures/index.jsonl has the command and the answers of each.
#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "host/engines/divisions.hpp"
#include "host/engines/split/numbering.hpp"
#include "host/jobs/merger.hpp"
#include "host/run/recompute.hpp"
#include "host/search/bytes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace queens::test {
namespace {

using Catch::Matchers::Contains;
using nlohmann::json;

// Copies of one format's fixtures.
struct Fixtures {
  explicit Fixtures(int format) {
    const std::filesystem::path folder = source_folder() / "tests/journal/fixtures";
    std::filesystem::copy(folder / fmt::format("format-{}", format), scratch.path());
    std::ifstream index(folder / "index.jsonl");
    for (std::string line; std::getline(index, line);) jobs.push_back(json::parse(line));
    std::erase_if(jobs, [&](const json& job) { return job.value("since", 1) > format; });
    REQUIRE(jobs.size() > 20);
  }

  Finished run(const std::string& arguments) const {
    return shell(fmt::format("cd '{}' && queens {}", scratch.path().string(), arguments));
  }

  void check_answers(const std::string& arguments, const json& job) const {
    const Finished result = run(arguments + " --format json");
    CAPTURE(arguments, result.err);
    std::vector<json> found;
    std::istringstream lines(result.out);
    for (std::string line; std::getline(lines, line);) found.push_back(json::parse(line));
    REQUIRE(found.size() == job["answers"].size());
    for (const json& answer : job["answers"]) {
      CHECK(std::ranges::any_of(found, [&](const json& line) {
        json with_answer = line;
        with_answer.update(answer);
        return with_answer == line;
      }));
    }
  }

  // The units, and the parts of open ones, with their tallies.
  std::set<std::string> subtotals(const std::string& journal) const {
    std::set<std::string> all;
    for_each_subtotal(scratch.path() / journal, [&](const Subtotal& row) {
      all.insert(fmt::format("{} {} {} {} {}", row.search.label, row.unit, row.part.value_or(~0U),
                             row.score.value_or(-1), row.weight));
    });
    return all;
  }

  ScratchFolder scratch;
  std::vector<json> jobs;
};

// Some of the stored results, all along the search, must be what its parts give today.
int recompute_some(Search& search, const Outline& outline, const Records& records) {
  std::vector<std::pair<Delivery, bool>> stored;
  for (const Record& record : records) {
    for_each_result(record, [&](const Delivery& result) { stored.emplace_back(result, record.part.has_value()); });
  }
  const auto empty =
      std::ranges::stable_partition(stored, [](const auto& entry) { return !entry.first.tally.by_score.empty(); });
  stored.erase(empty.begin() + (empty.empty() ? 0 : 1), empty.end());
  std::ranges::stable_partition(stored, [](const auto& entry) { return entry.second; });
  search.prepare(u64{4} << 30, 1);
  const auto worker = search.cpu_worker();
  int open_parts = 0;
  for (std::size_t at = 0; at < stored.size(); at += 1 + stored.size() / 5) {
    const auto& [result, is_part] = stored[at];
    std::vector<Part> parts{result.part};
    for (u32 index = 1; !is_part && index < search.parts(result.part.unit); ++index)
      parts.push_back({result.part.unit, index});
    Deliveries again = recompute(*worker, parts, result.tally.bound, [] { return false; }).deliveries;
    std::ranges::sort(again, {}, &Delivery::part);
    Tally found{result.tally.bound};
    for (const Delivery& part : again) fold(found, part.tally, outline.goal);
    CHECK(agree(result.tally, found, outline.goal));
    open_parts += is_part ? 1 : 0;
  }
  return open_parts;
}

u64 digest_of_blocks(const split::Numbering& numbering) {
  std::string bytes;
  ByteWriter out(bytes);
  for (const split::Layer& layer : numbering.layers()) {
    for (const split::Layer::Run& run : layer.runs()) {
      const u32 parts = layer.parts(run);
      for (const u32 value : {run.a, run.units, parts, layer.ds(run, run.units - 1).front()}) out.number(value);
      for (const u32 part : {0U, parts / 2, parts - 1}) {
        for (const int side : {0, 1}) {
          out.number(layer.column_sets(run, part, side).front());
          out.number(layer.column_sets(run, part, side).size());
        }
      }
    }
  }
  return checksum(bytes);
}

u64 digest_of_parts_and_shards(const Search& search) {
  std::string bytes;
  ByteWriter out(bytes);
  const u64 units = search.outline().units;
  out.number(units);
  for (u64 step = 0; step < 1000; ++step) out.number(search.parts(units * step / 1000));
  const CostMap costs(search, units);
  for (const int count : {16, 1000}) {
    for (const Spans& shard : costs.shards(count)) {
      for (const auto& [begin, end] : shard) {
        out.number(begin.unit);
        out.number(end.unit);
      }
    }
  }
  return checksum(bytes);
}

}  // namespace

TEST_CASE("stored shards merge, pass an audit, and resume with every subtotal kept", "[slow]") {
  const Fixtures fixtures(GENERATE(1, 2));
  for (const json& job : fixtures.jobs) {
    if (!job.contains("shards")) continue;
    const auto [first, second] = job["shards"].get<std::array<std::string, 2>>();
    fixtures.check_answers(fmt::format("merge {} {}", first, second), job);
    const std::set<std::string> before = fixtures.subtotals(first);
    const Finished again =
        fixtures.run(fmt::format("{} --shard 0/2 --journal {}", job["command"].get<std::string>(), first));
    CHECK_THAT(again.err, Contains("100.0% done"));
    CHECK(fixtures.subtotals(first) == before);
    // One has now been rewritten in the current format, and the other has not.
    fixtures.check_answers(fmt::format("merge {} {}", second, first), job);
    // A unit of these takes the reference too long.
    const std::array slow{"squares-", "lines-rungs", "cliques", "prices"};
    if (std::ranges::any_of(slow, [&name = first](const char* prefix) { return name.starts_with(prefix); })) continue;
    CHECK_THAT(fixtures.run("audit --sample 2 " + second).out, Contains("Recomputed 2 of"));
  }
}

TEST_CASE("stored units and open parts are the same work today", "[slow]") {
  const Fixtures fixtures(GENERATE(1, 2));
  for (const json& job : fixtures.jobs) {
    const std::string name =
        job.contains("shards") ? job["shards"][1] : job.value("stopped", job.value("open", json()));
    CAPTURE(name);
    int open_parts = 0;
    Merger merger({}, [&](Search& search, const Outline& outline, const StoredSearch* stored) {
      if (stored != nullptr) open_parts += recompute_some(search, outline, stored->records);
    });
    Journal journal(fixtures.scratch.path() / name, RunLock::Mode::look);
    merger.add(journal);
    merger.pose({});
    if (job.contains("open")) CHECK(open_parts > 0);
  }
}

TEST_CASE("stored runs with parts open resume to the right answer") {
  const Fixtures fixtures(GENERATE(1, 2));
  for (const json& job : fixtures.jobs) {
    if (!job.contains("open") || !job.contains("answers")) continue;
    fixtures.check_answers(
        fmt::format("{} --journal {}", job["command"].get<std::string>(), job["open"].get<std::string>()), job);
  }
}

TEST_CASE("an unnamed journal of format 1 is found under its old name") {
  const Fixtures fixtures(1);
  const JournalStatus status = journal_status(fixtures.scratch.path() / "split-odd-0.journal");
  const std::string name = fmt::format("count-{:016x}-shard-0-of-2.journal", checksum(status.description));
  std::filesystem::rename(fixtures.scratch.path() / "split-odd-0.journal", fixtures.scratch.path() / name);
  CHECK_THAT(fixtures.run("count 15 --shard 0/2").err, Contains("resuming from " + name));
}

TEST_CASE("work of format 1 that no plan accounts for is refused, and left as it was") {
  const Fixtures fixtures(1);
  const std::filesystem::path path = fixtures.scratch.path() / "lines-0.journal";
  Database(path).execute("INSERT INTO searches (key, label) VALUES ('lines 1 13x13 depth=99', '13x13, 7 queens')");
  const std::string before = read_file(path);
  for (const char* const command : {"merge lines-1.journal", "audit", "dominate 13 --queens 7 --journal"}) {
    const Finished result = fixtures.run(fmt::format("{} lines-0.journal", command));
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Contains("depth=99"));
  }
  CHECK((read_file(path) == before));
}

// For each variant of the split its blocks, and its parts and shards; then the parts and shards of backtracking.
TEST_CASE("the units, parts and shards of large counts are those of format 1", "[slow]") {
  const auto [size, digests] = GENERATE(table<int, std::array<u64, 5>>({
      {24, {0xcae2fc36b6e2f7f5, 0x04f3bc337776bbbe, 0xa8f0cf5281961f4d, 0xe0c0ff4d4cbd63c8, 0x30c7d43f01f3100b}},
      {25, {0x707d1fd9a565e271, 0x01755692efa172c1, 0x6b82a7352053efc7, 0x0d5dc648b85024d1, 0x4c8833b0d5d17423}},
      {26, {0x1c35cf6b3fb433e4, 0xa49ed4936c8a6d52, 0xa6abba41a2b87b52, 0x72213230c757e004, 0xfa44bcbc407c602b}},
      {27, {0xa42b925c80ead555, 0x6c39c961a36b26cd, 0x5532717c4c1afc0a, 0x2bb4c8cce19801ed, 0xb8af739e74b3834b}},
      {28, {0x06f47de6e4a9b4d8, 0x4410e56df0318af0, 0x139dc44c52c73d23, 0xf9d28275c1a360af, 0x1d1c5536090bd223}},
      {29, {0xb9d887d475e4c68c, 0xc802b85d1433590b, 0x7bc7c525a67472b8, 0xe587866967361b8f, 0x6c69c9204ba381e3}},
      {30, {0x21f1a98414b80283, 0x5fe29eb88ffe54e1, 0x28d602f78f1f6984, 0xc71b9bde43d82272, 0x7241ee017a98ec6b}},
  }));
  CAPTURE(size);
  const auto stored_recipe = [](const CountProblem& problem) {
    return recipe_from(to_text(format_1::Migration(count_job({&problem, 1})).recipe({}, [] {}))).searches.at(0);
  };
  for (const int variant : {0, 1}) {
    const CountProblem problem{.size = {size, size}, .variant = variant};
    const SearchRecipe recipe = stored_recipe(problem);
    CHECK(digest_of_blocks({for_split(problem), division_from<split::Division>(recipe.division)}) ==
          digests[2 * variant]);
    CHECK(digest_of_parts_and_shards(*make_search(problem, recipe)) == digests[2 * variant + 1]);
  }
  const CountProblem problem{.size = {size, size}, .method = CountMethod::backtrack};
  CHECK(digest_of_parts_and_shards(*make_search(problem, stored_recipe(problem))) == digests[4]);
}

}  // namespace queens::test
