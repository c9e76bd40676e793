#include "formats/usd/schemas/skeletons.hpp"

#include <numeric>

#include "formats/usd/schemas/motion.hpp"
#include "formats/usd/schemas/xform.hpp"
#include "mesh/influences.hpp"

namespace meshkiln::usd {
namespace {

Matrix inverse_or_identity(const Matrix& matrix) {
  return std::isnormal(glm::determinant(matrix)) ? glm::inverse(matrix) : Matrix(1);
}

/// The places of an animation's joints. It has none unless it states all three parts of each.
std::optional<PlacementTracks> tracks_of(Import& import, const Prim& animation,
                                         std::size_t joints) {
  const PlacementTracks tracks{{&import.keep_track(import.attribute(animation, "translations")),
                                &import.keep_track(import.attribute(animation, "rotations")),
                                &import.keep_track(import.attribute(animation, "scales"))}};
  const bool is_whole = tracks.parts[0]->size(0) == 3 * joints &&
                        tracks.parts[1]->size(0) == 4 * joints &&
                        tracks.parts[2]->size(0) == 3 * joints;
  if (is_whole) return tracks;
  import.warn(
      animation,
      diagnose(
          Code::invalid_value,
          "the animation lacks a translation, rotation and scale for each joint, and is ignored"));
  return std::nullopt;
}

}  // namespace

const Prim* inherited_target(Import& import, const Prim& prim, Name relationship, Token type) {
  for (const Prim* holder = &prim; holder != nullptr; holder = holder->parent) {
    if (!import.has(*holder, Trait::skel) ||
        !metadata_of(*holder, import.token(relationship), "targetPaths"_t)) {
      continue;
    }
    const Prim* found = import.target(*holder, relationship, import.text(type).data());
    return found != nullptr && found->type == type ? found : nullptr;
  }
  return nullptr;
}

const Prim* skeleton_of(Import& import, const Prim& prim) {
  const Prim* root = &prim;
  while (root != nullptr && root->type != "SkelRoot"_t) root = root->parent;
  return root == nullptr ? nullptr : inherited_target(import, prim, "skel:skeleton", "Skeleton"_t);
}

const Skeletons::Joints& Skeletons::joints_of(const Prim& prim) {
  const auto [entry, is_new] = joints_.try_emplace(&prim);
  Joints& joints = entry->second;
  if (!is_new) return joints;
  joints.paths = import_.value(prim, "joints").words();
  if (joints.paths.size() >= most_joints) {
    import_.warn(prim, diagnose(TooManyJoints{import_.label(prim.name), joints.paths.size(),
                                              most_joints - 1}));
    joints.paths.clear();
  }
  reserve_memory(joints.paths.size() * 64);
  for (std::uint32_t i = 0; i < joints.paths.size(); ++i) joints.places.emplace(joints.paths[i], i);
  return joints;
}

/// The nearest ancestor by its path that is listed before it, or `no_value`.
std::uint32_t Skeletons::parent_of(const Joints& joints, std::uint32_t joint) const {
  std::string_view path = import_.text(joints.paths[joint]);
  for (std::size_t slash = 0; (slash = path.rfind('/')) != std::string_view::npos && slash > 0;) {
    count_derived(slash);
    const auto found = joints.places.find(import_.token(path = path.substr(0, slash)));
    if (found != joints.places.end() && found->second < joint) return found->second;
  }
  return no_value;
}

/// Empty unless there is one for each joint.
std::vector<Matrix> Skeletons::matrices_of(const Prim& skeleton, Name name, std::size_t count) {
  const std::vector<double> numbers = import_.value(skeleton, name).doubles();
  std::vector<Matrix> matrices;
  for (std::size_t i = 0; numbers.size() >= 16 * count && i < count; ++i)
    matrices.push_back(matrix_from(&numbers[16 * i]));
  return matrices;
}

void Skeletons::add(const Prim& skeleton, NodeIndex node, std::size_t copy, double magnified) {
  const Joints& joints = joints_of(skeleton);
  const std::size_t count = joints.paths.size();
  reserve_memory(count * sizeof(Matrix));
  Rig rig{.node = node, .binds = matrices_of(skeleton, "bindTransforms", count)};
  const std::vector<Matrix> rests = matrices_of(skeleton, "restTransforms", count);
  const bool has_binds = !rig.binds.empty();
  rig.binds.resize(count, Matrix(1));
  const Prim* animation =
      inherited_target(import_, skeleton, "skel:animationSource", "SkelAnimation"_t);
  const Joints* moved = animation != nullptr ? &joints_of(*animation) : nullptr;
  std::optional<PlacementTracks> tracks;
  if (moved != nullptr && !moved->paths.empty())
    tracks = tracks_of(import_, *animation, moved->paths.size());

  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t parent = parent_of(joints, i);
    const Matrix above = parent == no_value ? Matrix(1) : rig.binds[parent];
    // Either pose stands in for the other.
    const Matrix rest = rests.empty() ? inverse_or_identity(above) * rig.binds[i] : rests[i];
    if (!has_binds) rig.binds[i] = above * rest;
    const std::string path = import_.label(joints.paths[i]);
    const std::string name = path.substr(path.rfind('/') + 1);
    const NodeIndex holder = parent == no_value ? node : rig.joints[parent];
    if (tracks && moved->places.contains(joints.paths[i])) {
      const std::size_t element = moved->places.at(joints.paths[i]);
      rig.joints.push_back(add_placed_node(import_, name, holder, tracks->at_start(element)));
      tracks->animate(import_, rig.joints.back(), element, magnified);
    } else {
      rig.joints.push_back(add_placed_node(import_, name, holder, placement_of(rest)));
    }
  }
  rigs_.insert_or_assign({&skeleton, copy}, std::move(rig));
}

SkinBinding Skeletons::bind(Geometry& geometry) {
  const Prim& prim = *geometry.prim;
  const Prim* skeleton = skeleton_of(import_, prim);
  if (skeleton == nullptr) return {};
  const Joints& joints = joints_of(*skeleton);
  Primvar indices = find_primvar(import_, prim, "primvars:skel:jointIndices");
  Primvar weights = find_primvar(import_, prim, "primvars:skel:jointWeights");
  if (!indices || !weights || joints.paths.empty()) return {};
  geometry.joints = std::move(indices);
  geometry.weights = std::move(weights);
  geometry.spare_joint = static_cast<std::uint16_t>(joints.paths.size());

  Value own;
  for (const Prim* holder = &prim; holder != nullptr && !own; holder = holder->parent)
    own = import_.value(*holder, "skel:joints");
  for (const Token name : own.words()) {
    const auto found = joints.places.find(name);
    geometry.joint_order.push_back(found == joints.places.end() ? no_value : found->second);
  }
  if (geometry.joint_order.empty()) {
    geometry.joint_order.resize(joints.paths.size());
    std::iota(geometry.joint_order.begin(), geometry.joint_order.end(), 0U);
  }
  if (import_.text(find_primvar(import_, prim, "primvars:skel:skinningMethod").values.word()) ==
      "dualQuaternion")
    import_.approximated(prim, "skinning by dual quaternions", "linear skinning");
  SkinBinding binding{skeleton, affine_of(Matrix(1))};
  import_.read(find_primvar(import_, prim, "primvars:skel:geomBindTransform").values, binding.bind);
  return binding;
}

SkinIndex Skeletons::skin_for(const SkinBinding& binding, std::size_t copy,
                              bool needs_spare_joint) {
  auto found = rigs_.find({binding.skeleton, copy});
  if (found == rigs_.end()) found = rigs_.find({binding.skeleton, 0});
  if (found == rigs_.end()) return {};
  Rig& rig = found->second;
  SkinIndex& index = rig.skins[{binding.bind, needs_spare_joint}];
  if (index) return index;
  reserve_memory(rig.joints.size() * (sizeof(Mat4) + sizeof(NodeIndex)));
  const Matrix bind = matrix_from(binding.bind.data());
  Skin skin{.name = import_.label(binding.skeleton->name), .joints = rig.joints};
  for (const Matrix& joint : rig.binds)
    skin.inverse_bind.push_back(narrow(inverse_or_identity(joint) * bind));
  if (needs_spare_joint) {
    skin.joints.push_back(rig.node);
    skin.inverse_bind.push_back(narrow(bind));
  }
  return index = import_.scene.add(std::move(skin));
}

}  // namespace meshkiln::usd
