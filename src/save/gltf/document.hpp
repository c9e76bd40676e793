#pragma once

#include <array>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/json_writer.hpp"
#include "meshkiln/scene.hpp"
#include "save/gltf/binary.hpp"
#include "save/gltf/compress/compress.hpp"
#include "save/side_files.hpp"

namespace meshkiln::gltf {

/// A glTF document while it is being encoded.
struct Document {
  /// The arguments must outlive it. Without `files`, images go into the buffer.
  Document(const Scene& source, SideFiles* files, const PackedRotations* packed_rotations);

  /// Whether the scene comes from `compress`.
  [[nodiscard]] bool is_compressed() const { return rotations != nullptr; }

  /// Notes an extension without which the file cannot be shown.
  void require(std::string_view extension);

  /// Whether a clip points at something under `prefix`, which must then be written even if it
  /// holds only defaults.
  [[nodiscard]] bool is_animated(const std::string& prefix) const;

  /// Writes the member `key`, unless `items` is empty, by calling `write(*this, item)` on each.
  template <class T, class Write>
  void list(std::string_view key, const std::vector<T>& items, const Write& write) {
    if (items.empty()) return;
    json.key(key).begin_array();
    for (const T& item : items) write(*this, item);
    json.end_array();
  }

  /// Writes the member `key`, unless `index` is none.
  template <class T>
  void reference(std::string_view key, Index<T> index) {
    if (index) json.field(key, index.value);
  }

  const Scene& scene;
  SideFiles* side_files;
  const PackedRotations* rotations;
  JsonWriter json;
  Binary binary;
  std::set<std::string_view> extensions_used{};
  std::set<std::string_view> extensions_required{};
  std::set<std::string_view> pointers{};
  /// The names of unknown extensions, for `extensions_used` to point at.
  std::set<std::string> names{};
};

/// One JSON object: its own members first, then any extensions, then `end`.
class Object {
 public:
  /// An empty name is left out.
  explicit Object(Document& document, std::string_view name = {});

  /// Ends the previous extension and starts this one. `name` must outlive the document.
  JsonWriter& extension(std::string_view name);
  /// Writes the unknown ones last.
  void end_extensions(const std::vector<UnknownExtension>& unknown);
  void end(const Metadata& metadata = {});

 private:
  JsonWriter& extension_key(std::string_view name);

  Document& document_;
  bool in_extensions_ = false;
  bool in_extension_ = false;
};

inline std::array<float, 2> numbers(Vec2 v) { return {v.x, v.y}; }
inline std::array<float, 3> numbers(Vec3 v) { return {v.x, v.y, v.z}; }
inline std::array<float, 4> numbers(Quat q) { return {q.x, q.y, q.z, q.w}; }

}  // namespace meshkiln::gltf
