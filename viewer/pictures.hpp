#pragma once

// Rendering to PNG files, without a display.

#include <string>
#include <vector>

#include "bitmap.hpp"
#include "staging.hpp"
#include "subject.hpp"

namespace meshkiln::viewer {

struct PictureOptions {
  /// A run of '#' in the file's name gives each picture a file, with its number there. Otherwise
  /// several pictures share one sheet.
  std::string path{};
  /// Of each picture.
  Size size{};
  /// Pictures of each model, evenly spaced around it.
  unsigned turns = 1;
};

struct Pictures {
  struct File {
    std::string path;
    Bytes png;
  };

  std::vector<File> files{};
  /// The files that the models read, which a picture should not replace.
  std::vector<std::string> inputs{};
  /// False if a model of a folder failed.
  bool complete = true;
};

[[nodiscard]] bool is_folder(const Source& source);

/// Renders the source or, for a folder, every model below it. A model of a folder that fails is
/// reported and marked on the sheet.
[[nodiscard]] Result<Pictures> take_pictures(const Source& source, const Staging& staging,
                                             const PictureOptions& options, const Host& host);

}  // namespace meshkiln::viewer
