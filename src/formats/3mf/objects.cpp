#include "formats/3mf/objects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <set>

#include "core/budget.hpp"
#include "core/json_writer.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/3mf/meshes.hpp"
#include "scene/decompose.hpp"

namespace meshkiln::threemf {
namespace {

struct Object;

/// Metadata, by name.
using Notes = std::map<std::string, std::string>;

/// A build item or a component.
struct Use {
  const Object* object = nullptr;
  Decomposed transform{};
  /// The outer transform before rounding, if there is one.
  std::optional<Affine> exact{};
  /// These two replace the object's unless empty.
  std::string name{};
  std::string extras{};
  bool visible = true;

  [[nodiscard]] std::uint64_t node_count() const;
};

struct Object {
  Node node{};
  std::vector<Use> uses{};
  /// How many nodes one placement makes. Zero while its components are being read.
  std::uint64_t node_count = 0;
  Notes notes{};
};

std::uint64_t Use::node_count() const {
  return capped_sum(object->node_count, transform.inner ? 1 : 0);
}

/// The file has four rows of three, for points that are rows.
std::optional<Affine> matrix_of(const Part& part, Element element) {
  const std::string_view text = trim(element.attribute("transform").value());
  if (text.empty()) return {};
  const std::vector<double> m = numbers_from(text);
  if (m.size() != 12) {
    part.warn(element, diagnose(Code::value_repaired,
                                "a transform that is not twelve finite numbers is ignored"));
    return {};
  }
  return Affine{m[0], m[1], m[2], 0, m[3], m[4],  m[5],  0,
                m[6], m[7], m[8], 0, m[9], m[10], m[11], 1};
}

Notes notes_in(const Part& part, Element owner) {
  const std::string name = part.core_name("metadata");
  Notes notes;
  for (const Element entry : owner.children(name.c_str())) {
    const std::string_view text = trim(entry.child_value());
    if (!text.empty()) notes.emplace(to_utf8(entry.attribute("name").value()), to_utf8(text));
  }
  return notes;
}

/// Those of an object, item or component, and its attributes that are not at their defaults.
Notes notes_on(const Part& part, Element element) {
  Notes notes = notes_in(part, part.child(element, "metadatagroup"));
  for (const auto& [name, usual] :
       {std::pair("partnumber", ""), {"type", "model"}, {"printable", "1"}}) {
    const std::string_view value = element.attribute(name).as_string(usual);
    if (value != usual) notes.emplace(name, to_utf8(value));
  }
  return notes;
}

std::string extras_from(const Notes& notes) {
  if (notes.empty()) return {};
  JsonWriter json;
  json.begin_object();
  for (const auto& [name, text] : notes) json.field(name, text);
  return json.end_object().take();
}

Result<void> located(Result<void> result, const Part& part, Element element) {
  if (!result) result.error().where = part.where(element);
  return result;
}

class Builder {
 public:
  Builder(const Part& root, Package& package, ReadContext& context, Scene& scene,
          FarParts& far_parts)
      : root_(root),
        package_(package),
        context_(context),
        scene_(scene),
        far_parts_(far_parts),
        properties_(package, context, scene),
        slicer_objects_(read_slicer_objects(package)) {}

  Result<void> build() {
    const Element build = root_.child(root_.root(), "build");
    const std::string item_name = root_.core_name("item");
    std::vector<Use> items;
    std::uint64_t total = 0;
    for (const Element item : build.children(item_name.c_str())) {
      MESHKILN_TRY(Use use, read_use(root_, item, 1, far_parts_.unit));
      if (use.object == nullptr) continue;
      total = capped_sum(total, use.node_count());
      items.push_back(std::move(use));
    }
    // A few lines of components can stand for billions of nodes.
    const Limits& limits = context_.options().limits;
    const std::uint64_t copies = total - std::min(total, uses_read_);
    MESHKILN_CHECK(located(check_limit("instances", copies, limits.instances), root_, build));
    MESHKILN_CHECK(located(check_limit("nodes", total, limits.nodes), root_, build));
    place(items);
    return {};
  }

 private:
  using Key = std::pair<const Part*, std::uint32_t>;

  /// Null if there is no such part.
  Result<const Part*> part_of(const Part& from, Element use) {
    const Part* part = &from;
    if (const std::string_view name = prefixed_attribute(use, "path"); !name.empty()) {
      const std::string path = package_.find(name, &from);
      if (path.empty()) {
        from.warn(use, diagnose(InvalidReference{"model part", to_utf8(name)}));
        return nullptr;
      }
      MESHKILN_TRY(part, package_.parse(path));
    }
    if (!indexed_.insert(part).second) return part;
    const std::string_view unit = part->root().attribute("unit").value();
    if (!unit.empty() && unit != root_.root().attribute("unit").as_string("millimeter")) {
      part->warn(part->root(),
                 diagnose(FeatureApproximated{"a part's own unit", "the root model's"}));
    }
    properties_.add_groups(*part);
    const std::string object_name = part->core_name("object");
    for (const Element object :
         part->child(part->root(), "resources").children(object_name.c_str())) {
      if (const auto id = index_from(object.attribute("id").value()))
        elements_.emplace(Key(part, *id), object);
    }
    return part;
  }

  /// Without an object, after a warning, if the file lacks it. `unit` is the length in metres of
  /// what holds the use. An object that is used twice takes that of the first.
  // NOLINTNEXTLINE(misc-no-recursion): `Limits::nesting` bounds it.
  Result<Use> read_use(const Part& from, Element element, std::uint64_t depth, double unit) {
    checkpoint();
    MESHKILN_CHECK(
        located(check_limit("nesting", depth, context_.options().limits.nesting), from, element));
    MESHKILN_TRY(const Part* part, part_of(from, element));
    const std::string_view id = element.attribute("objectid").value();
    const Key key(part, index_from(id).value_or(no_value));
    if (!elements_.contains(key)) {
      if (part != nullptr) from.warn(element, diagnose(InvalidReference{"object", to_utf8(id)}));
      return Use();
    }
    Use use;
    if (const std::optional<Affine> matrix = matrix_of(from, element)) {
      use.transform = decompose(*matrix);
      use.exact = without_inner(*matrix, use.transform.inner);
    }
    const auto [entry, is_new] = objects_.try_emplace(key);
    const double scale = reach_of(to_vec3d(use.transform.outer.scale));
    if (is_new) MESHKILN_CHECK(read_object(key, entry->second, depth, unit * scale));
    if (entry->second.node_count == 0) {
      return fail(Code::invalid_hierarchy, fmt::format("object {} holds itself", key.second),
                  from.where(element));
    }
    ++uses_read_;
    reserve_memory(2 * sizeof(Use));
    Notes notes = notes_on(from, element);
    if (!notes.empty()) {
      count_derived(entry->second.node.metadata.extras.size());
      notes.insert(entry->second.notes.begin(), entry->second.notes.end());
    }
    use.object = &entry->second;
    use.extras = extras_from(notes);
    return use;
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  Result<void> read_object(Key key, Object& object, std::uint64_t depth, double unit) {
    static const SlicerObject unlisted;
    const Part& part = *key.first;
    const Element element = elements_.at(key);
    const auto listed = slicer_objects_.find(key.second);
    const SlicerObject& slicer =
        &part == &root_ && listed != slicer_objects_.end() ? listed->second : unlisted;
    reserve_memory(sizeof(Object) + sizeof(Mesh));
    object.node.name = to_utf8(element.attribute("name").value());
    if (object.node.name.empty()) object.node.name = slicer.name;
    object.notes = notes_on(part, element);
    object.node.metadata.extras = extras_from(object.notes);

    const Element components = part.child(element, "components");
    if (part.child(element, "mesh")) {
      MESHKILN_CHECK(add_meshes(part, element, slicer, unit, object));
    } else if (!components) {
      part.warn(element, diagnose(FeatureDropped{"an object that is no mesh or components"}));
    }
    const std::string component_name = part.core_name("component");
    std::multimap<std::uint32_t, Volume> unmatched = slicer.components;
    for (const Element component : components.children(component_name.c_str())) {
      MESHKILN_TRY(Use use, read_use(part, component, depth + 1, unit));
      const std::uint32_t id = component.attribute("objectid").as_uint();
      if (const auto volume = unmatched.lower_bound(id);
          volume != unmatched.end() && volume->first == id) {
        use.name = volume->second.name;
        use.visible = volume->second.is_printed;
        unmatched.erase(volume);
      }
      if (use.object != nullptr) object.uses.push_back(std::move(use));
    }
    std::uint64_t count = 1;
    for (const Use& use : object.uses) count = capped_sum(count, use.node_count());
    object.node_count = count;
    return {};
  }

  Result<void> add_meshes(const Part& part, Element element, const SlicerObject& slicer,
                          double unit, Object& object) {
    MESHKILN_TRY(ObjectMeshes read,
                 read_meshes(part, element, slicer.ranges, unit, properties_, context_));
    std::vector<Mesh>& meshes = read.meshes;
    for (std::size_t i = 0; i < meshes.size(); ++i) {
      if (meshes[i].primitives.empty()) continue;
      Node* node = &object.node;
      if (meshes.size() > 1) {
        const Volume& volume = slicer.ranges[i];
        node = &volumes_.emplace_back(Object{{.name = volume.name}, {}, 1}).node;
        object.uses.push_back({.object = &volumes_.back(), .visible = volume.is_printed});
      }
      meshes[i].name = node->name;
      node->mesh = scene_.add(std::move(meshes[i]));
      far_parts_.set_origin(node->mesh, read.origin);
    }
    return {};
  }

  /// Returns the node that takes the use's children.
  NodeIndex place_one(const Use& use, NodeIndex parent) {
    Node node = use.object->node;
    if (!use.name.empty()) node.name = use.name;
    if (!use.extras.empty()) node.metadata.extras = use.extras;
    if (node.mesh && scene_[node.mesh].name.empty()) scene_[node.mesh].name = node.name;
    const std::size_t bytes = 2 * sizeof(Node) + node.name.size() + node.metadata.extras.size();
    count_derived(bytes);
    reserve_memory(bytes);
    const auto attach = [&](Node child) {
      const NodeIndex added = scene_.add(std::move(child));
      if (parent) scene_[parent].children.push_back(added);
      return parent = added;
    };
    node.visible = use.visible;
    node.transform = use.transform.inner.value_or(use.transform.outer);
    if (use.exact) {
      reserve_memory(2 * sizeof(Affine));
      far_parts_.transforms.emplace_back(NodeIndex(scene_.nodes.size()), *use.exact);
    }
    if (use.transform.inner) attach({.transform = use.transform.outer});
    return attach(std::move(node));
  }

  void place(const std::vector<Use>& items) {
    std::vector<std::pair<const Use*, NodeIndex>> waiting;
    const auto add_all = [&](const std::vector<Use>& uses, NodeIndex parent) {
      for (std::size_t i = uses.size(); i > 0; --i) waiting.emplace_back(&uses[i - 1], parent);
    };
    add_all(items, {});
    Poller poller(1 << 12);
    while (!waiting.empty()) {
      poller.add(1);
      const auto [use, parent] = waiting.back();
      waiting.pop_back();
      add_all(use->object->uses, place_one(*use, parent));
    }
  }

  const Part& root_;
  Package& package_;
  ReadContext& context_;
  Scene& scene_;
  FarParts& far_parts_;
  Properties properties_;
  std::map<std::uint32_t, SlicerObject> slicer_objects_;
  std::set<const Part*> indexed_;
  std::map<Key, Element> elements_;
  std::map<Key, Object> objects_;
  std::deque<Object> volumes_;
  std::uint64_t uses_read_ = 0;
};

}  // namespace

std::string metadata_of(const Part& part, Element owner) {
  return extras_from(notes_in(part, owner));
}

Result<void> add_build(const Part& root, Package& package, ReadContext& context, Scene& scene,
                       FarParts& far_parts) {
  return Builder(root, package, context, scene, far_parts).build();
}

}  // namespace meshkiln::threemf
