// Audits, the history that a journal keeps, the status of an array, and the referee's report, as a user meets them.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "host/journal/journal.hpp"
#include "host/search/bytes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace queens::test {
namespace {

using Catch::Matchers::Contains;
using nlohmann::json;

struct Referee {
  Finished run(const std::string& command) const {
    return shell(fmt::format("cd '{}'; export CUDA_VISIBLE_DEVICES=; {}", scratch.path().string(), command));
  }
  std::string out(const std::string& command) const {
    const Finished result = run("set -e; " + command);
    INFO(command << '\n' << result.err);
    REQUIRE(result.status == 0);
    return result.out;
  }
  json parsed(const std::string& command) const { return json::parse(out(command + " --format json")); }

  // As faulty hardware might leave it, with sound checksums.
  void rewrite(const std::string& name, const std::function<void(Contents&)>& change) const {
    Journal journal(scratch.path() / name, RunLock::Mode::hold);
    Contents contents = journal.take_contents();
    change(contents);
    journal.replace(contents);
  }
  void add_to_first_unit(const std::string& name, int solutions) const {
    rewrite(name, [&](Contents& contents) {
      StoredSearch& search = contents.searches.at(0);
      Record& record = search.records.at(0);
      std::string tallies;
      for_each_result(record, [&](Delivery result) {
        if (tallies.empty())
          result.tally.by_score[0].weight += Count(solutions) * std::stoull(search.status.denominator);
        ByteWriter(tallies).tally(result.tally);
      });
      record.tallies = tallies;
    });
  }

  ScratchFolder scratch;
};

}  // namespace

TEST_CASE_METHOD(Referee, "an audit takes the units that its seed or its user chooses, and is recorded") {
  out("queens count 13 --unique --journal j");
  const json first = parsed("queens audit j --sample 3");
  CHECK(first["drawn"].size() == 3);
  CHECK(parsed("queens audit j --sample 3 --seed " + first["seed"].dump())["drawn"] == first["drawn"]);
  CHECK(parsed("queens audit j --sample 3 --seed 1")["drawn"] != parsed("queens audit j --sample 3 --seed 2")["drawn"]);
  CHECK(parsed("queens audit j --search 0 --unit 4,1..2,2")["drawn"] ==
        json::parse(R"([{"search":0,"unit":1},{"search":0,"unit":2},{"search":0,"unit":4}])"));
  for (const std::string wrong : {"--unit 1,99999999", "--unit 2..1", "--unit ''", "--search 9", "--seed x"})
    CHECK(run("queens audit j " + wrong).status == 2);

  out("queens count 13 --unique --journal j; queens merge j j --output copy; queens merge j copy --output both");
  const json status = parsed("queens status both");
  CHECK(status["audits"].size() == 5);
  CHECK(status["runs"].size() == 1);
  CHECK_THAT(out("queens status j"), Contains("units agree; seed " + first["seed"].dump()));
}

TEST_CASE_METHOD(Referee, "a failed audit and the discard that follows stay on record") {
  out("queens count 10 --journal j");
  add_to_first_unit("j", 1);
  CHECK(run("queens audit j --unit 0").status == 3);
  CHECK(run("queens report j").status == 3);
  out(fmt::format("queens audit j --redo '{}'; queens count 10 --journal j",
                  parsed("queens status j")["devices"].begin().key()));
  CHECK_THAT(out("queens report j"), Contains("MISMATCH") && Contains("discarded at") && Contains("2 runs"));
}

TEST_CASE_METHOD(Referee, "an audit of format 1 outlives the migration") {
  std::filesystem::copy_file(source_folder() / "tests/journal/fixtures/format-1/split-odd-0.journal",
                             scratch.path() / "j");
  out("queens audit j --sample 1; queens count 15 --journal j");
  CHECK(parsed("queens report j")["passes"][0]["audits"].size() == 1);
}

TEST_CASE_METHOD(Referee, "the status of an array names the shards that need attention") {
  out("for i in 0 1 2 3 4 7; do queens count 11 --shard $i/8 --journal s$i; done; queens count 6 --torus --journal "
      "other");
  for (const char* const name : {"s3", "s4"}) {
    rewrite(name, [](Contents& contents) {
      contents.searches[0].status.state = SearchStatus::unfinished;
      contents.searches[0].status.share_done = contents.shard->index == 3 ? 0.25 : 0.95;
    });
  }
  const Journal held(scratch.path() / "s4", RunLock::Mode::hold);
  CHECK_THAT(out("queens status s? s0"),
             Contains("count 11x11, 8 shards: 65.0% done") &&
                 Contains("4 finished: 0-2,7\n1 running: 4\n1 stopped: 3\n2 missing: 5-6\n1 lagging: 3\n"));
  CHECK(parsed("queens status s?")["missing"] == json::array({5, 6}));
  const Finished mixed = run("touch s5; queens status s? other");
  CHECK(mixed.status == 2);
  CHECK_THAT(mixed.out, Contains("2 missing") && Contains("count, 1 shard: 100.0% done"));
  CHECK_THAT(mixed.err, Contains("s5 is empty"));
}

TEST_CASE_METHOD(Referee, "a report's subtotals add up, and its commands run") {
  out("queens count 12 --shard 0/2 --journal \"a 'b\"; queens count 12 --shard 1/2 --journal ./-c;"
      "queens count 12 --shard 0/3 --journal overlap; queens count 12 --variant 1 --unique --journal second");
  const json report = json::parse(out("queens report --format json -- a* second -c overlap"));
  CHECK(report["agree"] == true);
  CHECK(report["answers"][0]["solutions"] == "14200");
  REQUIRE(report["passes"].size() == 2);
  for (const json& pass : report["passes"]) {
    std::uint64_t sum = 0;
    for (const json& layer : pass["searches"][0]["layers"]) sum += std::stoull(layer["weight"].get<std::string>());
    CHECK(sum == 14200 * std::stoull(pass["searches"][0]["denominator"].get<std::string>()));
    for (const std::string command : pass["repeat"])
      CHECK_THAT(out(command), Contains("all agree") || Contains("14200 solutions"));
  }
  CHECK_THAT(run("queens report overlap second").err, Contains("not whole") && Contains("1/3 2/3"));
  CHECK(run("queens count 11 --journal other; queens report second other").status == 2);
}

TEST_CASE_METHOD(Referee, "a report on passes that disagree gives no answer") {
  out("for m in split backtrack; do queens count 9 --forbid a1 --method $m --journal $m; done");
  CHECK(parsed("queens report split backtrack")["sound"] == true);
  add_to_first_unit("split", 8);
  const Finished result = run("queens report split backtrack");
  CHECK(result.status == 3);
  CHECK_THAT(result.out, Contains("None, since a check failed") && Contains("disagree"));
}

TEST_CASE_METHOD(Referee, "a report compares domination by two methods, and keeps a host's name as text") {
  out("for m in lines squares; do queens sweep --size 6..8 --queens 3..4 --method $m --journal $m; done");
  rewrite("lines", [](Contents& contents) { contents.searches.at(0).records.at(0).sources = "<b>|[x](y):cpu@1"; });
  CHECK_THAT(out("queens report lines squares"), Contains("The 2 passes agree") &&
                                                     Contains(R"(| \<b\>\|\[x\](y):cpu |)") &&
                                                     Contains("8x8, 4 queens: the best leaves 2 safe squares"));
}

TEST_CASE_METHOD(Referee, "a GPU's spot checks are recorded") {
  if (gpu_support().empty()) return;
  out("unset CUDA_VISIBLE_DEVICES; queens-on-host count 10 --backend gpu --journal j");
  CHECK_THAT(out("queens status j"), Contains("spot check"));
  const json pass = parsed("queens report j")["passes"][0];
  CHECK(pass["spot_checks"].size() == pass["devices"].size());
  CHECK(pass["runs"][0]["devices"].front()["model"] == find_gpus().usable.at(0).name);
}

}  // namespace queens::test
