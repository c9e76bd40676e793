#include "cli/option_flag.hpp"

#include <algorithm>

#include "core/text.hpp"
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
  } else if (const auto* list = std::get_if<option::List>(&row.value)) {
    for (const std::string& word : typed.words) {
      const auto item = std::get<option::Text>(list->add({}).value);
      *item.value = word;
      if (item.is_refused()) return fail(InvalidArgument{name, "empty", std::string(item.allowed)});
    }
  } else {
    bool& is_on = *std::get<bool*>(row.value);
    is_on = row.flag.value_name.empty() ? !is_on : typed.word == row.flag.value_name;
  }
  return {};
}

}  // namespace meshkiln::cli
