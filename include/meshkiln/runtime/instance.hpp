#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/runtime/playback.hpp"
#include "meshkiln/runtime/scene.hpp"

namespace meshkiln::runtime {

/// One draw call of an instance, which everything in it points into.
struct Draw {
  std::uint32_t node = none;
  const MeshAsset* mesh = nullptr;
  /// A position in the submeshes of the mesh, or of any of its levels of detail.
  std::uint32_t submesh = 0;
  /// Never null.
  const MaterialAsset* material = nullptr;
  /// From the mesh to the world. If its determinant is negative, front faces wind clockwise.
  /// The identity if there is a palette, which leads to the world by itself.
  Mat4 world{};
  /// A matrix for each joint. Empty unless skinned.
  std::span<const Mat4> palette{};
  /// One for each morph of the mesh.
  std::span<const float> morph_weights{};
  /// If there are any, it is drawn once for each, at `world * to_matrix(instance)`.
  std::span<const Transform> instances{};
  /// 0 for the full mesh, and n for `mesh->lods[n - 1]`.
  std::uint32_t lod = 0;

  /// The indices to draw, at that level of detail.
  [[nodiscard]] const Submesh& part() const {
    return (lod == 0 ? mesh->submeshes : mesh->lods[lod - 1].submeshes)[submesh];
  }
};

/// One copy of a scene, with a place, a pose and materials of its own.
///
/// Nodes are numbered as in the scene, and a number must name one. Changes show in the world
/// transforms, palettes and draws after the next `update`. Only `instantiate` and `add_layer`
/// allocate. Different instances may be used on different threads.
class MESHKILN_API Instance {
 public:
  Instance(Instance&&) = default;
  Instance& operator=(Instance&&) = default;
  ~Instance() = default;

  [[nodiscard]] const Handle<SceneAsset>& scene() const { return scene_; }
  /// The first node with this name.
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const {
    return scene_->find_node(name);
  }

  /// Moves, rotates and scales the whole instance. It starts as the identity.
  [[nodiscard]] Transform& root() { return local(root_node); }
  /// A node's transform to its parent, and its morph weights, wherever no clip sets them.
  [[nodiscard]] Transform& local(std::uint32_t node) { return rest_.local[node]; }
  [[nodiscard]] std::span<float> morph_weights(std::uint32_t node) {
    return weights_of(rest_, node);
  }

  /// Hides or shows a node and everything below it.
  void set_visible(std::uint32_t node, bool visible);
  /// Overrides one slot of a node's mesh. Null takes the override back. False if there is no such
  /// slot.
  bool set_material(std::uint32_t node, std::uint32_t slot, const Handle<MaterialAsset>& material);
  /// Chooses a material variant. A name that no mesh knows, such as "", chooses none.
  void set_variant(std::string_view name);

  /// These are as in `Player`, for the clip below all layers. Without one, the pose is at rest.
  bool play(const BoundClip& clip, const PlayOptions& options = {}) {
    return player_.play(clip, options);
  }
  bool play(std::string_view clip, const PlayOptions& options = {}) {
    return player_.play(clip, options);
  }
  void stop(float fade = 0) { player_.stop(fade); }
  void seek(float seconds) { player_.seek(seconds); }
  [[nodiscard]] const Handle<ClipAsset>& playing() const { return player_.playing(); }
  [[nodiscard]] float time() const { return player_.time(); }

  /// Adds a layer above the others, and returns its number. References to them become invalid.
  /// Fails with `invalid_argument` if the mask has the wrong size.
  [[nodiscard]] Result<std::uint32_t> add_layer(LayerOptions options = {});
  [[nodiscard]] Layer& layer(std::uint32_t number) { return layers_[number]; }

  /// How far the clips' root motion went in the last `update`. See `moved`.
  [[nodiscard]] const Transform& root_motion() const { return root_motion_; }
  /// Whether `update` moves `root()` by it. At first it does not.
  void follow_root_motion(bool follows) { follows_root_motion_ = follows; }

  /// Lets time pass, samples the clips, and computes world transforms, palettes and draws.
  void update(float seconds = 0);

  /// A node's transform to its parent as the last `update` left it. To adjust an animated pose,
  /// change it and call `update_world`.
  [[nodiscard]] Transform& posed(std::uint32_t node) { return pose_.local[node]; }
  /// The last part of `update`.
  void update_world();

  /// One for each node.
  [[nodiscard]] std::span<const Mat4> world() const { return world_; }
  /// From the bind pose to the world, for each joint of one of the scene's skins.
  [[nodiscard]] std::span<const Mat4> palette(std::uint32_t skin) const { return palettes_[skin]; }
  /// Each submesh of each visible node, in the order of the nodes.
  [[nodiscard]] std::span<const Draw> draws() const { return draws_; }
  /// Each is in the space of `world()[shape.node]`, whether that node is visible or not.
  [[nodiscard]] std::span<const SceneShape> shapes() const { return scene_->shapes; }

  /// Gives each group and each other mesh the coarsest level that `view` allows, where the last
  /// `update` left it. `draws()` shows that at once, and until the next choice. A coarser level of
  /// a group is visible if the first node of its finest is.
  void select_lods(const LodView& view);
  /// The same with one level for all, or the last of those that have fewer. Instances start at 0.
  void set_lod(std::uint32_t level);

 private:
  friend MESHKILN_API Result<Instance> instantiate(Handle<SceneAsset> scene);

  struct NodeState {
    /// Where its entries start in `LocalPose::weights` and `materials_`.
    std::size_t first_weight = 0;
    std::size_t first_material = 0;
    bool visible = true;
    /// It and all above it are visible.
    bool shown = true;
    /// The node whose `visible` counts for it. `none` for a level of detail that is passed over.
    std::uint32_t visible_as = none;
    std::uint32_t lod = 0;
  };

  /// What replaces the material of one submesh of one node.
  struct MaterialChoice {
    Handle<MaterialAsset> chosen{};
    const MaterialAsset* variant = nullptr;
  };

  explicit Instance(Handle<SceneAsset> scene);
  [[nodiscard]] std::span<float> weights_of(LocalPose& pose, std::uint32_t node) const;
  void sample_over(LocalPose& pose, const Player::Playback& playback) const;
  void add_over(LocalPose& pose, const Player::Playback& playback);
  static void blend_fade(LocalPose& pose, const LocalPose& old, const Player& player);
  void sample_layer(Layer& top);
  void play_layer(Layer& top, float seconds);
  [[nodiscard]] Draw draw_of(std::uint32_t node, std::uint32_t submesh);
  void list_draws();
  void show_level(const LodGroup& group, std::size_t level);
  template <class Pick>
  void choose_lods(const Pick& pick);

  Handle<SceneAsset> scene_;
  std::vector<NodeState> nodes_;
  std::vector<MaterialChoice> materials_;
  LocalPose rest_;
  LocalPose pose_;
  /// The pose that is being faded out.
  LocalPose fading_;
  Player player_{scene_.get()};
  Transform root_motion_;
  bool follows_root_motion_ = false;
  std::vector<Layer> layers_;
  /// Room for layers: the pose below all, one layer's own, and the one that it is fading out.
  LocalPose unlayered_;
  LocalPose layered_;
  LocalPose layer_fading_;
  std::vector<float> sampled_weights_;
  std::vector<Mat4> world_;
  std::vector<std::vector<Mat4>> palettes_;
  std::vector<Draw> draws_;
  /// Keeps the materials of `draws_` alive until they are listed again.
  std::vector<Handle<MaterialAsset>> drawn_materials_;
  bool draws_stale_ = true;
};

/// A new instance at rest, ready to draw. Fails with `invalid_argument` if `scene` is null.
[[nodiscard]] MESHKILN_API Result<Instance> instantiate(Handle<SceneAsset> scene);

}  // namespace meshkiln::runtime
