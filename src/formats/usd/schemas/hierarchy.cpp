#include "formats/usd/schemas/hierarchy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/usd/schemas/cameras.hpp"
#include "formats/usd/schemas/properties.hpp"
#include "formats/usd/schemas/xform.hpp"

namespace meshkiln::usd {
namespace {

bool is_resource(Token type) {
  return type == "Material"_t || type == "Shader"_t || type == "NodeGraph"_t ||
         type == "GeomSubset"_t || type == "SkelAnimation"_t || type == "BlendShape"_t;
}

bool is_beyond_the_scene(Token type) {
  return type == "DomeLight"_t || type == "DomeLight_1"_t || type == "Volume"_t ||
         type == "TetMesh"_t || type == "NurbsCurves"_t || type == "NurbsPatch"_t ||
         type == "HermiteCurves"_t;
}

bool has_triangles(const Mesh& mesh) {
  return mesh.primitives.front().topology == Topology::triangles;
}

}  // namespace

void Hierarchy::build() {
  for (const Prim& prim : import_.stage.children(import_.stage.root())) {
    if (prim.specifier == Specifier::def) visit(prim, {.magnified = import_.unit});
  }
  report_progress(0.4f);
  meshes_.build();
  // In a library of materials or animations, they are all that there is to show.
  if (std::ranges::any_of(import_.scene.meshes, has_triangles)) return;
  for (const auto& [prim, parent] : resources_) add_resource(*prim, parent);
}

void Hierarchy::add_resource(const Prim& prim, NodeIndex parent) {
  const NodeIndex node = import_.add_node(import_.label(prim.name), parent);
  if (prim.type == "Material"_t) materials_.add(prim);
  for (const Prim& child : import_.stage.children(prim)) {
    if (child.specifier == Specifier::def) add_resource(child, node);
  }
}

void Hierarchy::visit(const Prim& prim, Place place) {
  if (is_resource(prim.type)) {
    if (place.copy == 0) resources_.emplace_back(&prim, place.parent);
    return;
  }
  const Limits& limits = import_.options.limits;
  or_stop(check_limit("nesting", ++place.depth, limits.nesting));
  if (place.copy != 0) or_stop(check_limit("instances", ++copied_nodes_, limits.instances));
  if (metadata_of(prim, "clips"_t)) import_.dropped(prim, "value clips");
  if (metadata_of(prim, "relocates"_t)) import_.dropped(prim, "relocates in a prim's own metadata");

  const bool is_placed = prim.type != Token::empty && prim.type != "Scope"_t;
  const Xform xform = is_placed ? Xform(import_, prim) : Xform();
  const bool is_loose = xform.resets() && place.copy == 0;
  if (is_loose) place.magnified = import_.unit;
  const NodeIndex node = xform.add_node(import_, import_.label(prim.name),
                                        is_loose ? NodeIndex() : place.parent, place.magnified);
  place.parent = node;
  if (is_loose && place.is_hidden) {
    import_.scene[node].visible = false;
  } else {
    follow_visibility(import_, prim, node);
  }
  place.is_hidden = place.is_hidden || !import_.scene[node].visible;
  if (const Token purpose = import_.value(prim, "purpose"_t).word(); purpose != Token::empty)
    place.is_drawn = purpose != "guide"_t && purpose != "proxy"_t;
  import_.scene[node].metadata.extras = extras_of(import_, prim);

  add_contents(prim, place);
  // What lies below an instancer is drawn only through it.
  if (prim.type == "PointInstancer"_t) return;
  for (const Prim& child : import_.stage.children(prim)) {
    if (child.specifier == Specifier::def) visit(child, place);
  }
}

void Hierarchy::add_contents(const Prim& prim, const Place& place) {
  Scene& scene = import_.scene;
  const NodeIndex node = place.parent;
  if (prim.type == "Skeleton"_t) return skeletons_.add(prim, node, place.copy, place.magnified);
  if (prim.type == "Camera"_t) scene[node].camera = scene.add(read_camera(import_, prim));
  if (!place.is_drawn || prim.type == "Xform"_t) return;
  if (is_geometry(prim.type)) {
    meshes_.add(prim, node, place.copy);
  } else if (prim.type == "PointInstancer"_t) {
    add_instancer(prim, place);
  } else if (is_light(prim.type)) {
    scene[node].light = scene.add(read_light(import_, prim));
  } else if (is_beyond_the_scene(prim.type)) {
    import_.dropped(prim, fmt::format("a {}", import_.text(prim.type)));
  }
}

}  // namespace meshkiln::usd
