// Nodes, scenes, cameras and lights.

#include <algorithm>
#include <cmath>

#include "core/json_writer.hpp"
#include "formats/gltf/read/parser.hpp"
#include "formats/gltf/schema.hpp"
#include "scene/decompose.hpp"
#include "scene/far_origin.hpp"
#include "scene/node_marks.hpp"

namespace meshkiln::gltf::read {
namespace {

std::uint32_t index_of(const Parser& in, const Node& node) {
  return static_cast<std::uint32_t>(&node - in.scene.nodes.data());
}

/// Rounding, as in 0.707, is the author's to keep. More than that would scale the node.
void parse_rotation(Parser& in, Quat& q) {
  in.numbers(q);
  if (std::abs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) <= 1e-3f) return;
  q = normalize(q);
  in.repaired("a rotation was not of unit length, and was normalized");
}

void set_matrix(Parser& in, Node& node, const Mat4& matrix) {
  const Decomposed parts = decompose(matrix);
  if (!is_finite(parts.outer.scale)) {
    in.stop(diagnose(Code::non_finite_value, "a node's matrix is too large to use", in.where()));
  }
  node.transform = parts.outer;
  if (parts.inner) in.document.shears.push_back({index_of(in, node), *parts.inner});
}

void parse_node_list(Parser& in, std::vector<NodeIndex>& nodes) {
  in.elements([&] { nodes.emplace_back(in.index()); });
}

bool parse_node_extension(Parser& in, std::string_view name, Node& node) {
  if (name == extension::lights) {
    in.only("light", [&] { in.reference(node.light); });
  } else if (name == extension::visibility) {
    in.only("visible", [&] { node.visible = in.boolean(); });
  } else if (name == extension::instancing) {
    InstancingRecord& record = in.document.instancing.emplace_back();
    record.node = index_of(in, node);
    in.only("attributes", [&] { record.attributes = in.attributes(); });
  } else {
    return false;
  }
  return true;
}

/// Moves the marks that `save` writes from the node's extras to the node, if they are well formed.
void take_node_marks(Node& node, std::uint64_t nesting) {
  std::string& extras = node.metadata.extras;
  if (!extras.starts_with('{') || extras.find("\"meshkiln") == std::string::npos) return;
  const JsonText text{.file = to_bytes(extras), .size = extras.size()};
  Store store;
  JsonReader in(text, store, nesting);
  std::string_view shape = name_of(Collision::none);
  std::optional<std::uint64_t> level;
  JsonWriter rest;
  rest.begin_object();
  in.every_member([&](std::string_view key) {
    if (key == collision_key) {
      shape = in.string();
    } else if (key == lod_level_key) {
      level = in.integer();
    } else {
      rest.key(key).raw(in.copy());
    }
  });
  const auto found = std::ranges::find(collision_names, shape);
  if (in.failed() || found == collision_names.end() || level.value_or(0) > UINT16_MAX) return;
  node.collision = static_cast<Collision>(found - collision_names.begin());
  if (level) node.lod_level = static_cast<std::uint16_t>(*level);
  extras = rest.end_object().take();
  if (extras == "{}") extras.clear();
}

void parse_lens(Parser& in, Camera& camera) {
  in.object(nullptr, [&](std::string_view key) {
    if (key == "yfov") camera.vertical_fov = in.number();
    if (key == "aspectRatio") camera.aspect_ratio = in.number();
    if (key == "xmag") camera.half_size.x = in.number();
    if (key == "ymag") camera.half_size.y = in.number();
    if (key == "znear") camera.near_plane = in.number();
    if (key == "zfar") camera.far_plane = in.number();
  });
}

void parse_cone(Parser& in, Light& light) {
  in.object(nullptr, [&](std::string_view key) {
    if (key == "innerConeAngle") light.inner_cone = in.number();
    if (key == "outerConeAngle") light.outer_cone = in.number();
  });
}

}  // namespace

void parse_node(Parser& in, Node& node) {
  std::optional<Mat4> matrix;
  const auto member = [&](std::string_view key) {
    if (key == "name") node.name = in.string();
    if (key == "mesh") in.reference(node.mesh);
    if (key == "children") parse_node_list(in, node.children);
    if (key == "translation") in.numbers(node.transform.translation);
    if (key == "rotation") parse_rotation(in, node.transform.rotation);
    if (key == "scale") in.numbers(node.transform.scale);
    if (key == "matrix") in.numbers(matrix.emplace().m);
    if (key == "skin") in.reference(node.skin);
    if (key == "camera") in.reference(node.camera);
    if (key == "weights") in.numbers(node.morph_weights);
  };
  in.object(&node.metadata, member,
            [&](std::string_view name) { return parse_node_extension(in, name, node); });
  // Exporters that write every default give an identity matrix beside the real transform.
  if (matrix && *matrix != Mat4{}) set_matrix(in, node, *matrix);
  take_node_marks(node, in.context.options().limits.nesting);
  if (reach_of(to_vec3d(node.transform.translation)) >= far_distance)
    in.document.has_far_nodes = true;

  in.document.node_links.add_usual(node.mesh);
  if (!node.children.empty() || node.skin || node.camera || node.light || node.metadata.xmp ||
      !node.morph_weights.empty()) {
    in.document.node_links.others.push_back(index_of(in, node));
  }
}

void parse_root_list(Parser& in, RootList& roots) {
  in.object(&roots.metadata, [&](std::string_view key) {
    if (key == "name") roots.name = in.string();
    if (key == "nodes") parse_node_list(in, roots.nodes);
  });
}

void parse_camera(Parser& in, Camera& camera) {
  // `type` may come after both lenses.
  Camera perspective;
  Camera orthographic{.projection = Projection::orthographic};
  in.object(&camera.metadata, [&](std::string_view key) {
    if (key == "name") camera.name = in.string();
    if (key == "type") in.term(projections, camera.projection);
    if (key == "perspective") parse_lens(in, perspective);
    if (key == "orthographic") parse_lens(in, orthographic);
  });
  Camera& lens = camera.projection == Projection::perspective ? perspective : orthographic;
  lens.name = std::move(camera.name);
  lens.metadata = std::move(camera.metadata);
  camera = std::move(lens);
  if (camera.projection == Projection::orthographic && camera.far_plane == 0) {
    constexpr float default_depth = 1000;
    camera.far_plane = std::max(camera.near_plane, 0.0f) + default_depth;
    in.repaired("an orthographic camera has no far plane, and was given one 1000 m away");
  }
}

void parse_light(Parser& in, Light& light) {
  in.object(&light.metadata, [&](std::string_view key) {
    if (key == "name") light.name = in.string();
    if (key == "type") in.term(light_types, light.type);
    if (key == "color") in.color({&light.color.x, 3});
    if (key == "intensity") light.intensity = in.number();
    if (key == "range") light.range = in.number();
    if (key == "spot") parse_cone(in, light);
  });
}

}  // namespace meshkiln::gltf::read
