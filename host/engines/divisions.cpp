#include "host/engines/divisions.hpp"

#include <nlohmann/json.hpp>

#include "queens/errors.hpp"

// In decimal text, since JSON's numbers stop at 64 bits.
template <>
struct nlohmann::adl_serializer<queens::Count> {
  static void to_json(json& out, queens::Count count) { out = queens::to_string(count); }
  static void from_json(const json& in, queens::Count& count) {
    count = 0;
    for (const char digit : in.get<std::string>()) count = 10 * count + (digit - '0');
  }
};

namespace queens {

// A key that is missing keeps the member's default.
namespace split {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Division::Layer, size, ds_per_unit, block_size, run_costs)
// Without the later key a recipe is, letter for letter, the one that earlier versions store.
static void to_json(nlohmann::json& out, const Division& division) {
  out["layers"] = division.layers;
  if (division.odd_turns) out["odd_turns"] = true;
}
static void from_json(const nlohmann::json& in, Division& division) {
  division = {in.value("layers", std::vector<Division::Layer>()), in.value("odd_turns", false)};
}
}  // namespace split

namespace backtrack {
NLOHMANN_JSON_SERIALIZE_ENUM(Opening,
                             {{Opening::cross, "cross"}, {Opening::none, "none"}, {Opening::top_queen, "top queen"}})
static void to_json(nlohmann::json& out, const Division& division) {
  out = {{"nodes", division.nodes},   {"units", division.units}, {"parts", division.parts},
         {"stride", division.stride}, {"grain", division.grain}, {"layout_length", division.layout_length}};
  if (division.opening != Opening::cross) out["opening"] = division.opening;
}
static void from_json(const nlohmann::json& in, Division& division) {
  const Division usual;
  division = {in.value("nodes", usual.nodes),    in.value("units", usual.units),
              in.value("parts", usual.parts),    in.value("stride", usual.stride),
              in.value("grain", usual.grain),    in.value("layout_length", usual.layout_length),
              in.value("opening", usual.opening)};
}
}  // namespace backtrack

namespace lines {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Division, unit_depth, depth)
}  // namespace lines

namespace cliques {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Division, radix, unit_digits, part_digits)
}  // namespace cliques

namespace torus {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Division, part_rows)
}  // namespace torus

namespace prices {
static void to_json(nlohmann::json& out, const Division& division) {
  out = {{"units", division.units}, {"nodes", division.nodes}};
  if (division.by_class) out["by_class"] = true;
}
static void from_json(const nlohmann::json& in, Division& division) {
  division = {in.value("units", Division().units), in.value("nodes", u64{0}), in.value("by_class", false)};
}
}  // namespace prices

// There may be tens of thousands of these, so each is a plain list.
namespace squares {

static void to_json(nlohmann::json& out, const Division::Branching& branching) {
  out = std::tie(branching.of.branching, branching.of.index, branching.candidates);
}
static void from_json(const nlohmann::json& in, Division::Branching& branching) {
  branching = {{in.at(0).get<u32>(), in.at(1).get<u32>()}, in.at(2).get<std::vector<u16>>()};
}
static void to_json(nlohmann::json& out, const Division::Unit& unit) { (out = unit.parts).push_back(unit.cost); }
static void from_json(const nlohmann::json& in, Division::Unit& unit) {
  unit = {in.get<Division::Branching>(), in.at(3).get<u64>()};
}
static void to_json(nlohmann::json& out, const Division& division) {
  out = {{"roots", division.roots}, {"branchings", division.branchings},
         {"units", division.units}, {"by_square", division.by_square},
         {"nodes", division.nodes}, {"finished_nodes", division.finished_nodes}};
  if (division.anchored) out["anchored"] = true;
}
static void from_json(const nlohmann::json& in, Division& division) {
  const Division usual;
  division = {in.value("roots", usual.roots), in.value("branchings", usual.branchings),
              in.value("units", usual.units), in.value("by_square", false),
              in.value("nodes", usual.nodes), in.value("finished_nodes", usual.finished_nodes),
              in.value("anchored", false)};
}

}  // namespace squares

template <class Division>
std::string division_text(const Division& division) {
  return nlohmann::json(division).dump();
}

template <class Division>
Division division_from(const std::string& text) try {
  const auto stored = nlohmann::json::parse(text);
  auto division = stored.get<Division>();
  const nlohmann::json understood = division;
  if (understood == stored) return division;
  for (const nlohmann::json& change : nlohmann::json::diff(stored, understood)) {
    if (change["op"] != "add") throw InputError("a stored recipe needs a newer version of queens");
  }
  return division;
} catch (const nlohmann::json::exception& error) {
  throw InputError(std::string("a stored recipe cannot be read: ") + error.what());
}

template std::string division_text(const split::Division&);
template std::string division_text(const backtrack::Division&);
template std::string division_text(const lines::Division&);
template std::string division_text(const cliques::Division&);
template std::string division_text(const torus::Division&);
template std::string division_text(const prices::Division&);
template std::string division_text(const squares::Division&);
template split::Division division_from(const std::string&);
template backtrack::Division division_from(const std::string&);
template lines::Division division_from(const std::string&);
template cliques::Division division_from(const std::string&);
template torus::Division division_from(const std::string&);
template prices::Division division_from(const std::string&);
template squares::Division division_from(const std::string&);

}  // namespace queens
