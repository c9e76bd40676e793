#include "core/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace meshkiln {
namespace {

constexpr std::size_t max_json_depth = 32;

/// nlohmann's SAX interface. Its own builder has no bound on depth, rounds long integers, and
/// with a callback takes quadratic time over a list of objects.
struct JsonBuilder {
  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& written) {
    if (written.find_first_not_of("-0123456789") != std::string::npos) return add(value);
    fault.message = "the integer " + written.substr(0, 40) + " does not fit in 64 bits";
    return false;
  }
  bool string(const std::string& value) { return add(value); }
  static bool binary(const Json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return enter(Json::value_t::object); }
  bool start_array(std::size_t /*size*/) { return enter(Json::value_t::array); }
  bool end_object() { return end_array(); }
  bool end_array() {
    open.pop_back();
    return true;
  }
  bool key(const std::string& name) {
    const auto [member, is_new] = open.back()->get_ref<Json::object_t&>().try_emplace(name);
    if (is_new && order != nullptr && open.size() == 1) order->push_back(name);
    slot = &member->second;
    return true;
  }
  bool parse_error(std::size_t read, const std::string& /*token*/, const Json::exception& error) {
    const std::string_view what = error.what();
    const std::size_t colon = what.find(": ");
    const std::string_view reason =
        colon == std::string_view::npos ? "a number is too large" : what.substr(colon + 2);
    fault.message = reason.substr(0, reason.find("; last read"));
    offset = read - 1;
    return false;
  }

  bool add(Json value) {
    if (open.size() >= max_json_depth) {
      fault = {.message = "the JSON is nested 32 or more levels deep",
               .hint = "flatten it; this bound is fixed, and no --limit raises it"};
      return false;
    }
    if (!open.empty() && open.back()->is_array()) slot = &open.back()->emplace_back();
    *slot = std::move(value);
    return true;
  }
  bool enter(Json::value_t type) {
    if (!add(type)) return false;
    open.push_back(slot);
    return true;
  }

  /// Where the next value goes, unless it is an element.
  Json* slot;
  std::vector<std::string>* order;
  std::vector<Json*> open{};
  Description fault{.message = "this is not valid JSON",
                    .expected = "JSON",
                    .hint = "correct the file, or restore it from version control"};
  std::optional<std::size_t> offset{};
};

}  // namespace

bool has_stray_bytes(std::string_view text) {
  return text.starts_with('\xEF') || text.find('\0') != std::string_view::npos;
}

Result<Json> parse_json_text(std::string_view text, std::vector<std::string>* order) {
  Json root;
  JsonBuilder builder{.slot = &root, .order = order};
  if (Json::sax_parse(text, &builder) && !has_stray_bytes(text)) return root;
  Location where;
  if (builder.offset) where.line = line_at(text, std::min(*builder.offset, text.size()));
  return fail(diagnose(Code::syntax_error, std::move(builder.fault), std::move(where)));
}

const Json* find_member(const Json& object, std::string_view name) {
  const auto found = object.find(name);
  return found != object.end() ? &*found : nullptr;
}

const std::string& string_or_empty(const Json* value) {
  static const std::string empty;
  return value != nullptr && value->is_string() ? value->get_ref<const std::string&>() : empty;
}

bool is_json(std::string_view text) { return !has_stray_bytes(text) && Json::accept(text); }

std::string compact_json(std::string_view text) {
  std::string compact;
  if (!is_json(text)) return compact;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') quoted = !quoted;
    if (quoted || text[i] > ' ') compact += text[i];
    if (text[i] == '\\') compact += text[++i];
  }
  return compact;
}

std::optional<std::string> unescape_json(std::string_view escaped) {
  Result<Json> text = parse_json_text('"' + std::string(escaped) + '"');
  if (!text) return std::nullopt;
  return std::move(text->get_ref<std::string&>());
}

}  // namespace meshkiln
