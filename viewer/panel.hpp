#pragma once

#include "session.hpp"

namespace meshkiln::viewer {

/// Valid UTF-8 with control characters written as escapes, as the library shows a file's name.
[[nodiscard]] inline std::string escaped(std::string_view name) {
  return to_string(Location{.file = std::string(name)});
}

/// Lays the panel out at the window's left edge, within a Dear ImGui frame.
void show_panel(Session& session, float width);

}  // namespace meshkiln::viewer
