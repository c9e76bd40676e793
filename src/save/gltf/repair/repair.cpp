#include "save/gltf/repair/repair.hpp"

#include <algorithm>
#include <utility>

#include "core/json.hpp"
#include "core/json_writer.hpp"
#include "core/parallel.hpp"
#include "formats/gltf/schema.hpp"
#include "save/gltf/json_text.hpp"
#include "save/gltf/repair/passes.hpp"
#include "scene/extensions.hpp"
#include "scene/node_marks.hpp"
#include "scene/root_motion_node.hpp"

namespace meshkiln::gltf {
namespace {

/// Morph names are written as a member of the mesh's extras.
void make_room_for_morph_names(Mesh& mesh, Place place, WriteLog& log) {
  std::string& extras = mesh.metadata.extras;
  const auto is_named = [](const Morph& morph) { return !morph.name.empty(); };
  if (extras.empty() || std::ranges::none_of(mesh.morphs, is_named)) return;
  if (is_json_object(extras)) return;
  extras = with_member("{}", "value", extras);
  log.repaired("extras were moved to extras.value, to make room for the morph names", place);
}

void store_node_marks(Node& node, Place place, WriteLog& log) {
  if (node.collision == Collision::none && !node.lod_level) return;
  std::string& extras = node.metadata.extras;
  if (!extras.empty() && !is_json_object(extras)) {
    extras = with_member("{}", "value", extras);
    log.repaired("extras were moved to extras.value, to make room for the node's marks", place);
  }
  if (node.collision != Collision::none) {
    extras = with_member(extras, collision_key, JsonWriter().value(name_of(node.collision)).take());
  }
  if (node.lod_level) extras = with_member(extras, lod_level_key, std::to_string(*node.lod_level));
}

void store_loop_mark(Clip& clip, Place place, WriteLog& log) {
  if (!clip.loop) return;
  std::string& extras = clip.metadata.extras;
  if (!extras.empty() && !is_json_object(extras)) {
    extras = with_member("{}", "value", extras);
    log.repaired("extras were moved to extras.value, to make room for the loop mark", place);
  }
  extras = with_member(extras, "loop", *clip.loop ? "true" : "false");
}

/// glTF has no root motion, so its tracks move a top node of their own, which holds nothing.
void store_root_motion(Scene& scene) {
  if (std::ranges::all_of(scene.clips, [](const Clip& clip) { return clip.root_motion.empty(); }))
    return;
  NodeIndex node = find_root_motion_node(scene);
  if (!node) node = scene.add(Node{.name = std::string(root_motion_node_name)});
  for (Clip& clip : scene.clips) {
    if (clip.root_motion.empty()) continue;
    std::erase_if(clip.channels, [&](const Channel& old) { return old.node == node; });
    for (Channel& channel : std::exchange(clip.root_motion, {})) {
      channel.node = node;
      clip.channels.push_back(std::move(channel));
    }
  }
  for (RootList& roots : scene.root_lists) {
    if (std::ranges::count(roots.nodes, node) == 0) roots.nodes.push_back(node);
  }
}

void repair_metadata(Scene& scene, WriteLog& log) {
  for_each_metadata(scene, [&](Metadata& metadata, std::string_view list, std::size_t index) {
    if (metadata.extras.empty() || is_json(metadata.extras)) return;
    log.dropped("extras that are not JSON", {list, index});
    metadata.extras.clear();
  });
  // The document's own extension object lists the packets, so the asset has to name this one.
  if (!scene.source.metadata.xmp) scene.source.metadata.xmp = scene.metadata.xmp;
  for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
    make_room_for_morph_names(scene.meshes[i], {"meshes", i}, log);
  }
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    store_node_marks(scene.nodes[i], {"nodes", i}, log);
  }
  for (std::size_t i = 0; i < scene.clips.size(); ++i) {
    store_loop_mark(scene.clips[i], {"animations", i}, log);
  }
  for (XmpPacket& packet : scene.xmp_packets) {
    if (is_json_object(packet.json)) continue;
    log.dropped("the contents of an XMP packet that is not a JSON object");
    packet.json = "{}";
  }
}

/// Without a root list, a viewer would show nothing.
void ensure_root_list(Scene& scene) {
  if (!scene.root_lists.empty()) return;
  const std::vector<NodeIndex> parents = parents_of(scene);
  RootList roots;
  for (std::size_t i = 0; i < parents.size(); ++i) {
    if (!parents[i]) roots.nodes.emplace_back(i);
  }
  scene.default_roots = scene.add(std::move(roots));
}

}  // namespace

Scene repaired(Scene scene, const SaveOptions& options, WriteLog& log) {
  repair_metadata(scene, log);
  ensure_root_list(scene);
  store_root_motion(scene);
  repair_textures(scene, options, log);
  repair_values(scene, log);
  repair_mesh_uses(scene, log);
  repair_extensions(scene, log);
  repair_attributes(scene, log);
  repair_tangent_spaces(scene, executor_or_default(options.executor), log);
  repair_streams(scene, log);
  repair_influences(scene, log);
  repair_skins(scene, log);
  repair_clips(scene, log);
  return scene;
}

}  // namespace meshkiln::gltf
