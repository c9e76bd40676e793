#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "project/files/json.hpp"
#include "project/files/path_patterns.hpp"
#include "steps/option.hpp"

namespace meshkiln {

/// Its hint is the nearest of `names`, or else all of them.
[[nodiscard]] Diagnostic unknown_setting(const std::string& name,
                                         const std::vector<std::string>& names);

/// Null stands for a setting that is left out.
[[nodiscard]] const Json* find_setting(const Json& object, std::string_view name);

/// Reads JSON into the fields that rows of the option table refer to.
class SettingsReader : public JsonReader {
 public:
  using JsonReader::JsonReader;

  /// From here on, rows go by the names of their fields. The keys of a map stay as they are.
  void use_snake_case() { is_snake_case_ = true; }

  /// `json` may also be `true`, which sets nothing.
  void read_rows(const option::Rows& rows, const Json& json);
  void refuse_unknown(const Json& json, const std::vector<std::string>& names);
  /// The list of patterns that is the member `name`, which has been read.
  PathPatterns patterns(const Json& json, std::string_view name);
  /// A step is `true`, `false` or an object of its options.
  bool is_on(const Json& step);

 private:
  void read_row(const option::Row& row, const Json& json);
  void read(bool* target, const Json& json);
  void read(std::optional<bool>* target, const Json& json);
  void read(const option::Path& target, const Json& json);
  void read(Guid* target, const Json& json);
  void read(const option::Number& target, const Json& json);
  void read(const option::Numbers& target, const Json& json);
  void read(const option::Choice& target, const Json& json);
  void read(const option::Text& target, const Json& json);
  void read(const option::Object& target, const Json& json);
  void read(const option::List& target, const Json& json);

  bool is_snake_case_ = false;
};

}  // namespace meshkiln
