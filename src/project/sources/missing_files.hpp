#pragma once

// Which of a model's textures and material libraries it may be cooked without.

#include <string>

#include "project/sources/load_source.hpp"

namespace meshkiln {

/// Sets `loaded.side_files.missing`: all that the load has missed if the source is new, and else
/// what is left of those that its sidecar records.
void record_missing_files(const Project& project, const Source& source, LoadedSource& loaded);

/// Whether the warning is about a texture that the record excuses.
[[nodiscard]] bool is_recorded(const Diagnostic& warning, const SideFileRecord& record);

/// What `next` knows that a cook needs and `stored` does not have, for people. Empty if nothing.
[[nodiscard]] std::string news_of(const SideFileRecord& stored, const SideFileRecord& next);

}  // namespace meshkiln
