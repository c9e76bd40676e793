#pragma once

// The JSON of sidecars, settings, receipts and catalogs.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/json.hpp"
#include "core/json_writer.hpp"
#include "meshkiln/guid.hpp"
#include "meshkiln/result.hpp"
#include "project/files/digest.hpp"

namespace meshkiln {

/// `parse_json_text` for a file in any Unicode encoding, which people edit and merge.
[[nodiscard]] Result<Json> parse_json(const Bytes& bytes, const std::string& file,
                                      std::vector<std::string>* order = nullptr);

/// Sidecars and digests hold this spelling, whose numbers and escapes differ from nlohmann's.
void write_json(JsonWriter& out, const Json& json);
[[nodiscard]] std::string canonical_text(const Json& json);

/// `rows` as the elements of an array, one a line, for a member indented by two spaces.
[[nodiscard]] std::string one_a_line(std::span<const std::string> rows);

/// Typed access to one document. The first fault is kept and a default returned, so that callers
/// read straight through and ask for the `outcome` once.
class JsonReader {
 public:
  /// `pointer` says where in `file` the root stands.
  JsonReader(const Json& root, std::string file, std::string pointer = {});

  /// A member that must be there. A null value if it is not.
  [[nodiscard]] const Json& member(const Json& object, std::string_view key);

  [[nodiscard]] const std::string& text(const Json& value);
  [[nodiscard]] double number(const Json& value);
  [[nodiscard]] std::uint32_t whole_number(const Json& value);
  [[nodiscard]] bool boolean(const Json& value);
  [[nodiscard]] Guid guid(const Json& value);
  [[nodiscard]] AssetKind kind(const Json& value);
  [[nodiscard]] Digest digest(const Json& value);
  [[nodiscard]] std::span<const Json> elements(const Json& value);
  /// `value`, or an empty object if it is none.
  [[nodiscard]] const Json& object(const Json& value);

  /// Refuses a "version" of the root that is not from 1 to `newest`. `format` names the document.
  void check_version(std::string_view format, std::uint32_t newest);

  /// Records `invalid_value`. `wanted` completes "it must be ...".
  void refuse(const Json& value, std::string_view wanted);
  /// Records `error`, located at `value`.
  void refuse(const Json& value, Diagnostic error);

  [[nodiscard]] Result<void> outcome() const;

 private:
  bool expect(const Json& value, bool holds, std::string_view wanted);

  const Json& root_;
  std::string file_;
  std::string pointer_;
  std::optional<Diagnostic> error_;
};

}  // namespace meshkiln
