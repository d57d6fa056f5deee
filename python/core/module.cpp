// queens._core. Each function takes the locals of its namesake in python/queens, and python/queens/_core.pyi lists
// them.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <map>

#include "config.hpp"
#include "python/core/answers.hpp"
#include "python/core/call.hpp"
#include "python/core/journals.hpp"
#include "python/core/lister.hpp"
#include "python/core/problems.hpp"
#include "queens/verify.hpp"

namespace queens::python {
namespace {

// Performs work that takes the run options.
auto search(Arguments& arguments, const auto& work) {
  Call call;
  call.read_run_options(arguments);
  return perform(arguments, call, work);
}

std::vector<Answer> call_count(Arguments& arguments) {
  if (arguments.has("certificate")) throw InputError("only dominate and sweep write a `certificate`");
  const CountProblem problem = count_problem(arguments);
  return search(arguments, [&](const RunOptions& options) {
    std::vector<Answer> answers;
    count({&problem, 1}, [&](const CountResult& result) { answers.push_back(answer_for(result)); }, options);
    return answers;
  });
}

Answer call_dominate(Arguments& arguments) {
  const DominateProblem problem = dominate_problem(arguments);
  return search(arguments, [&](const RunOptions& options) { return answer_for(dominate(problem, options)); });
}

Answers call_sweep(Arguments& arguments) {
  const Sweep job = sweep_problem(arguments);
  return search(arguments, [&](const RunOptions& options) {
    std::vector<DominateResult> cells;
    sweep(job.cells, job.cell_time_limit, options, [&](const DominateResult& cell) { cells.push_back(cell); });
    return sweep_answers(std::move(cells));
  });
}

std::string call_estimate(Arguments& arguments) {
  enum class Question { count, dominate, sweep };
  Question question{};
  arguments.require("question", question, one_of<Question>({"count", "dominate", "sweep"}));
  if (arguments.has("journal"))
    throw InputError("an estimate takes no `journal`; status() gives a journal's time left");
  if (arguments.has("certificate")) throw InputError("an estimate proves nothing, so it takes no `certificate`");
  if (question == Question::count) {
    const CountProblem problem = count_problem(arguments);
    return search(arguments, [&](const RunOptions& options) { return to_json(estimate(problem, options)); });
  }
  const Sweep job = question == Question::sweep ? sweep_problem(arguments) : Sweep{{dominate_problem(arguments)}};
  return search(arguments,
                [&](const RunOptions& options) { return to_json(estimate(job.cells, options, job.cell_time_limit)); });
}

Lister* call_list(Arguments& arguments) {
  ListProblem problem = list_problem(arguments);
  int threads = 0;
  arguments.read("threads", threads, integer_from(1, 4096));
  arguments.finish();
  return new Lister(std::move(problem), threads);
}

Answer call_solve(Arguments& arguments) {
  const SolveProblem problem = solve_problem(arguments);
  return perform(arguments, [&](const RunOptions& options) { return answer_for(problem, solve(problem, options)); });
}

std::vector<Answer> call_check(Arguments& arguments) {
  const ReadOptions how = read_options(arguments);
  CheckRequest request{.rules = attack_rules(arguments)};
  arguments.read("attacks", request.attacks, to_flag);
  arguments.read("independent", request.independent, to_flag);
  arguments.read("quadrants", request.quadrants, to_flag);
  arguments.read("connected", request.connected, to_flag);
  arguments.read("bishops", request.bishops, parsed_by(bishops_named));
  std::vector<Position> positions;
  arguments.require("position", positions, parsed_by([&](const std::string& text) {
                      const nb::gil_scoped_release no_gil;
                      return read_positions(text, how);
                    }));
  std::map<Size, Where> wheres;
  const Arguments unread = arguments.copy();
  for (const Position& position : positions) {
    if (!wheres.contains(position.size)) wheres[position.size] = read_where(arguments = unread.copy(), position.size);
  }
  return perform(arguments, [&](const RunOptions& options) {
    std::vector<Answer> answers;
    for (const Position& position : positions) {
      if (options.cancelled()) break;
      request.where = wheres.at(position.size);
      answers.push_back(answer_for(examine(position, request)));
    }
    return answers;
  });
}

std::vector<Answer> call_verify(Arguments& arguments) {
  std::vector<std::filesystem::path> certificates;
  arguments.require("certificates", certificates, to_paths);
  Call call;
  call.read_resources(arguments);
  return perform(arguments, call, [&](const RunOptions& options) {
    std::vector<Answer> claims;
    verify(certificates, options, [&](const DominateResult& claim) { claims.push_back(answer_for(claim)); });
    return claims;
  });
}

void raise(const char* type, const std::exception& error, const std::string& argument = "") {
  const nb::object raised = nb::module_::import_("queens._errors").attr(type)(decoded(error.what()));
  if (!argument.empty()) raised.attr("argument") = argument;
  PyErr_SetObject(raised.type().ptr(), raised.ptr());
}

void translate(const std::exception_ptr& thrown, void* /*unused*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise("InputError", error, error.field());
  } catch (const Mismatch& error) {
    raise("Mismatch", error);
  } catch (const Stopped& error) {
    raise("Stopped", error);
  }
}

void define(nb::module_& module) {
  nb::register_exception_translator(translate);
  module.attr("version") = config::version;

  nb::class_<Drawing>(module, "Drawing")
      .def_prop_ro("text", [](const Drawing& drawing) { return decoded(drawing.text()); })
      .def_prop_ro("svg", [](const Drawing& drawing) { return decoded(drawing.svg()); });
  // Copies, so that a result keeps neither its JSON nor the other results alive.
  nb::class_<Answer>(module, "Answer")
      .def_ro("json", &Answer::json)
      .def_ro("drawing", &Answer::drawing, nb::rv_policy::copy)
      .def_ro("boards", &Answer::boards, nb::rv_policy::copy);
  nb::class_<Answers>(module, "Answers")
      .def_ro("command", &Answers::command)
      .def_ro("each", &Answers::each)
      .def_ro("table", &Answers::table, nb::rv_policy::copy);
  nb::class_<Lister>(module, "Lister").def("take", &Lister::take);

  module.def("count", by_name<call_count>);
  module.def("dominate", by_name<call_dominate>);
  module.def("sweep", by_name<call_sweep>);
  module.def("estimate", by_name<call_estimate>);
  module.def("list", by_name<call_list>);
  module.def("solve", by_name<call_solve>);
  module.def("check", by_name<call_check>);
  module.def("verify", by_name<call_verify>);
  module.def("devices", [] { return to_json(find_host(), find_gpus()); }, nb::call_guard<nb::gil_scoped_release>());
  define_journal_calls(module);
}

}  // namespace
}  // namespace queens::python

NB_MODULE(_core, module) { queens::python::define(module); }
