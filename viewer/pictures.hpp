#pragma once

// Rendering to PNG files, without a display.

#include <string>

#include "cli/command.hpp"
#include "image/image_size.hpp"
#include "staging.hpp"
#include "subject.hpp"

namespace meshkiln::viewer {

struct PictureOptions {
  /// A run of '#' in the file's name gives each picture a file, with its number there. Otherwise
  /// several pictures share one sheet.
  std::string path{};
  /// Of each picture.
  ImageSize size{};
  /// Pictures of each model, evenly spaced around it.
  unsigned turns = 1;
  /// Lets a picture replace a file that a model reads, or a read-only one.
  bool force = false;
};

[[nodiscard]] bool is_folder(const Source& source);

/// Renders the source or, for a folder, every model below it. A model of a folder that fails is
/// reported and marked on the sheet, which is still written.
[[nodiscard]] Result<cli::Exit> write_pictures(const Source& source, const Staging& staging,
                                               const PictureOptions& options);

}  // namespace meshkiln::viewer
