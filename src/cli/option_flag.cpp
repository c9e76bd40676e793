#include "cli/option_flag.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/number.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::cli {
namespace {

std::string help_of(const option::Row& row) {
  std::string help(row.help);
  std::string usual;
  if (const auto* number = std::get_if<option::Number>(&row.value); number && number->value) {
    usual = number->print(*number->value);
  } else if (const auto* choice = std::get_if<option::Choice>(&row.value);
             choice && choice->value) {
    usual = choice->names[*choice->value];
  } else if (const auto* is_on = std::get_if<bool*>(&row.value); is_on && **is_on) {
    help = "Do not " + lowercase(help);
  } else if (std::holds_alternative<option::List>(row.value)) {
    help += "; may be repeated";
  }
  return usual.empty() || !row.flag.has_default ? help : help + "; the default is " + usual;
}

std::string one_of(const std::vector<std::string_view>& names) {
  std::string text;
  for (const std::string_view name : names)
    text.append(text.empty() ? "one of " : ", ").append(name);
  return text;
}

/// Empty unless all of `text` is numbers with commas between them.
std::vector<float> comma_separated_numbers(std::string_view text) {
  std::vector<float> numbers;
  const char* end = text.data() + text.size();
  for (const char* at = text.data();; ++at) {
    at = parse_number(at, end, numbers.emplace_back(), DecimalComma::no);
    if (at == end) return numbers;
    if (at == nullptr || *at != ',') return {};
  }
}

/// Returns what `text` must be, or nothing if it was taken.
std::string set_from_text(const option::Row& row, std::string_view text) {
  if (const auto* number = std::get_if<option::Number>(&row.value)) {
    double given = 0;
    const char* end = text.data() + text.size();
    const bool fits = !text.empty() && parse_word(text, end, given) && number->allows(given);
    if (!fits) return number->allowed();
    number->set(given);
  } else if (const auto* choice = std::get_if<option::Choice>(&row.value)) {
    const auto found = std::ranges::find(choice->names, text);
    if (found == choice->names.end()) return one_of(choice->names);
    choice->set(static_cast<std::size_t>(found - choice->names.begin()));
  } else if (const auto* words = std::get_if<option::Text>(&row.value)) {
    *words->value = text;
    if (text.empty()) return "some text";
  } else if (const auto* numbers = std::get_if<option::Numbers>(&row.value)) {
    const std::vector<float> given = comma_separated_numbers(text);
    if (!numbers->allows(given)) return numbers->allowed();
    numbers->set(given);
  } else if (const auto* path = std::get_if<option::Path>(&row.value)) {
    path->set(std::string(text));
  } else if (std::holds_alternative<option::Object>(row.value)) {
    return "given one member at a time, after a dot";
  } else if (!text.empty() && text != "true" && text != "false") {
    return "true or false";
  } else if (const auto* is_on = std::get_if<bool*>(&row.value)) {
    **is_on = text != "false";
  } else {
    *std::get<std::optional<bool>*>(row.value) = text != "false";
  }
  return {};
}

/// Reads an object of plain options from text such as "name=Raise,end=0.5,loop".
Result<void> set_members(const std::string& flag, const option::Rows& rows, std::string_view text) {
  std::vector<std::string_view> names;
  for (const option::Row& row : rows) names.push_back(row.name);
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find(','));
    text.remove_prefix(std::min(text.size(), part.size() + 1));
    const std::string_view name = part.substr(0, part.find('='));
    const auto row = std::ranges::find(rows, trim(name), &option::Row::name);
    const std::string allowed =
        row == rows.end()
            ? "OPTION=VALUE, where OPTION is " + one_of(names)
            : set_from_text(*row, part.substr(std::min(part.size(), name.size() + 1)));
    if (!allowed.empty()) return fail(InvalidArgument{flag, fmt::format("'{}'", part), allowed});
  }
  return {};
}

Result<void> add_item(const std::string& flag, const option::List& list, const std::string& word) {
  const option::Row row = list.add({});
  if (const auto* object = std::get_if<option::Object>(&row.value)) {
    return set_members(flag, object->rows(true), word);
  }
  const auto& item = std::get<option::Text>(row.value);
  *item.value = word;
  if (item.is_refused()) return fail(InvalidArgument{flag, "empty", std::string(item.allowed)});
  return {};
}

/// Sets one member of one item in a map of objects, from a word such as "Shell:metallic=0" or
/// "Shell:textures.baseColor=a.png".
Result<void> set_map_member(const option::Flag& flag, const option::List& map,
                            std::string_view word) {
  // Keys and values may hold colons, as Maya's names and Windows' paths do.
  const std::size_t equals = word.find('=', word.find(':'));
  const auto refuse = [&](std::string allowed) {
    return fail(
        InvalidArgument{std::string(flag.name), fmt::format("'{}'", word), std::move(allowed)});
  };
  if (equals == std::string_view::npos) return refuse(std::string(flag.value_name));
  const std::size_t colon = word.rfind(':', equals);
  option::Row row = map.add(std::string(word.substr(0, colon)));
  for (std::size_t start = colon + 1, end = colon; end < equals; start = end + 1) {
    end = std::min(word.find('.', start), equals);
    const auto* object = std::get_if<option::Object>(&row.value);
    if (object == nullptr) return refuse(fmt::format("without a member after {}", row.name));
    const option::Rows rows = object->rows(false);
    const auto found = std::ranges::find(rows, word.substr(start, end - start), &option::Row::name);
    if (found == rows.end()) {
      std::vector<std::string_view> names;
      for (const option::Row& each : rows) names.push_back(each.name);
      return refuse("about " + one_of(names));
    }
    row = *found;
  }
  std::string allowed = set_from_text(row, word.substr(equals + 1));
  if (allowed.empty()) return {};
  return refuse(std::move(allowed));
}

}  // namespace

Argument argument_for(const option::Row& row, TypedFlag& typed) {
  const option::Flag& flag = row.flag;
  Argument argument{std::string(flag.name), &typed.is_given, help_of(row),
                    std::string(flag.value_name)};
  if (const auto* number = std::get_if<option::Number>(&row.value)) {
    argument.target = &typed.real;
    if (number->kind == option::Number::Kind::whole) argument.target = &typed.whole;
  } else if (const auto* choice = std::get_if<option::Choice>(&row.value)) {
    argument.target = &typed.word;
    argument.choices = {choice->names.begin(), choice->names.end()};
  } else if (std::holds_alternative<option::Text>(row.value)) {
    argument.target = &typed.word;
  } else if (std::holds_alternative<option::List>(row.value)) {
    argument.target = &typed.words;
  }
  if (!std::holds_alternative<bool*>(argument.target)) argument.given = &typed.is_given;
  return argument;
}

Result<void> set_from_flag(const option::Row& row, const TypedFlag& typed) {
  const std::string name(row.flag.name);
  if (const auto* number = std::get_if<option::Number>(&row.value)) {
    const bool is_whole = number->kind == option::Number::Kind::whole;
    const double given = is_whole ? double(typed.whole) : double(typed.real);
    if (!number->allows(given))
      return fail(InvalidArgument{name, number->print(given), number->allowed()});
    number->set(given);
  } else if (const auto* choice = std::get_if<option::Choice>(&row.value)) {
    const auto found = std::ranges::find(choice->names, typed.word);
    if (found != choice->names.end())
      choice->set(static_cast<std::size_t>(found - choice->names.begin()));
  } else if (const auto* text = std::get_if<option::Text>(&row.value)) {
    *text->value = typed.word;
  } else if (row.flag.value_name.find("MEMBER") != std::string_view::npos) {
    for (const std::string& word : typed.words) {
      MESHKILN_CHECK(set_map_member(row.flag, std::get<option::List>(row.value), word));
    }
  } else if (const auto* list = std::get_if<option::List>(&row.value)) {
    for (const std::string& word : typed.words) MESHKILN_CHECK(add_item(name, *list, word));
  } else {
    bool& is_on = *std::get<bool*>(row.value);
    is_on = row.flag.value_name.empty() ? !is_on : typed.word == row.flag.value_name;
  }
  return {};
}

}  // namespace meshkiln::cli
