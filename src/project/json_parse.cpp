#include <simdjson.h>

#include <cmath>

#include "core/text.hpp"
#include "project/json.hpp"

namespace meshkiln {
namespace {

/// Also bounds the recursion of everything that walks a `Json`.
constexpr std::size_t max_depth = 32;

/// Empty unless it is written as an integer.
std::string digits_of(simdjson::dom::element element) {
  if (std::uint64_t whole = 0; element.get(whole) == simdjson::SUCCESS)
    return std::to_string(whole);
  if (std::int64_t whole = 0; element.get(whole) == simdjson::SUCCESS) return std::to_string(whole);
  return {};
}

void copy_element(simdjson::dom::element element, Json& json) {
  if (simdjson::dom::object object; element.get(object) == simdjson::SUCCESS) {
    json.type = Json::Type::object;
    json.items.reserve(object.size());
    for (const simdjson::dom::key_value_pair member : object) {
      json.items.push_back({.name = std::string(member.key)});
      copy_element(member.value, json.items.back());
    }
  } else if (simdjson::dom::array array; element.get(array) == simdjson::SUCCESS) {
    json.type = Json::Type::array;
    json.items.reserve(array.size());
    for (const simdjson::dom::element item : array) copy_element(item, json.items.emplace_back());
  } else if (std::string_view text; element.get(text) == simdjson::SUCCESS) {
    json.type = Json::Type::string;
    json.text = text;
  } else if (bool flag = false; element.get(flag) == simdjson::SUCCESS) {
    json.type = Json::Type::boolean;
    json.number = flag ? 1 : 0;
  } else if (element.get(json.number) == simdjson::SUCCESS) {
    json.type = Json::Type::number;
    // Another tool's 64-bit ID has more digits than a double keeps.
    if (std::abs(json.number) >= 0x1p53) json.text = digits_of(element);
  }
}

}  // namespace

Result<Json> parse_json(const Bytes& bytes, const std::string& file) {
  const std::string text = to_utf8(as_text(decode_text(bytes).span()));
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  simdjson::error_code error = parser.allocate(text.size(), max_depth);
  if (error == simdjson::SUCCESS) error = parser.parse(text.data(), text.size()).get(root);
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error == simdjson::DEPTH_ERROR) {
    const Description description{
        .message = "the JSON is nested " + std::to_string(max_depth) + " or more levels deep",
        .hint = "flatten it; this bound is fixed, and no --limit raises it"};
    return fail(diagnose(Code::syntax_error, description, {.file = file}));
  }
  if (error != simdjson::SUCCESS) return fail(explain_bad_json(text, file));
  Json json;
  copy_element(root, json);
  return json;
}

}  // namespace meshkiln
