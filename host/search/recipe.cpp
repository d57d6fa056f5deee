#include "host/search/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "queens/errors.hpp"

namespace queens {
namespace {

constexpr std::array<std::string_view, 3> goal_names{"all", "best", "first"};

// Without the divisions, which are JSON already, and may be long.
nlohmann::json heading_of(const Recipe& recipe) {
  nlohmann::json heading;
  heading["searches"] = nlohmann::json::array();
  for (const SearchRecipe& search : recipe.searches) {
    nlohmann::json& entry = heading["searches"].emplace_back();
    entry["engine"] = search.engine;
    entry["goal"] = goal_names.at(static_cast<std::size_t>(search.goal.kind));
    entry["bound"] = search.goal.bound;
    entry["boards"] = search.goal.boards;
    entry["symmetry"] = static_cast<int>(search.symmetry);
  }
  if (!recipe.witness) return heading;
  heading["score"] = recipe.witness->score;
  heading["witness"] = nlohmann::json::array();
  for (const auto [square, piece] : recipe.witness->placement) {
    heading["witness"].push_back(std::array{square.row, square.column, static_cast<int>(piece)});
  }
  return heading;
}

}  // namespace

std::string Question::name() const {
  return fmt::format("problem {}{}{}", problem, added ? fmt::format(" with {} added", *added) : "",
                     through ? fmt::format(" through {},{}", through->row, through->column) : "");
}

std::string SearchId::key() const { return fmt::format("{}, search {}", question.name(), index); }

std::string to_text(const Recipe& recipe) {
  std::string text = heading_of(recipe).dump();
  for (const SearchRecipe& search : recipe.searches) (text += '\n') += search.division;
  return text;
}

Recipe recipe_from(const std::string& text) try {
  std::size_t end = text.find('\n');
  const auto heading = nlohmann::json::parse(text.substr(0, end));
  Recipe recipe;
  for (const nlohmann::json& entry : heading.at("searches")) {
    const auto kind = std::ranges::find(goal_names, entry.at("goal").get<std::string>()) - goal_names.begin();
    const std::size_t begin = end + 1;
    end = text.find('\n', begin);
    recipe.searches.push_back({entry.at("engine").get<std::string>(),
                               {static_cast<Goal::Kind>(kind % std::ssize(goal_names)), entry.at("bound").get<int>(),
                                entry.at("boards").get<std::size_t>()},
                               text.substr(begin, end - begin),
                               static_cast<Symmetry>(entry.at("symmetry").get<u8>())});
  }
  if (heading.contains("witness")) {
    recipe.witness = {{}, heading.at("score").get<int>()};
    for (const auto [row, column, letter] : heading["witness"].get<std::vector<std::array<int, 3>>>()) {
      recipe.witness->placement.push_back({{row, column}, static_cast<Piece>(letter)});
    }
  }
  if (to_text(recipe) != text) throw InputError("a stored recipe needs a newer version of queens");
  return recipe;
} catch (const nlohmann::json::exception& error) {
  throw InputError(std::string("a stored recipe cannot be read: ") + error.what());
}

std::optional<Recipe> common_recipe(Recipe one, Recipe other) {
  for (std::size_t at = 0; at < std::min(one.searches.size(), other.searches.size()); ++at) {
    std::size_t& boards = one.searches[at].goal.boards;
    boards = other.searches[at].goal.boards = std::min(boards, other.searches[at].goal.boards);
  }
  return to_text(one) == to_text(other) ? std::optional(one) : std::nullopt;
}

}  // namespace queens
