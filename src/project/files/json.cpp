#include "project/files/json.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/text.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln {
namespace {

std::string pointer_token(std::string_view key) {
  std::string token;
  for (const char c : key) {
    if (c == '~' || c == '/') {
      token += c == '~' ? "~0" : "~1";
    } else {
      token += c;
    }
  }
  return token;
}

struct JsonPath {
  std::string pointer{};
  /// The last step, if it is to a member.
  std::string name{};
};

/// The way from `from` down to `target`, if it lies below.
std::optional<JsonPath> path_to(const Json& from, const Json& target) {
  if (&from == &target) return JsonPath{};
  if (!from.is_structured()) return std::nullopt;
  for (const auto& [key, item] : from.items()) {
    std::optional<JsonPath> path = path_to(item, target);
    if (!path) continue;
    if (&item == &target && from.is_object()) path->name = key;
    path->pointer.insert(0, "/" + pointer_token(key));
    return path;
  }
  return std::nullopt;
}

}  // namespace

Result<Json> parse_json(const Bytes& bytes, const std::string& file,
                        std::vector<std::string>* order) {
  const std::string text = to_utf8(as_text(decode_text(bytes).span()));
  Result<Json> json = parse_json_text(text, order);
  if (json) return json;
  json.error().where.file = file;
  const std::size_t marker = text.find("\n<<<<<<< ");
  if (marker == std::string::npos) return json;
  return fail(
      diagnose(Code::syntax_error,
               Description{.message = "a merge conflict is left in the file",
                           .hint = "keep the lines that belong, and remove the conflict markers"},
               {.file = file, .line = line_at(text, marker + 1)}));
}

void write_json(JsonWriter& out, const Json& json) {
  if (json.is_object()) {
    out.begin_object();
    for (const auto& [name, member] : json.items()) write_json(out.key(name), member);
    out.end_object();
  } else if (json.is_array()) {
    out.begin_array();
    for (const Json& item : json) write_json(out, item);
    out.end_array();
  } else if (json.is_string()) {
    out.value(string_or_empty(&json));
  } else if (json.is_boolean()) {
    out.value(json.get<bool>());
  } else if (json.is_null()) {
    out.raw("null");
  } else if (json.is_number_float() || std::abs(json.get<double>()) < 0x1p53) {
    out.value(json.get<double>());
  } else if (json.is_number_unsigned()) {
    // Another tool's 64-bit ID has more digits than a double keeps.
    out.value(json.get<std::uint64_t>());
  } else {
    out.value(json.get<std::int64_t>());
  }
}

std::string canonical_text(const Json& json) {
  JsonWriter out;
  write_json(out, json);
  return out.take();
}

std::string one_a_line(std::span<const std::string> rows) {
  if (rows.empty()) return "[]";
  std::string text = "[";
  for (const std::string& row : rows) text.append("\n    ").append(row).append(",");
  text.back() = '\n';
  return text + "  ]";
}

JsonReader::JsonReader(const Json& root, std::string file, std::string pointer)
    : root_(root), file_(std::move(file)), pointer_(std::move(pointer)) {}

bool JsonReader::expect(const Json& value, bool holds, std::string_view wanted) {
  if (!holds) refuse(value, wanted);
  return holds;
}

const Json& JsonReader::member(const Json& object, std::string_view key) {
  static const Json absent;
  if (const Json* found = find_member(object, key)) return *found;
  refuse(object, fmt::format("an object with \"{}\"", key));
  return absent;
}

const std::string& JsonReader::text(const Json& value) {
  expect(value, value.is_string(), "a string");
  return string_or_empty(&value);
}

double JsonReader::number(const Json& value) {
  return expect(value, value.is_number(), "a number") ? value.get<double>() : 0;
}

std::uint32_t JsonReader::whole_number(const Json& value) {
  const double n = value.is_number() ? value.get<double>() : -1;
  if (n >= 0 && n <= UINT32_MAX && n == std::floor(n)) {
    return static_cast<std::uint32_t>(n);
  }
  refuse(value, "a whole number that is not negative");
  return 0;
}

bool JsonReader::boolean(const Json& value) {
  return expect(value, value.is_boolean(), "true or false") && value.get<bool>();
}

Guid JsonReader::guid(const Json& value) {
  const Guid parsed = parse_guid(string_or_empty(&value)).value_or(Guid{});
  if (!parsed) refuse(value, "a GUID, written as 8-4-4-4-12 hex digits");
  return parsed;
}

AssetKind JsonReader::kind(const Json& value) {
  const std::optional<AssetKind> parsed = parse_asset_kind(string_or_empty(&value));
  if (!parsed) refuse(value, "mesh, material, texture, scene, skeleton, skin or clip");
  return parsed.value_or(AssetKind::mesh);
}

Digest JsonReader::digest(const Json& value) {
  const std::optional<Digest> parsed = parse_digest(string_or_empty(&value));
  if (!parsed) refuse(value, "32 hex digits");
  return parsed.value_or(Digest{});
}

std::span<const Json> JsonReader::elements(const Json& value) {
  if (!expect(value, value.is_array(), "an array")) return {};
  return value.get_ref<const Json::array_t&>();
}

const Json& JsonReader::object(const Json& value) {
  static const Json empty = Json::object();
  return expect(value, value.is_object(), "an object") ? value : empty;
}

void JsonReader::check_version(std::string_view format, std::uint32_t newest) {
  const Json& value = member(root_, "version");
  const std::uint32_t version = whole_number(value);
  if (version >= 1 && version <= newest) return;
  Diagnostic error = diagnose(UnsupportedVersion{std::string(format), std::to_string(version),
                                                 fmt::format("up to {}", newest)});
  error.hint = "use the release of meshkiln that wrote it, or a newer one";
  refuse(value, std::move(error));
}

void JsonReader::refuse(const Json& value, std::string_view wanted) {
  if (error_) return;
  const std::string name = path_to(root_, value).value_or(JsonPath{}).name;
  const std::string subject = name.empty() ? "the value" : "'" + name + "'";
  const bool is_short = !value.is_structured() || value.empty();
  const std::string found = is_short ? ", not " + canonical_text(value) : "";
  refuse(value,
         diagnose(Code::invalid_value,
                  Description{.message = fmt::format("{} must be {}{}", subject, wanted, found),
                              .expected = std::string(wanted),
                              .hint = "correct the file, or restore it from version control"},
                  {}));
}

void JsonReader::refuse(const Json& value, Diagnostic error) {
  if (error_) return;
  error.where = {.file = file_,
                 .pointer = pointer_ + path_to(root_, value).value_or(JsonPath{}).pointer};
  error_ = std::move(error);
}

Result<void> JsonReader::outcome() const {
  if (error_) return fail(*error_);
  return {};
}

}  // namespace meshkiln
