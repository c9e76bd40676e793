#pragma once

// Which of a model's textures and material libraries it may be cooked without.

#include <optional>
#include <string>

#include "project/sources/load_source.hpp"

namespace meshkiln {

/// Sets `loaded.side_files.missing`: all that the load has missed if the source is new, and else
/// what is left of those that its sidecar records, with what those that have turned up lack.
void record_missing_files(const Project& project, const Source& source, LoadedSource& loaded);

/// The error for a library that was found by name in place of one that the model had before. It
/// may be the same one, moved: only the materials can tell.
[[nodiscard]] std::optional<Diagnostic> find_replaced_library(const SideFileRecord& stored,
                                                              const SideFileRecord& next);

/// Whether the warning is about a texture that the record excuses.
[[nodiscard]] bool is_recorded(const Diagnostic& warning, const SideFileRecord& record);

/// What `next` knows that a cook needs and `stored` does not have, for people. Empty if nothing.
[[nodiscard]] std::string news_of(const SideFileRecord& stored, const SideFileRecord& next);

}  // namespace meshkiln
