#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "formats/gltf/read/document.hpp"
#include "formats/gltf/read/json_text.hpp"
#include "meshkiln/format.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln::gltf::read {

/// The parts of a .gltf or .glb file, which share its bytes.
struct Container {
  JsonText json{};
  /// A GLB's binary chunk.
  std::optional<Bytes> binary{};
  /// The error of a GLB that is shorter than it states, should it lack more than padding.
  std::optional<Diagnostic> overstated{};
};

[[nodiscard]] bool looks_like_gltf(std::span<const std::byte> file);

/// The content decides between JSON and GLB. `path` only chooses the error if it is neither.
[[nodiscard]] Result<Container> open_container(const Bytes& file, std::string_view path);

/// Fails if an overstated GLB lacks bytes of a buffer view. Otherwise it warns, and shortens the
/// buffer to what is there.
[[nodiscard]] Result<void> check_length(const Container& container, Document& document,
                                        ReadContext& context);

}  // namespace meshkiln::gltf::read
