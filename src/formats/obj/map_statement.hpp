#pragma once

#include <string_view>

#include "material/source_material.hpp"

namespace meshkiln::obj {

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
