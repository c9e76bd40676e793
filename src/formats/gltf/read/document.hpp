#pragma once

// What the JSON says that cannot go straight into the scene, because it describes binary data or
// needs objects that may come later in the text. Nothing in it has been checked.

#include <array>
#include <cstdint>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "formats/gltf/read/store.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln::gltf::read {

/// An index that the file does not give.
inline constexpr std::uint32_t absent = UINT32_MAX;
/// A count or offset that is missing, or is not a whole number.
inline constexpr std::uint64_t unreadable = UINT64_MAX;

struct BufferRecord {
  /// A data URI still has its JSON escapes.
  std::string_view uri{};
  std::uint64_t length = 0;
};

struct BufferRange {
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
  std::uint32_t buffer = absent;
};

struct MeshoptRecord {
  std::string_view extension{};
  BufferRange range{};
  std::uint64_t count = 0;
  std::uint32_t stride = 0;
  std::string_view mode{};
  std::string_view filter = "NONE";
};

struct ViewRecord {
  BufferRange range{};
  std::uint32_t stride = 0;
  const MeshoptRecord* meshopt = nullptr;
};

struct SparseRecord {
  struct Part {
    std::uint32_t view = absent;
    std::uint64_t offset = 0;
    std::uint32_t component_type = 0;
  };
  std::uint64_t count = 0;
  Part indices{};
  Part values{};
};

struct AccessorRecord {
  std::uint64_t offset = 0;
  std::uint64_t count = unreadable;
  const SparseRecord* sparse = nullptr;
  std::uint32_t view = absent;
  /// No components if `type` or `componentType` is missing or unknown.
  StreamFormat format{.components = 0};
  bool is_matrix = false;
};

/// An attribute's name with its accessor, or with its ID in Draco data.
struct NamedIndex {
  std::string_view name{};
  std::uint32_t index = absent;
  /// What the name means in a primitive, found while the text is in the cache.
  std::uint32_t set = 0;
  Semantic semantic = Semantic::custom;
};

using NamedIndices = std::span<const NamedIndex>;

struct DracoRecord {
  std::uint32_t view = absent;
  NamedIndices attributes{};
};

struct PrimitiveRecord {
  NamedIndices attributes{};
  std::span<const NamedIndices> targets{};
  /// Null unless it is compressed.
  const DracoRecord* draco = nullptr;
  std::uint32_t indices = absent;
  std::uint32_t mode = 4;
};

struct InstancingRecord {
  std::uint32_t node = 0;
  NamedIndices attributes{};
};

/// The rotation that is left of a node's matrix when the node's own transform cannot hold it all.
struct ShearRecord {
  std::uint32_t node = 0;
  Transform inner{};
};

struct ImageRecord {
  /// A data URI still has its JSON escapes.
  std::string_view uri{};
  std::uint32_t view = absent;
};

struct SpecularGlossiness {
  std::uint32_t material = 0;
  Vec4 diffuse{1, 1, 1, 1};
  Vec3 specular{1, 1, 1};
  float glossiness = 1;
  TextureBinding diffuse_texture{.slot = TextureSlot::base_color};
  TextureBinding specular_glossiness_texture{.slot = TextureSlot::specular_color};
};

struct ClipRecord {
  struct Sampler {
    std::uint32_t input = absent;
    std::uint32_t output = absent;
    Interpolation interpolation = Interpolation::linear;
  };
  struct Channel {
    std::uint32_t sampler = absent;
    NodeIndex node{};
    std::string_view path{};
    std::string_view pointer{};
  };
  std::vector<Sampler> samplers{};
  std::vector<Channel> channels{};
};

/// What nodes or meshes refer to. It is noted while each is in the cache, because a later pass over
/// all of them would fetch them from memory again, on one thread.
struct Links {
  /// One more than the largest index of the usual kind: a node's mesh, or a primitive's material.
  std::uint32_t usual_end = 0;
  /// The objects that hold any other index, or morph weights.
  std::vector<std::uint32_t> others{};

  template <class T>
  void add_usual(Index<T> index) {
    if (index && index.value >= usual_end) usual_end = index.value + 1;
  }
};

/// Lists that mirror one of the scene's have its order and size.
struct Document {
  /// What the spans and pointers below lead to, and the strings that are not in the text itself.
  Store store{};

  bool has_asset = false;
  std::string_view min_version{};
  std::vector<std::string_view> required_extensions{};
  /// Those that stand on a texture, where they can only say which image it shows.
  std::set<std::string_view> texture_extensions{};
  bool has_unknown_extensions = false;
  /// Whether the options have left out clips, materials, textures or images that the file has.
  bool has_unread_lists = false;

  std::vector<BufferRecord> buffers{};
  std::span<const ViewRecord> views{};
  std::span<const AccessorRecord> accessors{};
  /// Each mesh's primitives.
  std::vector<std::span<const PrimitiveRecord>> meshes{};

  Links node_links{};
  Links mesh_links{};
  std::vector<InstancingRecord> instancing{};
  std::vector<ShearRecord> shears{};
  /// Whether a node's translation is too large for a float to be trusted.
  bool has_far_nodes = false;
  std::array<double, 3> rtc_center{};
  /// Each skin's accessor.
  std::vector<std::uint32_t> inverse_bind{};
  std::vector<ClipRecord> clips{};
  std::vector<ImageRecord> images{};
  std::vector<SpecularGlossiness> specular_glossiness{};
};

}  // namespace meshkiln::gltf::read
