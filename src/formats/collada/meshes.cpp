#include "formats/collada/meshes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <numeric>

#include "core/budget.hpp"
#include "core/try.hpp"
#include "formats/collada/faces.hpp"
#include "mesh/tasks.hpp"

namespace meshkiln::collada {
namespace {

/// Removes a custom attribute and returns its values. Empty if there is none.
Array<Vec3> take_custom(Primitive& primitive, std::string_view name) {
  const Attribute* found = primitive.find(name);
  if (found == nullptr) return {};
  Array<Vec3> values = found->stream.to_array<Vec3>();
  primitive.attributes.erase(primitive.attributes.begin() + (found - primitive.attributes.data()));
  return values;
}

/// Turns tangents and binormals into tangents with a sign. False if only part of a frame is there.
bool join_tangents(Primitive& primitive) {
  const Array<Vec3> tangents = take_custom(primitive, tangent_channel);
  const Array<Vec3> binormals = take_custom(primitive, binormal_channel);
  const View<Vec3> normals = primitive.normals();
  if (tangents.empty() || binormals.empty() || normals.empty()) {
    return tangents.empty() && binormals.empty();
  }
  Buffer<Vec4> joined(tangents.size());
  for (std::size_t i = 0; i < tangents.size(); ++i) {
    const Vec3 t = tangents[i];
    joined[i] = {t.x, t.y, t.z, dot(cross(normals[i], t), binormals[i]) < 0 ? -1.0f : 1.0f};
  }
  primitive.set({.semantic = Semantic::tangent, .stream = Stream::of(std::move(joined).share())});
  return true;
}

template <class OffsetAt>
Attribute offsets(Semantic semantic, std::size_t count, const OffsetAt& offset_at) {
  Buffer<Vec3> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 offset = offset_at(i);
    values[i] = is_finite(offset) ? offset : Vec3{};
  }
  return {.semantic = semantic, .stream = Stream::of(std::move(values).share())};
}

const PolygonChannel* normals_of(const Faces& faces) {
  const std::vector<PolygonChannel>& channels = faces.mesh.channels;
  return !channels.empty() && channels[0].semantic == Semantic::normal ? channels.data() : nullptr;
}

class MeshBuilder {
 public:
  MeshBuilder(const MeshKey& key, double unit, const ReadContext& context, Log& log)
      : key_(key),
        options_{.fill_normals = context.options().fill_normals,
                 .crease_angle = context.options().crease_angle,
                 .keep_sources = key.skin || key.morph},
        sources_(log, context.executor()),
        reader_(key.geometry, sources_, {.unit = context.options().local_origins ? unit : 0}) {}

  Result<BuiltMesh> run() && {
    out_.mesh.name = label_of(key_.geometry);
    if (!key_.geometry.child("mesh") && reader_.primitives().empty()) {
      sources_.log().dropped(key_.geometry,
                             "a geometry that is a spline, a B-rep or a convex hull");
      return std::move(out_);
    }
    if (key_.morph) MESHKILN_CHECK(open_targets());
    for (std::size_t i = 0; i < reader_.primitives().size(); ++i) MESHKILN_CHECK(add_primitive(i));
    if (key_.skin && !built_.empty()) {
      MESHKILN_TRY(const Positions* positions, reader_.positions());
      MESHKILN_TRY(out_.skin, read_skin(key_.skin, positions->values.size(), positions->origin,
                                        built_, sources_));
    }
    if (!key_.skin) out_.origin = reader_.origin();
    for (BuiltPrimitive& built : built_) out_.mesh.primitives.push_back(std::move(built.primitive));
    return std::move(out_);
  }

 private:
  struct Target {
    FaceReader reader;
    /// Null if they do not match the mesh's.
    const Positions* positions = nullptr;
  };

  Result<void> open_targets() {
    MESHKILN_TRY(out_.morph, read_morph(key_.morph, sources_));
    out_.mesh.morphs = out_.morph.morphs;
    MESHKILN_TRY(const Positions* base, reader_.positions());
    const OriginRule origin{.given = out_.morph.is_relative ? Vec3d{} : base->origin};
    for (const Element geometry : out_.morph.targets) {
      Target& target = targets_.emplace_back(Target{FaceReader(geometry, sources_, origin)});
      count_derived(target.reader.primitives().size() * sizeof(Faces));
      MESHKILN_TRY(const Positions* positions, target.reader.positions());
      if (positions->values.size() == base->values.size() && positions->unusable.empty()) {
        target.positions = positions;
      } else if (geometry) {
        sources_.log().dropped(geometry, "a morph target whose positions do not match its mesh's");
      }
    }
    return {};
  }

  /// Adds the normals of targets that have the same corners as channels, so that they are welded
  /// along. Returns what those channels point into.
  Result<std::vector<Faces>> add_target_normals(Faces& faces, std::size_t primitive) {
    std::vector<Faces> kept;
    for (std::size_t i = 0; normals_of(faces) != nullptr && i < targets_.size(); ++i) {
      FaceReader& reader = targets_[i].reader;
      if (targets_[i].positions == nullptr || primitive >= reader.primitives().size()) continue;
      MESHKILN_TRY(Faces other, reader.read(reader.primitives()[primitive]));
      if (normals_of(other) == nullptr ||
          !std::ranges::equal(other.mesh.corners, faces.mesh.corners)) {
        continue;
      }
      PolygonChannel& channel = faces.mesh.channels.emplace_back(*normals_of(other));
      channel.semantic = Semantic::custom;
      channel.name = std::to_string(i);
      kept.push_back(std::move(other));
    }
    return kept;
  }

  void add_targets(BuiltPrimitive& built) {
    Primitive& primitive = built.primitive;
    const std::size_t count = primitive.vertex_count();
    const float base_share = out_.morph.is_relative ? 0 : 1;
    primitive.targets.resize(targets_.size());
    // From the last, so that each custom attribute is removed near the end of the list.
    for (std::size_t t = targets_.size(); t-- > 0;) {
      const Array<Vec3> normals = take_custom(primitive, std::to_string(t));
      const Positions* target = targets_[t].positions;
      const View<Vec3> base = primitive.positions();
      const View<Vec3> base_normals = primitive.normals();
      std::vector<Attribute>& attributes = primitive.targets[t].attributes;
      attributes.push_back(offsets(Semantic::position, count, [&](std::size_t i) {
        return target != nullptr ? target->values[built.sources[i]] - base[i] * base_share : Vec3{};
      }));
      if (normals.empty() || base_normals.empty()) continue;
      attributes.push_back(offsets(Semantic::normal, count, [&](std::size_t i) {
        return normals[i] - base_normals[i] * base_share;
      }));
    }
  }

  Result<void> add_primitive(std::size_t number) {
    const Element element = reader_.primitives()[number];
    MESHKILN_TRY(Faces faces, reader_.read(element));
    MESHKILN_TRY(const std::vector<Faces> target_faces, add_target_normals(faces, number));
    for (BuiltPrimitive& built : build_primitives(faces.mesh, options_, sources_.executor())) {
      count_derived(targets_.size() * (built.sources.size() * sizeof(Vec3) + sizeof(Attribute)));
      add_targets(built);
      if (!join_tangents(built.primitive)) {
        sources_.log().dropped(element, "a tangent frame that lacks one of its three vectors");
      }
      built_.push_back(std::move(built));
      out_.slots.push_back({attribute_of(element, "material"), faces.uv_sets});
    }
    return {};
  }

  const MeshKey& key_;
  BuildOptions options_;
  Sources sources_;
  FaceReader reader_;
  std::deque<Target> targets_;
  std::vector<BuiltPrimitive> built_;
  BuiltMesh out_;
};

/// Roughly how many corners a geometry has.
std::size_t estimate_size(const Document& document, Element geometry) {
  constexpr std::size_t bytes_per_corner = 8;
  std::size_t bytes = 1;
  std::string storage;
  for (const Element primitive : geometry.child("mesh").children()) {
    for (const Element list : primitive.children("p")) {
      bytes += document.list_text(list, storage).size();
    }
  }
  return bytes / bytes_per_corner + 1;
}

}  // namespace

Result<std::vector<BuiltMesh>> build_meshes(std::span<const MeshKey> keys, double unit,
                                            ReadContext& context, Log& log) {
  std::vector<std::size_t> sizes;
  for (const MeshKey& key : keys) sizes.push_back(estimate_size(log.document(), key.geometry));
  const auto total = static_cast<float>(std::reduce(sizes.begin(), sizes.end()));

  std::vector<Result<BuiltMesh>> results(keys.size());
  std::vector<std::vector<Diagnostic>> warnings(keys.size());
  std::atomic<std::size_t> done = 0;
  run_sized(context.executor(), sizes, TaskKind::parallel, [&](std::size_t i) {
    Log own(log.document());
    report_progress(0.2f + 0.6f * static_cast<float>(done) / total);
    results[i] = MeshBuilder(keys[i], unit, context, own).run();
    warnings[i] = own.take();
    done += sizes[i];
  });

  std::vector<BuiltMesh> meshes;
  meshes.reserve(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    MESHKILN_TRY(meshes.emplace_back(), std::move(results[i]));
    log.add(std::move(warnings[i]));
  }
  return meshes;
}

}  // namespace meshkiln::collada
