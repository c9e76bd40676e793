#pragma once

#include <string>
#include <vector>

#include "subject.hpp"

namespace meshkiln::viewer {

/// Clips from elsewhere, and the file or asset that they came from.
struct AddedClips {
  std::string origin;
  std::vector<runtime::Handle<runtime::ClipAsset>> clips;
};

/// Binds them to the subject, lists them before its own, and plays the first. A file's only clip
/// is listed under the file's name.
[[nodiscard]] Result<void> bind_added_clips(Subject& subject, const std::vector<AddedClips>& added,
                                            const BindOptions& options);

}  // namespace meshkiln::viewer
