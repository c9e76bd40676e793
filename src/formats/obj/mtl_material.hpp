#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "material/source_material.hpp"
#include "material/texture_table.hpp"

namespace meshkiln::obj {

struct MtlStatement {
  /// In lower case.
  std::string keyword;
  std::string_view argument;
  std::uint64_t line = 0;
};

/// What the opening comments of a library and its model say of the program that wrote them.
struct MtlWriter {
  /// Set if Blender did: its version times 100, such as 293.
  std::optional<int> blender_version{};
  bool srgb_colors = false;
  /// `Ks` is Blender's Specular input, not the colour of a highlight.
  bool specular_level = false;
};

/// A `newmtl` and the statements after it.
struct MtlDefinition {
  /// The library's.
  std::string path;
  MtlWriter writer{};
  std::vector<MtlStatement> statements{};
};

/// Finds the definition's textures and converts it.
[[nodiscard]] Material convert_definition(const std::string& name, const MtlDefinition& definition,
                                          TextureTable& textures, ReadContext& context);

/// The argument of an MTL statement such as `map_Kd`.
struct MapArgument {
  /// May hold spaces. Empty if the statement names no file.
  std::string_view file;
  /// What the options say. It has no image yet.
  SourceMap map;
};

/// Options may stand before the file's name and after it.
[[nodiscard]] MapArgument parse_map_statement(std::string_view argument);

}  // namespace meshkiln::obj
