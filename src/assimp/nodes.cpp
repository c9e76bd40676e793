#include <algorithm>
#include <map>
#include <numbers>
#include <set>

#include "assimp/convert.hpp"
#include "core/budget.hpp"
#include "core/portable_math.hpp"
#include "core/try.hpp"
#include "scene/decompose.hpp"

namespace meshkiln::assimp {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

bool all_finite(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

/// A frame at `position` whose -Z is `forward`.
Transform aimed(const aiVector3D& position, const aiVector3D& forward, const aiVector3D& up) {
  const Vec3 z = -normalize(to_vec3(forward), {0, 0, -1});
  const Vec3 any_side = normalize(cross({0, 1, 0}, z), {1, 0, 0});
  const Vec3 x = normalize(cross(to_vec3(up), z), any_side);
  const Vec3 y = cross(z, x);
  const Vec3 at = is_finite(to_vec3(position)) ? to_vec3(position) : Vec3{};
  return decompose(
             Mat4{{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, at.x, at.y, at.z, 1}})
      .outer;
}

Camera camera_of(const aiCamera& source, ReadContext& context) {
  const float aspect = source.mAspect > 0 ? source.mAspect : 1;
  const float half_width = source.mOrthographicWidth;
  // Taken as the whole angle, although the header of Assimp 5.2 speaks of half.
  const float half_angle = std::clamp(source.mHorizontalFOV, 1e-3f, pi - 1e-3f) / 2;
  return {.name = text_of(source.mName, context),
          .projection = half_width > 0 ? Projection::orthographic : Projection::perspective,
          .vertical_fov = 2 * portable::atan(portable::tan(half_angle) / aspect),
          .aspect_ratio = std::max(source.mAspect, 0.0f),
          .half_size = half_width > 0 ? Vec2{half_width, half_width / aspect} : Vec2{1, 1},
          .near_plane = source.mClipPlaneNear,
          .far_plane = source.mClipPlaneFar};
}

Light light_of(const aiLight& source, ReadContext& context) {
  const aiColor3D& color = source.mColorDiffuse;
  const float intensity = std::max({1.0f, color.r, color.g, color.b});
  Light light{.name = text_of(source.mName, context),
              .color = Vec3{color.r, color.g, color.b} * (1 / intensity),
              .intensity = intensity};
  if (source.mType == aiLightSource_DIRECTIONAL) light.type = LightType::directional;
  if (source.mType != aiLightSource_SPOT) return light;
  light.type = LightType::spot;
  light.outer_cone = std::clamp(source.mAngleOuterCone / 2, 1e-3f, pi / 2);
  light.inner_cone = std::clamp(source.mAngleInnerCone / 2, 0.0f, light.outer_cone * 0.999f);
  return light;
}

std::array<float, 3> floats_of(const aiVector3D& v) { return {v.x, v.y, v.z}; }

std::array<float, 4> floats_of(const aiQuaternion& q) {
  const Quat unit = normalize(Quat{q.x, q.y, q.z, q.w});
  return {unit.x, unit.y, unit.z, unit.w};
}

class Walker {
 public:
  Walker(const aiScene& source, std::string_view kind, ReadContext& context, Scene& scene)
      : source_(source), kind_(kind), context_(context), scene_(scene) {}

  Result<void> run() {
    for (const aiMesh* mesh : std::span(source_.mMeshes, source_.mNumMeshes)) {
      MESHKILN_TRY(converted_.emplace_back(), convert_mesh(*mesh, context_));
    }
    MESHKILN_CHECK(walk());
    for (const auto& [node, place] : visited_) add_meshes(*node, place);
    for (const aiCamera* camera : std::span(source_.mCameras, source_.mNumCameras))
      add_camera(*camera);
    for (const aiLight* light : std::span(source_.mLights, source_.mNumLights)) add_light(*light);
    if (!context_.options().clips) return {};
    for (const aiAnimation* clip : std::span(source_.mAnimations, source_.mNumAnimations))
      add_clip(*clip);
    return {};
  }

 private:
  /// A node of Assimp's. The two differ if its shear needs a helper.
  struct Place {
    NodeIndex node{};
    NodeIndex content{};
  };

  NodeIndex add_child(NodeIndex parent, Node node) {
    const NodeIndex child = scene_.add(std::move(node));
    if (parent) scene_[parent].children.push_back(child);
    return child;
  }

  Mat4 matrix_of(const aiMatrix4x4& m) {
    const Mat4 matrix{
        {m.a1, m.b1, m.c1, 0, m.a2, m.b2, m.c2, 0, m.a3, m.b3, m.c3, 0, m.a4, m.b4, m.c4, 1}};
    if (all_finite(matrix.m)) return matrix;
    context_.warn(diagnose(Code::non_finite_value, "a matrix that is not finite was reset"));
    return {};
  }

  Result<void> walk() {
    std::vector<std::pair<const aiNode*, NodeIndex>> pending{{source_.mRootNode, {}}};
    while (!pending.empty()) {
      const auto [node, parent] = pending.back();
      pending.pop_back();
      MESHKILN_CHECK(check_limit("nodes", scene_.nodes.size(), context_.options().limits.nodes));
      const Decomposed parts = decompose(matrix_of(node->mTransformation));
      const std::string name = text_of(node->mName, context_);
      Place place{add_child(parent, {.name = name, .transform = parts.outer})};
      place.content = parts.inner ? add_child(place.node, {.transform = *parts.inner}) : place.node;
      by_name_.emplace(name, place);
      visited_.emplace_back(node, place.content);
      for (unsigned i = node->mNumChildren; i-- > 0;)
        pending.emplace_back(node->mChildren[i], place.content);
    }
    return {};
  }

  /// A name that no node has gets a new one under the root.
  Place named(const aiString& name) {
    Place& place = by_name_[text_of(name, context_)];
    if (!place.node) {
      context_.warn(diagnose(InvalidReference{"node", text_of(name, context_)}));
      place.node = place.content = add_child(NodeIndex(0), {.name = text_of(name, context_)});
    }
    return place;
  }

  /// Nodes with the same list of Assimp's meshes share one of ours.
  MeshIndex mesh_of(const std::vector<unsigned>& parts) {
    MeshIndex& index = meshes_[parts];
    if (index) return index;
    Mesh mesh{.name = text_of(source_.mMeshes[parts.front()]->mName, context_),
              .morphs = converted_[parts.front()].morphs};
    for (const unsigned part : parts) {
      const std::vector<Primitive>& more = converted_[part].primitives;
      mesh.primitives.insert(mesh.primitives.end(), more.begin(), more.end());
    }
    return index = scene_.add(std::move(mesh));
  }

  SkinIndex add_skin(unsigned part, NodeIndex place) {
    const aiMesh& mesh = *source_.mMeshes[part];
    if (!mesh.HasBones()) return {};
    Skin skin;
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
      skin.joints.push_back(named(bone->mName).content);
      skin.inverse_bind.push_back(matrix_of(bone->mOffsetMatrix));
    }
    if (converted_[part].needs_spare_joint) {
      skin.joints.push_back(add_child(place, {.name = "unweighted"}));
      skin.inverse_bind.emplace_back();
    }
    return scene_.add(std::move(skin));
  }

  /// Each mesh has its own bones and morphs, so one that has either gets a node of its own.
  void add_meshes(const aiNode& node, NodeIndex place) {
    std::vector<unsigned> rigid;
    for (const unsigned part : std::span(node.mMeshes, node.mNumMeshes)) {
      const aiMesh& mesh = *source_.mMeshes[part];
      if (converted_[part].primitives.empty()) continue;
      if (!mesh.HasBones() && mesh.mNumAnimMeshes == 0) {
        rigid.push_back(part);
        continue;
      }
      const NodeIndex holder = add_child(place, {.name = text_of(mesh.mName, context_),
                                                 .mesh = mesh_of({part}),
                                                 .skin = add_skin(part, place)});
      if (mesh.mNumAnimMeshes == 0) continue;
      // Importers name the target of morph keys by its node or by its mesh.
      morphed_[text_of(node.mName, context_)].insert(holder.value);
      morphed_[text_of(mesh.mName, context_)].insert(holder.value);
    }
    if (!rigid.empty()) scene_[place].mesh = mesh_of(rigid);
  }

  void add_camera(const aiCamera& camera) {
    const Place place = named(camera.mName);
    aiVector3D position = camera.mPosition;
    aiVector3D forward = camera.mLookAt;
    const bool has_default_aim = forward == aiCamera().mLookAt;
    // These look down their node's -Z, but Assimp leaves its default of +Z.
    if (has_default_aim && (kind_ == "ase" || kind_ == "lws" || kind_ == "ogex"))
      forward = -forward;
    if (kind_ == "3ds") {
      // Where the node has the camera's position, Assimp gives it twice.
      if (scene_[place.node].transform.translation != Vec3{}) position = {};
      if (has_default_aim) context_.warn(diagnose(FeatureDropped{"the aim of a 3DS camera"}));
    }
    add_child(place.content, {.transform = aimed(position, forward, camera.mUp),
                              .camera = scene_.add(camera_of(camera, context_))});
  }

  void add_light(const aiLight& light) {
    if (light.mType == aiLightSource_AMBIENT)
      return context_.warn(diagnose(FeatureDropped{"ambient lights"}));
    if (light.mType == aiLightSource_AREA)
      context_.warn(diagnose(FeatureApproximated{"area lights", "point lights"}));
    add_child(named(light.mName).content,
              {.transform = aimed(light.mPosition, light.mDirection, light.mUp),
               .light = scene_.add(light_of(light, context_))});
  }

  template <class Key>
  auto value_of(const Key& key, NodeIndex /*node*/) const {
    return floats_of(key.mValue);
  }

  [[nodiscard]] std::vector<float> value_of(const aiMeshMorphKey& key, NodeIndex node) const {
    std::vector<float> weights(scene_[scene_[node].mesh].morphs.size());
    for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
      if (key.mValues[i] < weights.size())
        weights[key.mValues[i]] = static_cast<float>(key.mWeights[i]);
    }
    return weights;
  }

  template <class Key>
  void add_channel(Clip& clip, Channel channel, std::span<Key> keys, double ticks_per_second) {
    std::vector<float> times;
    std::vector<float> values;
    for (const Key& key : keys) {
      const auto time = static_cast<float>(key.mTime / ticks_per_second);
      const auto value = value_of(key, channel.node);
      if (!std::isfinite(time) || !all_finite(value) || (!times.empty() && time < times.back())) {
        context_.warn(diagnose(FeatureDropped{"keys that are out of order or not finite"}));
        continue;
      }
      times.push_back(time);
      values.insert(values.end(), value.begin(), value.end());
    }
    if (times.empty()) return;
    channel.times = Array<float>(std::move(times));
    channel.values = Array<float>(std::move(values));
    clip.channels.push_back(std::move(channel));
  }

  void add_clip(const aiAnimation& source) {
    constexpr double usual_rate = 25;
    const double rate = source.mTicksPerSecond > 0 ? source.mTicksPerSecond : usual_rate;
    Clip clip{.name = text_of(source.mName, context_)};
    for (const aiNodeAnim* keys : std::span(source.mChannels, source.mNumChannels)) {
      const Place place = named(keys->mNodeName);
      if (place.node != place.content) {
        // Keys replace the whole matrix, so its helper must have no effect.
        scene_[place.content].transform = {};
        context_.warn(diagnose(FeatureDropped{"the shear of an animated node"}));
      }
      add_channel(clip, {place.node, ChannelTarget::translation},
                  std::span(keys->mPositionKeys, keys->mNumPositionKeys), rate);
      add_channel(clip, {place.node, ChannelTarget::rotation},
                  std::span(keys->mRotationKeys, keys->mNumRotationKeys), rate);
      add_channel(clip, {place.node, ChannelTarget::scale},
                  std::span(keys->mScalingKeys, keys->mNumScalingKeys), rate);
    }
    for (const aiMeshMorphAnim* keys :
         std::span(source.mMorphMeshChannels, source.mNumMorphMeshChannels)) {
      const std::set<std::size_t>& holders = morphed_[text_of(keys->mName, context_)];
      if (holders.empty())
        context_.warn(diagnose(InvalidReference{"mesh", text_of(keys->mName, context_)}));
      for (const std::size_t holder : holders)
        add_channel(clip, {NodeIndex(holder), ChannelTarget::weights},
                    std::span(keys->mKeys, keys->mNumKeys), rate);
    }
    if (source.mNumMeshChannels != 0)
      context_.warn(diagnose(FeatureDropped{"keys that swap meshes"}));
    if (!clip.channels.empty()) scene_.add(std::move(clip));
  }

  const aiScene& source_;
  std::string_view kind_;
  ReadContext& context_;
  Scene& scene_;
  std::vector<ConvertedMesh> converted_;
  std::vector<std::pair<const aiNode*, NodeIndex>> visited_;
  std::map<std::string, Place> by_name_;
  std::map<std::vector<unsigned>, MeshIndex> meshes_;
  std::map<std::string, std::set<std::size_t>> morphed_;
};

}  // namespace

Result<void> add_nodes(const aiScene& source, std::string_view kind, ReadContext& context,
                       Scene& scene) {
  return Walker(source, kind, context, scene).run();
}

}  // namespace meshkiln::assimp
