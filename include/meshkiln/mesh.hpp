#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/index.hpp"
#include "meshkiln/metadata.hpp"
#include "meshkiln/stream.hpp"

namespace meshkiln {

enum class Semantic : std::uint8_t {
  /// Three components, in metres.
  position,
  /// Three components. Authored ones are kept as written, so they may not be of unit length.
  normal,
  /// Direction in xyz; the bitangent is `cross(normal, xyz) * w`. A morph target has no w.
  tangent,
  /// Two components, origin top left.
  uv,
  /// Linear RGB or RGBA.
  color,
  /// Four unsigned integers a set. Each set pairs with the `weights` set of the same number.
  joints,
  weights,
  /// Known by its name.
  custom,
};

/// Whether the file held a stream, or meshkiln computed all or part of it.
enum class Origin : std::uint8_t { authored, generated };

/// One value for each vertex.
struct Attribute {
  Semantic semantic = Semantic::position;
  /// Tells several UV, colour, joint or weight sets apart.
  std::uint32_t set = 0;
  Stream stream{};
  Origin origin = Origin::authored;
  /// The key of a custom attribute. For the others, the author's label, if any.
  std::string name{};
};

/// Null if there is none.
[[nodiscard]] MESHKILN_API const Attribute* find(std::span<const Attribute> attributes,
                                                 Semantic semantic, std::uint32_t set = 0);
[[nodiscard]] MESHKILN_API const Attribute* find(std::span<const Attribute> attributes,
                                                 std::string_view custom_name);

/// Offsets that are added to a primitive's attributes in proportion to a weight.
struct MorphTarget {
  std::vector<Attribute> attributes{};
};

/// Strips, fans and loops are loaded as lists.
enum class Topology : std::uint8_t { points = 1, lines = 2, triangles = 3 };

[[nodiscard]] constexpr std::size_t corners_of(Topology topology) {
  return static_cast<std::size_t>(topology);
}

/// The material that a primitive uses while a variant is chosen.
struct VariantMaterial {
  VariantIndex variant{};
  MaterialIndex material{};
};

/// One draw call: indexed vertices with one material slot.
struct MESHKILN_API Primitive {
  Topology topology = Topology::triangles;
  /// All of one length, with positions among them.
  std::vector<Attribute> attributes{};
  /// Never empty: u16 or u32 without gaps. Front faces wind counter-clockwise.
  Stream index_stream{};
  /// None means the default material.
  MaterialIndex material{};
  /// One for each of the mesh's `morphs`.
  std::vector<MorphTarget> targets{};
  std::vector<VariantMaterial> variants{};
  Metadata metadata{};

  /// Null if there is none.
  [[nodiscard]] const Attribute* find(Semantic semantic, std::uint32_t set = 0) const {
    return meshkiln::find(attributes, semantic, set);
  }
  [[nodiscard]] const Attribute* find(std::string_view custom_name) const {
    return meshkiln::find(attributes, custom_name);
  }

  /// Adds the attribute, or replaces the one with the same key.
  void set(Attribute attribute);

  [[nodiscard]] std::size_t vertex_count() const { return positions().size(); }
  [[nodiscard]] std::size_t triangle_count() const {
    return topology == Topology::triangles ? index_stream.count / 3 : 0;
  }

  // These read as the stated type whatever the storage. An absent attribute is an empty view.
  [[nodiscard]] View<std::uint32_t> indices() const { return index_stream.view<std::uint32_t>(); }
  [[nodiscard]] View<Vec3> positions() const { return view<Vec3>(Semantic::position, 0); }
  [[nodiscard]] View<Vec3> normals() const { return view<Vec3>(Semantic::normal, 0); }
  [[nodiscard]] View<Vec4> tangents() const { return view<Vec4>(Semantic::tangent, 0); }
  [[nodiscard]] View<Vec2> uvs(std::uint32_t set = 0) const {
    return view<Vec2>(Semantic::uv, set);
  }
  [[nodiscard]] View<Vec4> colors(std::uint32_t set = 0) const {
    return view<Vec4>(Semantic::color, set);
  }
  [[nodiscard]] View<Joints> joints(std::uint32_t set = 0) const {
    return view<Joints>(Semantic::joints, set);
  }
  [[nodiscard]] View<Vec4> weights(std::uint32_t set = 0) const {
    return view<Vec4>(Semantic::weights, set);
  }

  template <class T>
  [[nodiscard]] View<T> view(Semantic semantic, std::uint32_t set) const {
    const Attribute* attribute = find(semantic, set);
    return attribute != nullptr ? attribute->stream.view<T>() : View<T>();
  }
};

/// A blend shape. Its offsets are in each primitive's `targets`.
struct Morph {
  std::string name{};
  /// In force while no node or clip gives another.
  float weight = 0;
};

struct Mesh {
  std::string name{};
  std::vector<Primitive> primitives{};
  std::vector<Morph> morphs{};
  Metadata metadata{};
};

}  // namespace meshkiln
