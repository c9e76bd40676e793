#pragma once

// The buffer views of EXT_meshopt_compression. Nothing here loses anything.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>

#include "meshkiln/bytes.hpp"

namespace meshkiln::gltf {

enum class PackMode : std::uint8_t { attributes, triangles, indices };
enum class PackFilter : std::uint8_t { none, octahedral, quaternion, exponential };

/// As the extension spells them.
[[nodiscard]] std::string_view spelling_of(PackMode mode);
[[nodiscard]] std::string_view spelling_of(PackFilter filter);

/// Accessors that agree in this share a view.
struct PackLayout {
  PackMode mode = PackMode::attributes;
  PackFilter filter = PackFilter::none;
  std::size_t stride = 0;
  std::uint32_t target = 0;

  friend bool operator<(const PackLayout& a, const PackLayout& b) {
    return std::tie(a.mode, a.filter, a.stride, a.target) <
           std::tie(b.mode, b.filter, b.stride, b.target);
  }
};

/// The input of the exponential filter for rows of `width` floats, with one exponent for each
/// column. Empty unless that holds them exactly, as it does for numbers on a grid.
[[nodiscard]] std::optional<Bytes> with_shared_exponents(const Bytes& floats, std::size_t width);

/// `pieces` hold whole elements, as the filter takes them.
[[nodiscard]] Bytes pack_view(std::span<const Bytes> pieces, const PackLayout& layout);

}  // namespace meshkiln::gltf
