#include <algorithm>

#include "assimp/convert.hpp"
#include "core/budget.hpp"
#include "core/try.hpp"
#include "mesh/influences.hpp"
#include "mesh/normals/fill_normals.hpp"

namespace meshkiln::assimp {
namespace {

static_assert(sizeof(aiVector3D) == sizeof(Vec3), "Assimp must be built with single precision");

template <class T>
PolygonChannel channel_of(Semantic semantic, unsigned set, const T* values, std::size_t count) {
  constexpr std::uint8_t width = sizeof(T) / sizeof(float);
  return {.semantic = semantic,
          .set = set,
          .components = width,
          .values = {reinterpret_cast<const float*>(values), count * width},
          .mapping = Mapping::position};
}

/// The channels refer to `uvs`.
std::vector<PolygonChannel> channels_of(const aiMesh& mesh, std::vector<std::vector<Vec2>>& uvs) {
  const std::size_t count = mesh.mNumVertices;
  std::vector<PolygonChannel> channels;
  if (mesh.HasNormals()) channels.push_back(channel_of(Semantic::normal, 0, mesh.mNormals, count));
  for (unsigned set = 0; mesh.HasTextureCoords(set); ++set) {
    std::vector<Vec2>& flipped = uvs.emplace_back();
    for (const aiVector3D& uv : std::span(mesh.mTextureCoords[set], count))
      flipped.push_back({uv.x, 1 - uv.y});
    channels.push_back(channel_of(Semantic::uv, set, flipped.data(), count));
  }
  for (unsigned set = 0; mesh.HasVertexColors(set); ++set)
    channels.push_back(channel_of(Semantic::color, set, mesh.mColors[set], count));
  return channels;
}

struct Faces {
  std::vector<std::uint32_t> corners{};
  std::vector<std::uint32_t> starts{0};
};

Faces faces_of(const aiMesh& mesh, Topology topology, ReadContext& context) {
  Faces faces;
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    if (std::min(face.mNumIndices, 3U) != corners_of(topology)) continue;
    const std::span corners(face.mIndices, face.mNumIndices);
    if (!std::ranges::all_of(corners, [&](unsigned i) {
          return i < mesh.mNumVertices && is_finite(to_vec3(mesh.mVertices[i]));
        })) {
      context.warn(
          diagnose(Code::non_finite_value, "a face with a corner that is not finite was dropped"));
      continue;
    }
    faces.corners.insert(faces.corners.end(), corners.begin(), corners.end());
    faces.starts.push_back(static_cast<std::uint32_t>(faces.corners.size()));
  }
  if (topology != Topology::triangles) faces.starts.clear();
  return faces;
}

Influences influences_of(const aiMesh& mesh) {
  return {
      mesh.HasBones() ? mesh.mNumVertices : 0, [&](const auto& add) {
        for (unsigned joint = 0; joint < mesh.mNumBones; ++joint) {
          const aiBone& bone = *mesh.mBones[joint];
          for (const aiVertexWeight& weight : std::span(bone.mWeights, bone.mNumWeights)) {
            if (weight.mVertexId < mesh.mNumVertices && is_usable_weight(weight.mWeight))
              add(weight.mVertexId, Influence{weight.mWeight, static_cast<std::uint16_t>(joint)});
          }
        }
      }};
}

/// Assimp's shapes hold whole values, and ours hold offsets.
Attribute offsets_of(Semantic semantic, const aiVector3D* shape, const aiVector3D* base,
                     const BuiltPrimitive& built) {
  Buffer<Vec3> offsets(built.sources.size());
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    const std::uint32_t source = built.sources[i];
    const Vec3 offset = shape != nullptr ? to_vec3(shape[source] - base[source]) : Vec3{};
    offsets[i] = is_finite(offset) ? offset : Vec3{};
  }
  return {.semantic = semantic, .stream = Stream::of(std::move(offsets).share())};
}

void attach_targets(BuiltPrimitive& built, const aiMesh& mesh) {
  for (const aiAnimMesh* shape : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
    const bool fits = shape->mNumVertices == mesh.mNumVertices;
    std::vector<Attribute>& offsets = built.primitive.targets.emplace_back().attributes;
    offsets.push_back(
        offsets_of(Semantic::position, fits ? shape->mVertices : nullptr, mesh.mVertices, built));
    if (fits && shape->HasNormals() && built.primitive.find(Semantic::normal) != nullptr)
      offsets.push_back(offsets_of(Semantic::normal, shape->mNormals, mesh.mNormals, built));
  }
}

std::vector<Morph> morphs_of(const aiMesh& mesh, ReadContext& context) {
  std::vector<Morph> morphs;
  for (const aiAnimMesh* shape : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
    morphs.push_back(
        {text_of(shape->mName, context), std::isfinite(shape->mWeight) ? shape->mWeight : 0});
    if (shape->mNumVertices != mesh.mNumVertices)
      context.warn(diagnose(FeatureDropped{"morph targets of another size than their mesh"}));
    if (shape->HasTextureCoords(0) || shape->HasVertexColors(0))
      context.warn(diagnose(FeatureDropped{"the UVs and colours of morph targets"}));
  }
  return morphs;
}

}  // namespace

Result<ConvertedMesh> convert_mesh(const aiMesh& mesh, ReadContext& context) {
  const LoadOptions& options = context.options();
  MESHKILN_CHECK(check_limit("elements", mesh.mNumVertices, options.limits.elements));
  if (mesh.mNumBones > most_joints)
    return fail(TooManyJoints{text_of(mesh.mName, context), mesh.mNumBones, most_joints});
  std::vector<std::vector<Vec2>> uvs;
  const std::vector<PolygonChannel> channels = channels_of(mesh, uvs);
  const Influences influences = influences_of(mesh);

  ConvertedMesh converted{.morphs = morphs_of(mesh, context)};
  for (const Topology topology : {Topology::triangles, Topology::lines, Topology::points}) {
    const Faces faces = faces_of(mesh, topology, context);
    const PolygonMesh polygons{topology,
                               {reinterpret_cast<const Vec3*>(mesh.mVertices), mesh.mNumVertices},
                               faces.corners,
                               faces.starts,
                               channels};
    for (BuiltPrimitive& built : build_primitives(
             polygons, {.fill_normals = false, .keep_sources = true}, context.executor())) {
      if (mesh.HasBones()) {
        MESHKILN_TRY(const bool spare,
                     attach_influences(built, influences,
                                       static_cast<std::uint16_t>(mesh.mNumBones), options.limits));
        converted.needs_spare_joint |= spare;
      }
      attach_targets(built, mesh);
      if (options.fill_normals)
        fill_normals(built.primitive, options.crease_angle, context.executor());
      if (options.materials) built.primitive.material = MaterialIndex(mesh.mMaterialIndex);
      converted.primitives.push_back(std::move(built.primitive));
    }
  }
  return converted;
}

}  // namespace meshkiln::assimp
