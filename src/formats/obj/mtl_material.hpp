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

/// A `newmtl` and the statements after it.
struct MtlDefinition {
  /// The library's.
  std::string path;
  /// Set if Blender wrote it: its version times 100, such as 293.
  std::optional<int> blender_version{};
  std::vector<MtlStatement> statements{};
};

/// Finds the definition's textures and converts it.
[[nodiscard]] Material convert_definition(const std::string& name, const MtlDefinition& definition,
                                          TextureTable& textures, ReadContext& context);

}  // namespace meshkiln::obj
