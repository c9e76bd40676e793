#pragma once

// The same small models in every format.

#include <cstddef>
#include <string>
#include <vector>

#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {

/// For each built-in format that can name a texture file, a triangle whose material names
/// `texture`. The paths start with `folder`. Each has the corner (0.5, 0, 0).
[[nodiscard]] std::vector<Files> textured_models(const std::string& folder,
                                                 const std::string& texture);

/// A glTF file with one point, which is the first 12 bytes of the file at `uri`.
[[nodiscard]] std::string gltf_with_buffer(const std::string& uri);

/// A strip of `quads` in each built-in format, as text or binary where there are both.
[[nodiscard]] Files strips(std::size_t quads);

/// Writes the files, and returns the path of the first.
std::string write_all(const Scratch& scratch, const Files& files);

}  // namespace meshkiln::test
