#pragma once

// `SOURCE.meta.json`, as docs/sidecar-format.md describes it.

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "project/files/json.hpp"
#include "project/files/project_files.hpp"
#include "project/identity/aliases.hpp"
#include "project/identity/side_file_record.hpp"
#include "project/identity/traits.hpp"

namespace meshkiln {

/// The `importer` of an image file. A model's is the name of its format.
inline constexpr std::string_view image_importer = "image";

/// An ID, and what is known of the asset that has it.
struct Entry {
  Guid guid{};
  AssetKind kind = AssetKind::mesh;
  std::string key{};
  /// As `SourceAsset::name`.
  std::string name{};
  Traits traits{};

  /// Whether the key ends in a suffix such as "#2", which is never used to match.
  [[nodiscard]] bool is_labelled() const;
  friend bool operator==(const Entry&, const Entry&) = default;
};

struct Sidecar {
  Guid guid{};
  std::string importer{};
  /// Where in the project the source was, which tells an original from its copy.
  std::string path{};
  /// The overrides.
  Json settings = Json::object();
  /// Both are sorted by key.
  std::vector<Entry> assets{};
  std::vector<Entry> removed{};
  /// They lead to an entry of either list, or to `guid`.
  Aliases aliases{};
  /// Top-level members that other tools put there, in the file's order.
  std::vector<std::pair<std::string, Json>> foreign{};
  SideFileRecord side_files{};

  /// Null if no live entry has the key or GUID.
  [[nodiscard]] const Entry* find(std::string_view key) const;
  [[nodiscard]] const Entry* find(const Guid& id) const;
  /// Its own GUID, those of its entries and tombstones, and their aliases.
  [[nodiscard]] std::vector<Guid> all_guids() const;
  friend bool operator==(const Sidecar&, const Sidecar&) = default;
};

[[nodiscard]] std::string sidecar_path(std::string_view source);

void sort_entries(std::vector<Entry>& entries);

/// Settings are not checked here. Fails with `syntax_error`, `invalid_value` or
/// `unsupported_version`.
[[nodiscard]] Result<Sidecar> parse_sidecar(const Bytes& bytes, const std::string& file);
[[nodiscard]] std::string to_string(const Sidecar& sidecar);

}  // namespace meshkiln
