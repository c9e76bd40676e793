#pragma once

// glTF's vocabulary, spelled once for the reader and the writer.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "meshkiln/scene.hpp"
#include "scene/material_table.hpp"

namespace meshkiln::gltf {

namespace glb {
inline constexpr std::uint32_t magic = 0x46546C67;  // "glTF"
inline constexpr std::uint32_t version = 2;
inline constexpr std::uint32_t json_chunk = 0x4E4F534A;    // "JSON"
inline constexpr std::uint32_t binary_chunk = 0x004E4942;  // "BIN\0"
inline constexpr std::size_t header_size = 12;
inline constexpr std::size_t chunk_header_size = 8;
}  // namespace glb

// glTF has no place for `Node::collision` and `Node::lod_level`, so they go into a node's extras.
inline constexpr std::string_view collision_key = "meshkilnCollision";
inline constexpr std::string_view lod_level_key = "meshkilnLodLevel";

/// The extensions that are not rows of `material_factors`.
namespace extension {
inline constexpr std::string_view animation_pointer = "KHR_animation_pointer";
inline constexpr std::string_view cesium_rtc = "CESIUM_RTC";
inline constexpr std::string_view draco = "KHR_draco_mesh_compression";
inline constexpr std::string_view instancing = "EXT_mesh_gpu_instancing";
inline constexpr std::string_view lights = "KHR_lights_punctual";
inline constexpr std::string_view meshopt_ext = "EXT_meshopt_compression";
inline constexpr std::string_view meshopt_khr = "KHR_meshopt_compression";
inline constexpr std::string_view quantization = "KHR_mesh_quantization";
inline constexpr std::string_view specular_glossiness = "KHR_materials_pbrSpecularGlossiness";
inline constexpr std::string_view texture_basisu = "KHR_texture_basisu";
inline constexpr std::string_view texture_dds = "MSFT_texture_dds";
inline constexpr std::string_view texture_transform = "KHR_texture_transform";
inline constexpr std::string_view texture_webp = "EXT_texture_webp";
inline constexpr std::string_view unlit = "KHR_materials_unlit";
inline constexpr std::string_view variants = "KHR_materials_variants";
inline constexpr std::string_view visibility = "KHR_node_visibility";
inline constexpr std::string_view xmp = "KHR_xmp_json_ld";
}  // namespace extension

/// One of our values, and the number or word that glTF writes for it.
template <class Ours, class Theirs>
struct Term {
  Ours ours;
  Theirs theirs;
};

template <class Ours, class Theirs, std::size_t N>
using Terms = std::array<Term<Ours, Theirs>, N>;

/// Empty if `terms` has no such spelling.
template <class Ours, class Theirs, std::size_t N, class Key>
[[nodiscard]] constexpr std::optional<Ours> from_gltf(const Terms<Ours, Theirs, N>& terms,
                                                      const Key& theirs) {
  for (const auto& term : terms) {
    if (term.theirs == theirs) return term.ours;
  }
  return std::nullopt;
}

/// Zero or empty if glTF has no spelling for `ours`.
template <class Ours, class Theirs, std::size_t N, class Key>
[[nodiscard]] constexpr Theirs to_gltf(const Terms<Ours, Theirs, N>& terms, const Key& ours) {
  for (const auto& term : terms) {
    if (term.ours == ours) return term.theirs;
  }
  return {};
}

inline constexpr Terms<ComponentType, std::uint32_t, 6> component_types{{
    {ComponentType::i8, 5120},
    {ComponentType::u8, 5121},
    {ComponentType::i16, 5122},
    {ComponentType::u16, 5123},
    {ComponentType::u32, 5125},
    {ComponentType::f32, 5126},
}};

/// By the number of components, where four means VEC4.
inline constexpr Terms<std::uint8_t, std::string_view, 7> accessor_types{{
    {1, "SCALAR"},
    {2, "VEC2"},
    {3, "VEC3"},
    {4, "VEC4"},
    {4, "MAT2"},
    {9, "MAT3"},
    {16, "MAT4"},
}};

enum class Mode : std::uint8_t {
  points,
  lines,
  line_loop,
  line_strip,
  triangles,
  triangle_strip,
  triangle_fan,
};

inline constexpr Terms<Topology, Mode, 3> list_modes{{
    {Topology::points, Mode::points},
    {Topology::lines, Mode::lines},
    {Topology::triangles, Mode::triangles},
}};

/// A buffer view's `target`.
inline constexpr std::uint32_t vertex_target = 34962;
inline constexpr std::uint32_t index_target = 34963;

inline constexpr Terms<Wrap, std::uint32_t, 3> wraps{{
    {Wrap::repeat, 10497},
    {Wrap::clamp, 33071},
    {Wrap::mirror, 33648},
}};

inline constexpr Terms<Filter, std::uint32_t, 2> magnify_filters{{
    {Filter::nearest, 9728},
    {Filter::linear, 9729},
}};

struct Minification {
  Filter filter = Filter::unspecified;
  MipFilter mip = MipFilter::unspecified;
  friend bool operator==(const Minification&, const Minification&) = default;
};

inline constexpr Terms<Minification, std::uint32_t, 6> minify_filters{{
    {{Filter::nearest, MipFilter::none}, 9728},
    {{Filter::linear, MipFilter::none}, 9729},
    {{Filter::nearest, MipFilter::nearest}, 9984},
    {{Filter::linear, MipFilter::nearest}, 9985},
    {{Filter::nearest, MipFilter::linear}, 9986},
    {{Filter::linear, MipFilter::linear}, 9987},
}};

inline constexpr Terms<ImageType, std::string_view, 4> media_types{{
    {ImageType::png, "image/png"},
    {ImageType::jpeg, "image/jpeg"},
    {ImageType::webp, "image/webp"},
    {ImageType::ktx2, "image/ktx2"},
}};

inline constexpr Terms<AlphaMode, std::string_view, 3> alpha_modes{{
    {AlphaMode::opaque, "OPAQUE"},
    {AlphaMode::mask, "MASK"},
    {AlphaMode::blend, "BLEND"},
}};

inline constexpr Terms<Interpolation, std::string_view, 3> interpolations{{
    {Interpolation::step, "STEP"},
    {Interpolation::linear, "LINEAR"},
    {Interpolation::cubic, "CUBICSPLINE"},
}};

inline constexpr Terms<ChannelTarget, std::string_view, 5> channel_paths{{
    {ChannelTarget::translation, "translation"},
    {ChannelTarget::rotation, "rotation"},
    {ChannelTarget::scale, "scale"},
    {ChannelTarget::weights, "weights"},
    {ChannelTarget::pointer, "pointer"},
}};

inline constexpr Terms<Projection, std::string_view, 2> projections{{
    {Projection::perspective, "perspective"},
    {Projection::orthographic, "orthographic"},
}};

inline constexpr Terms<LightType, std::string_view, 3> light_types{{
    {LightType::point, "point"},
    {LightType::directional, "directional"},
    {LightType::spot, "spot"},
}};

/// Whether the reader interprets it.
[[nodiscard]] bool is_known_extension(std::string_view name);

/// Such as "TEXCOORD_1". A custom attribute's name gets a leading underscore if it has none.
[[nodiscard]] std::string attribute_name(const Attribute& attribute);

/// An attribute without data. A name that glTF does not define is custom, and kept as written.
[[nodiscard]] Attribute attribute_named(std::string_view name);

}  // namespace meshkiln::gltf
