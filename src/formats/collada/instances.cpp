#include "formats/collada/instances.hpp"

#include <algorithm>
#include <set>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/collada/materials.hpp"

namespace meshkiln::collada {
namespace {

using Key = Hierarchy::Key;

bool draws(Element instance) {
  return kind_of(instance) == "instance_geometry" || kind_of(instance) == "instance_controller";
}

/// The geometries that only a morph has a use for.
Result<std::set<Element>> morph_targets(Log& log, const Executor& executor) {
  std::set<Element> targets;
  Log unheard(log.document());
  Sources sources(unheard, executor);
  for (const Element controller : log.document().library("library_controllers", "controller")) {
    MESHKILN_TRY(const MorphSource morph, read_morph(controller.child("morph"), sources));
    targets.insert(morph.targets.begin(), morph.targets.end());
  }
  return targets;
}

/// Blender writes shape keys as a morph that nothing instantiates. These are those, by geometry.
std::map<Element, Element> shape_keys_of(const Document& document) {
  std::map<Element, Element> morphs;
  if (blender_release(document) == 0 || document.options().materials_as_0_1) return morphs;
  for (const Element controller : document.library("library_controllers", "controller")) {
    if (const Element morph = controller.child("morph")) {
      morphs.emplace(document.find_from(morph, attribute_of(morph, "source"), "geometry"), morph);
    }
  }
  return morphs;
}

class Instancer {
 public:
  Instancer(const Hierarchy& hierarchy, ReadContext& context, Scene& scene, FarParts& far_parts,
            Log& log)
      : hierarchy_(hierarchy),
        context_(context),
        scene_(scene),
        far_parts_(far_parts),
        log_(log),
        materials_(context, scene, log) {}

  Result<MorphUsers> run() && {
    MESHKILN_CHECK(list_meshes());
    MESHKILN_TRY(meshes_, build_meshes(keys_, far_parts_.unit, context_, log_));
    if (std::ranges::any_of(keys_, [](const MeshKey& key) { return !key.skin.empty(); })) {
      world_ = world_transforms(scene_);
    }
    indices_.resize(meshes_.size());
    for (const Prototype& prototype : hierarchy_.prototypes()) {
      if (!prototype.placements.empty()) MESHKILN_CHECK(attach_all(prototype));
    }
    MESHKILN_CHECK(add_undrawn());
    materials_.finish();
    return std::move(morph_users_);
  }

 private:
  Result<void> list_meshes() {
    MESHKILN_TRY(std::set<Element> used, morph_targets(log_, context_.executor()));
    const std::map<Element, Element> shape_keys = shape_keys_of(log_.document());
    std::map<MeshKey, std::size_t> number_of;
    for (const Prototype& prototype : hierarchy_.prototypes()) {
      for (const Element instance : prototype.instances) {
        MeshKey key = draws(instance) ? mesh_key_of(instance, log_) : MeshKey();
        if (!key.geometry) continue;
        if (!key.morph && shape_keys.contains(key.geometry))
          key.morph = shape_keys.at(key.geometry);
        const auto [entry, is_new] = number_of.emplace(key, keys_.size());
        if (is_new) keys_.push_back(key);
        mesh_of_[instance] = entry->second;
        used.insert(key.geometry);
      }
    }
    for (const Element geometry : log_.document().library("library_geometries", "geometry")) {
      if (!used.contains(geometry)) keys_.push_back({geometry});
    }
    return {};
  }

  /// Adds the mesh with the materials of its first instance. Returns the overrides of this one.
  std::vector<MaterialIndex> dress(std::size_t mesh, Element instance) {
    std::vector<MaterialIndex> materials =
        materials_.bind(instance, keys_[mesh].geometry, meshes_[mesh].slots);
    const bool is_first = !indices_[mesh];
    if (is_first) indices_[mesh] = scene_.add(std::move(meshes_[mesh].mesh));
    far_parts_.set_origin(indices_[mesh], meshes_[mesh].origin);
    std::vector<Primitive>& primitives = scene_[indices_[mesh]].primitives;
    for (std::size_t i = 0; is_first && i < primitives.size(); ++i) {
      primitives[i].material = materials[i];
    }
    if (std::ranges::equal(materials, primitives, {}, {}, &Primitive::material)) materials.clear();
    // An override of none would show the first instance's material.
    for (std::size_t i = 0; i < materials.size(); ++i) {
      if (materials[i] || !primitives[i].material) continue;
      if (!plain_material_) plain_material_ = scene_.add(Material{.metallic = 0});
      materials[i] = plain_material_;
    }
    return materials;
  }

  /// The placement's own node, or a new child of it if that has several things of one kind.
  NodeIndex holder(std::size_t placement, bool is_shared, const std::string& name) {
    const NodeIndex node = hierarchy_.placements()[placement].node;
    if (!is_shared) return node;
    const NodeIndex child = scene_.add(Node{.name = name});
    scene_[node].children.push_back(child);
    return child;
  }

  Result<void> attach_all(const Prototype& prototype) {
    const auto drawn = std::ranges::count_if(prototype.instances, draws);
    for (const Element instance : prototype.instances) {
      if (draws(instance)) {
        MESHKILN_CHECK(attach_mesh(prototype, instance, drawn > 1));
      } else if (kind_of(instance) == "instance_camera") {
        attach(prototype, camera_of(log_.follow(instance, "url", "camera")), &Node::camera);
      } else {
        attach(prototype, light_of(log_.follow(instance, "url", "light")), &Node::light);
      }
    }
    return {};
  }

  CameraIndex camera_of(Element element) {
    const auto [entry, is_new] = cameras_.try_emplace(element);
    if (is_new && element) entry->second = scene_.add(read_camera(element, log_));
    return entry->second;
  }

  LightIndex light_of(Element element) {
    const auto [entry, is_new] = lights_.try_emplace(element);
    if (!is_new || !element) return entry->second;
    if (const std::optional<Light> light = read_light(element, log_)) {
      entry->second = scene_.add(*light);
    }
    return entry->second;
  }

  template <class T>
  void attach(const Prototype& prototype, Index<T> object, Index<T> Node::*field) {
    if (!object) return;
    for (const std::size_t placement : prototype.placements) {
      const auto is_taken =
          static_cast<bool>(scene_[hierarchy_.placements()[placement].node].*field);
      const NodeIndex node = holder(placement, is_taken, scene_[object].name);
      scene_[node].*field = object;
    }
  }

  Result<void> attach_mesh(const Prototype& prototype, Element instance, bool is_shared) {
    const auto found = mesh_of_.find(instance);
    if (found == mesh_of_.end() || meshes_[found->second].slots.empty()) return {};
    const std::size_t mesh = found->second;
    const BuiltMesh& built = meshes_[mesh];
    const std::vector<MaterialIndex> overrides = dress(mesh, instance);
    const std::string& name = scene_[indices_[mesh]].name;
    const std::size_t bytes = overrides.size() * sizeof(MaterialIndex) + name.size() +
                              built.skin.joints.size() * sizeof(Mat4);
    count_derived(prototype.placements.size() * bytes);

    for (const std::size_t placement : prototype.placements) {
      const NodeIndex node = holder(placement, is_shared, name);
      scene_[node].mesh = indices_[mesh];
      scene_[node].materials = overrides;
      if (keys_[mesh].skin) {
        scene_[node].skin = add_skin(mesh, instance, placement);
      }
      if (!built.morph.morphs.empty()) morph_users_[built.morph.weights].push_back(node);
    }
    return {};
  }

  /// A joint is named by its SID below a skeleton root. Exporters also use IDs and names, and give
  /// the wrong root or none.
  [[nodiscard]] std::optional<std::size_t> find_joint(std::string_view word, bool by_id,
                                                      const std::vector<std::size_t>& roots,
                                                      std::size_t placement) const {
    for (const Key key : {by_id ? Key::id : Key::sid, by_id ? Key::sid : Key::id, Key::name}) {
      for (const std::size_t root : roots) {
        if (const auto found = hierarchy_.find_below(key, word, root)) return found;
      }
      if (const auto found = hierarchy_.find_around(key, word, placement)) return found;
    }
    return std::nullopt;
  }

  SkinIndex add_skin(std::size_t mesh, Element instance, std::size_t placement) {
    const SkinSource& source = meshes_[mesh].skin;
    const std::vector<Placement>& placements = hierarchy_.placements();
    std::vector<std::size_t> roots;
    for (const Element skeleton : instance.children("skeleton")) {
      const std::string id = percent_decode(fragment_of(word_of(skeleton)));
      if (const auto root = hierarchy_.find_around(Key::id, id, placement)) roots.push_back(*root);
      count_derived(source.joints.size() + sizeof(Placement));
    }

    // What no joint moves stays in the bind shape, and follows the mesh's own node.
    const NodeIndex own = placements[placement].node;
    Mat4 own_bind =
        inverse(world_[own.value]).value_or(Mat4()) * hierarchy_.cancellation() * source.bind_shape;
    if (!std::ranges::all_of(own_bind.m, [](float v) { return std::isfinite(v); })) own_bind = {};

    Skin skin{.name = label_of(keys_[mesh].skin.parent())};
    for (std::size_t i = 0; i < source.joints.size(); ++i) {
      const auto joint = find_joint(source.joints[i], source.by_id, roots, placement);
      if (!joint) log_.missing(instance, "joint", source.joints[i]);
      skin.joints.push_back(joint ? placements[*joint].node : own);
      skin.inverse_bind.push_back(joint ? source.inverse_bind[i] : own_bind);
    }
    if (source.has_spare_joint) {
      skin.joints.push_back(own);
      skin.inverse_bind.push_back(own_bind);
    }
    return scene_.add(std::move(skin));
  }

  /// A file that draws none of its geometries is a library of them, and shows each at the origin.
  Result<void> add_undrawn() {
    const bool is_library = hierarchy_.placements().empty();
    if (is_library) {
      scene_.root_lists.clear();
      scene_.default_roots = {};
    }
    for (std::size_t mesh = 0; mesh < meshes_.size(); ++mesh) {
      if (indices_[mesh] || meshes_[mesh].slots.empty()) continue;
      dress(mesh, {});
      if (is_library) scene_.add(Node{.name = scene_[indices_[mesh]].name, .mesh = indices_[mesh]});
    }
    return {};
  }

  const Hierarchy& hierarchy_;
  ReadContext& context_;
  Scene& scene_;
  FarParts& far_parts_;
  Log& log_;
  MaterialTable materials_;
  MaterialIndex plain_material_;

  /// These three have an entry for each mesh.
  std::vector<MeshKey> keys_;
  std::vector<BuiltMesh> meshes_;
  std::vector<MeshIndex> indices_;

  std::map<Element, std::size_t> mesh_of_;
  std::map<Element, CameraIndex> cameras_;
  std::map<Element, LightIndex> lights_;
  std::vector<Mat4> world_;
  MorphUsers morph_users_;
};

}  // namespace

Result<MorphUsers> add_instances(const Hierarchy& hierarchy, ReadContext& context, Scene& scene,
                                 FarParts& far_parts, Log& log) {
  return Instancer(hierarchy, context, scene, far_parts, log).run();
}

}  // namespace meshkiln::collada
