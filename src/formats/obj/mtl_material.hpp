#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

}  // namespace meshkiln::obj
