#include "project/identity/content.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "project/files/digest.hpp"
#include "scene/material_table.hpp"

namespace meshkiln {
namespace {

/// Up to a box, so many meshes have the same faces and UVs that these say nothing. Nor do
/// faces without UVs, of which only the number is hashed.
constexpr std::size_t most_plain_corners = 36;

/// Of a struct of floats. Exporters differ over the sign of zero.
template <class T>
std::uint64_t hash_floats(const T& value, std::uint64_t seed = 0) {
  constexpr std::size_t float_size = sizeof(float);
  for (const float part : std::bit_cast<std::array<float, sizeof(T) / float_size>>(value)) {
    seed = (std::rotl(seed, 29) ^ std::bit_cast<std::uint32_t>(part + 0.0f)) * 0x9e3779b97f4a7c15U;
  }
  return mix(seed, 0);
}

template <class T>
void add_values(View<T> values, std::uint64_t seed, std::vector<std::uint64_t>& vertices) {
  for (std::size_t i = 0; i < values.size(); ++i) vertices[i] += hash_floats(values[i], seed);
}

/// Generated attributes depend on settings, tangents on the exporter and joints on their order.
bool counts(const Attribute& attribute) {
  if (attribute.semantic == Semantic::position) return true;
  return attribute.origin == Origin::authored && attribute.semantic != Semantic::tangent &&
         attribute.semantic != Semantic::joints;
}

void add_attribute(const Attribute& attribute, std::uint64_t salt,
                   std::vector<std::uint64_t>& vertices) {
  if (!counts(attribute)) return;
  const std::uint64_t seed = mix(salt, static_cast<unsigned>(attribute.semantic), attribute.set);
  const Stream& stream = attribute.stream;
  if (stream.format.components <= 2) return add_values(stream.view<Vec2>(), seed, vertices);
  if (stream.format.components == 3) return add_values(stream.view<Vec3>(), seed, vertices);
  add_values(stream.view<Vec4>(), seed, vertices);
}

/// The sum over the faces, each the same from whichever corner it starts.
template <class T>
std::uint64_t hash_faces(View<T> indices, Topology topology,
                         const std::vector<std::uint64_t>& vertices) {
  std::uint64_t sum = 0;
  const std::size_t corners = corners_of(topology);
  for (std::size_t first = 0; first + corners <= indices.size(); first += corners) {
    std::uint64_t face = 0;
    std::uint64_t previous = vertices[indices[first + corners - 1]];
    for (std::size_t i = first; i < first + corners; ++i) {
      const std::uint64_t vertex = vertices[indices[i]];
      face += std::rotl(previous, 21) ^ vertex;
      previous = vertex;
    }
    sum += mix(face, corners);
  }
  return sum;
}

std::uint64_t hash_faces(const Primitive& primitive, const std::vector<std::uint64_t>& vertices) {
  const Stream& indices = primitive.index_stream;
  return indices.format.type == ComponentType::u16
             ? hash_faces(indices.view<std::uint16_t>(), primitive.topology, vertices)
             : hash_faces(indices.view<std::uint32_t>(), primitive.topology, vertices);
}

std::uint64_t hash_extent(const Mesh& mesh) {
  Bounds bounds;
  for (const Primitive& primitive : mesh.primitives) {
    for (const Vec3 position : primitive.positions()) bounds.add(position);
  }
  return hash_floats(bounds);
}

}  // namespace

MeshContent content_of(const Mesh& mesh) {
  MeshContent content;
  std::size_t mapped_corners = 0;
  std::vector<std::uint64_t> vertices;
  for (const Primitive& primitive : mesh.primitives) {
    const auto memory = count_memory(primitive.vertex_count() * sizeof(std::uint64_t));
    vertices.assign(primitive.vertex_count(), 0);
    const Attribute* uvs = primitive.find(Semantic::uv);
    if (uvs != nullptr) add_attribute(*uvs, 0, vertices);
    content.shape += hash_faces(primitive, vertices);

    for (const Attribute& attribute : primitive.attributes) {
      if (&attribute != uvs) add_attribute(attribute, 0, vertices);
    }
    for (const MorphTarget& target : primitive.targets) {
      for (const Attribute& attribute : target.attributes) add_attribute(attribute, 1, vertices);
    }
    content.primitives.push_back(hash_faces(primitive, vertices));
    content.surface += content.primitives.back();
    if (uvs != nullptr && counts(*uvs)) mapped_corners += primitive.index_stream.count;
  }
  if (mapped_corners <= most_plain_corners) content.shape += hash_extent(mesh);
  return content;
}

std::uint64_t content_of(const Image& image) {
  if (image.path.empty() && !image.data.empty()) return hash_bytes(image.data.span());
  const std::string& path = image.authored_path.empty() ? image.path : image.authored_path;
  return hash_text(lowercase(path.substr(path.find_last_of("/\\") + 1)));
}

std::uint64_t content_of(const Texture& texture, const std::vector<std::uint64_t>& images) {
  const auto of = [&](ImageIndex image) { return image ? images[image.value] : 0; };
  if (!texture.recipe) return of(texture.image);
  std::uint64_t hash = static_cast<unsigned>(texture.recipe->kind);
  for (const ChannelSource& source : texture.recipe->channels) {
    hash = mix(hash, of(source.image), static_cast<unsigned>(source.channel),
               hash_floats(Vec3{source.scale, source.offset, source.minimum}));
  }
  return hash;
}

std::uint64_t content_of(const Material& material, const std::vector<std::uint64_t>& textures) {
  std::uint64_t sum = mix(static_cast<unsigned>(material.alpha_mode), material.double_sided ? 1 : 0,
                          material.unlit ? 1 : 0);
  // Values at their default are left out, so that a new field changes no fingerprint.
  const Material defaults;
  for (const MaterialFactor& factor : material_factors()) {
    const std::span<const float> values = components_of(material, factor);
    if (std::ranges::equal(values, components_of(defaults, factor))) continue;
    std::uint64_t hash = hash_text(factor.key);
    for (const float value : values) hash = hash_floats(value, hash);
    sum += hash;
  }
  for (const TextureBinding& binding : material.textures) {
    sum += mix(hash_text(name_of(binding.slot)), textures[binding.texture.value], binding.uv_set,
               hash_floats(binding.transform), hash_floats(binding.strength));
  }
  return sum;
}

std::uint64_t content_of(const Transform& transform) { return hash_floats(transform); }

std::uint64_t content_of(const Skin& skin) {
  std::uint64_t sum = 0;
  for (const Mat4& matrix : skin.inverse_bind) sum += hash_floats(matrix);
  return sum;
}

std::uint64_t content_of(const Clip& clip) {
  std::uint64_t sum = 0;
  for (const Channel& channel : clip.channels) {
    sum += mix(static_cast<unsigned>(channel.target), static_cast<unsigned>(channel.interpolation),
               hash_bytes(std::as_bytes(channel.times.span())),
               hash_bytes(std::as_bytes(channel.values.span())));
  }
  return sum;
}

}  // namespace meshkiln
