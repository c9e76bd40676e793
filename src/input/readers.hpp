#pragma once

#include "meshkiln/format.hpp"

namespace meshkiln {

/// The functions of a built-in format, which `Format` describes.
struct Reader {
  bool (*recognises)(std::span<const std::byte>) = nullptr;
  Result<Scene> (*read)(ReadContext&) = nullptr;
};

// Each is defined in its folder of src/formats, unless it is switched off.
[[nodiscard]] Reader collada_reader();
[[nodiscard]] Reader fbx_reader();
[[nodiscard]] Reader gltf_reader();
[[nodiscard]] Reader obj_reader();
[[nodiscard]] Reader ply_reader();
[[nodiscard]] Reader stl_reader();
[[nodiscard]] Reader threemf_reader();
[[nodiscard]] Reader usd_reader();

}  // namespace meshkiln
