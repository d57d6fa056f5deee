#include "python/core/journals.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "host/pictures/report_markdown.hpp"
#include "python/core/answers.hpp"
#include "python/core/call.hpp"

namespace queens::python {
namespace {

std::filesystem::path read_journal(Arguments& arguments) {
  std::filesystem::path journal;
  arguments.require("journal", journal, to_path);
  return journal;
}

std::vector<std::filesystem::path> read_journals(Arguments& arguments) {
  std::vector<std::filesystem::path> journals;
  arguments.require("journals", journals, to_paths);
  return journals;
}

std::string call_status(Arguments& arguments) {
  const auto journal = read_journal(arguments);
  return perform(arguments, [&](const RunOptions&) { return to_json(journal_status(journal)); });
}

nb::list call_subtotals(Arguments& arguments) {
  const auto whole = [](const std::string& digits) { return nb::int_(nb::str(digits.c_str())); };
  nb::list rows;
  for_each_subtotal(read_journal(arguments), [&](const Subtotal& row) {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    rows.append(nb::make_tuple(decoded(row.search.label), row.unit, row.part, row.bound, row.score,
                               whole(to_string(row.weight)), whole(to_string(row.stabilised)),
                               whole(row.search.denominator), decoded(row.sources)));
  });
  return rows;
}

Answers call_merge(Arguments& arguments) {
  const auto journals = read_journals(arguments);
  std::filesystem::path output;
  arguments.read("output", output, to_path);
  return perform(arguments, [&](const RunOptions& options) {
    Answers answers;
    std::vector<DominateResult> cells;
    const auto keep = [&](const char* command) {
      return [&answers, command](const auto& result) {
        answers.command = command;
        answers.each.push_back(answer_for(result));
      };
    };
    const OnResults on_results{keep("count"), keep("dominate"),
                               [&](const DominateResult& cell) { cells.push_back(cell); }};
    const std::string missing = merge(journals, on_results, output, options).missing;
    if (!missing.empty() && output.empty()) throw std::runtime_error("no total: " + missing);
    if (!missing.empty()) return Answers{};
    return cells.empty() ? answers : sweep_answers(std::move(cells));
  });
}

std::string call_audit(Arguments& arguments) {
  const auto journal = read_journal(arguments);
  AuditChoice choice;
  arguments.read("sample", choice.sample, integer_from(1LL, LLONG_MAX));
  arguments.read("seed", choice.seed, integer_from(0LL, LLONG_MAX));
  arguments.read("search", choice.search, integer_from(0, INT_MAX));
  arguments.read("units", choice.units, [](nb::handle value) {
    const auto units = list_of([](nb::handle item) {
      const auto unit = static_cast<std::uint64_t>(to_integer(item, 0, LLONG_MAX));
      return UnitRange{unit, unit};
    })(value);
    if (units.empty()) throw InputError("expected at least one");
    return units;
  });
  Call call;
  call.read_resources(arguments);
  return perform(arguments, call,
                 [&](const RunOptions& options) { return to_json(audit_chosen(journal, choice, options)); });
}

std::uint64_t call_discard_work(Arguments& arguments) {
  const auto journal = read_journal(arguments);
  std::vector<std::string> devices;
  arguments.require("devices", devices, list_of(to_text));
  return perform(arguments, [&](const RunOptions&) { return discard_work(journal, devices); });
}

nb::tuple call_survey(Arguments& arguments) {
  const auto journals = read_journals(arguments);
  const Survey found = perform(arguments, [&](const RunOptions& options) { return survey(journals, options); });
  nb::list jobs;
  for (const JobStatus& job : found.jobs) jobs.append(to_json(job));
  nb::list unreadable;
  for (const std::string& why : found.unreadable) unreadable.append(decoded(why));
  return nb::make_tuple(jobs, unreadable);
}

Answer call_report(Arguments& arguments) {
  const auto journals = read_journals(arguments);
  Call call;
  call.read_resources(arguments);
  return perform(arguments, call, [&](const RunOptions& options) {
    const RefereeReport written = referee_report(journals, options);
    return Answer{to_json(written), {[=] { return report_markdown(written); }}};
  });
}

}  // namespace

void define_journal_calls(nb::module_& module) {
  module.def("status", by_name<call_status>);
  module.def("survey", by_name<call_survey>);
  module.def("subtotals", by_name<call_subtotals>);
  module.def("merge", by_name<call_merge>);
  module.def("audit", by_name<call_audit>);
  module.def("discard_work", by_name<call_discard_work>);
  module.def("report", by_name<call_report>);
}

}  // namespace queens::python
