#pragma once

// Small COLLADA documents, put together from their libraries.

#include <string>

#include "meshkiln/pose.hpp"
#include "support/models.hpp"

namespace meshkiln::test {

inline std::string tag(const std::string& name, const std::string& contents,
                       const std::string& attributes = "") {
  return "<" + name + (attributes.empty() ? "" : " ") + attributes + ">" + contents + "</" + name +
         ">";
}

/// With one named parameter for each letter of `params`, and an unnamed one for each dash.
inline std::string source(const std::string& id, const std::string& values,
                          const std::string& params = "XYZ",
                          const std::string& array = "float_array") {
  std::string described;
  for (const char name : params) {
    described +=
        name == '-' ? "<param type='float'/>" : "<param name='" + std::string(1, name) + "'/>";
  }
  const std::string accessor =
      "source='#" + id + "-array' stride='" + std::to_string(params.size()) + "'";
  return tag("source",
             tag(array, values, "id='" + id + "-array'") +
                 tag("technique_common", tag("accessor", described, accessor)),
             "id='" + id + "'");
}

inline std::string input(const std::string& semantic, const std::string& id, int offset = 0,
                         int set = 0) {
  return "<input semantic='" + semantic + "' source='#" + id + "' offset='" +
         std::to_string(offset) + "' set='" + std::to_string(set) + "'/>";
}

// Not inline, since on Windows those are not initialised in order.
const std::string corner_input = input("VERTEX", "vertices");
const std::string three_points = "0 0 0  1 0 0  0 1 0";
const std::string one_triangle = tag("triangles", corner_input + "<p>0 1 2</p>", "material='slot'");

/// Every geometry calls its sources the same, as some exporters do.
inline std::string geometry(const std::string& positions = three_points,
                            const std::string& rest = one_triangle,
                            const std::string& id = "shape") {
  const std::string vertices = tag("vertices", input("POSITION", "points"), "id='vertices'");
  return tag("library_geometries",
             tag("geometry", tag("mesh", source("points", positions) + vertices + rest),
                 "id='" + id + "'"));
}

const std::string draw_shape = "<instance_geometry url='#shape'/>";

inline std::string node(const std::string& id, const std::string& contents) {
  return tag("node", contents, "id='" + id + "'");
}

inline std::string document(const std::string& libraries,
                            const std::string& nodes = node("thing", draw_shape)) {
  return "<?xml version='1.0'?>\n" +
         tag("COLLADA",
             libraries + tag("library_visual_scenes", tag("visual_scene", nodes, "id='stage'")) +
                 "<scene><instance_visual_scene url='#stage'/></scene>",
             "version='1.4.1'");
}

/// One channel. `more` holds further sources, and `inputs` what names them.
inline std::string animation(const std::string& id, const std::string& target,
                             const std::string& times, const std::string& values,
                             const std::string& shape = "LINEAR", const std::string& more = "",
                             const std::string& inputs = "") {
  const std::string sampler = input("INPUT", "times") + input("OUTPUT", "values") +
                              input("INTERPOLATION", "shapes") + inputs;
  return tag("library_animations", tag("animation",
                                       source("times", times, "T") + source("values", values, "V") +
                                           source("shapes", shape, "I", "Name_array") + more +
                                           tag("sampler", sampler, "id='curve'") +
                                           "<channel source='#curve' target='" + target + "'/>",
                                       "id='" + id + "'"));
}

/// A skin on `base` whose joints "upper" and "lower" are bound at the origin and one unit up.
inline std::string skin(const std::string& base, const std::string& counts,
                        const std::string& pairs, const std::string& bind_shape = "") {
  const std::string binds = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  1 0 0 0 0 1 0 -1 0 0 1 0 0 0 0 1";
  const std::string contents =
      tag("bind_shape_matrix", bind_shape) + source("joints", "upper lower", "J", "Name_array") +
      source("binds", binds, "M") + source("weights", "1 3", "W") +
      tag("joints", input("JOINT", "joints") + input("INV_BIND_MATRIX", "binds")) +
      tag("vertex_weights", input("JOINT", "joints") + input("WEIGHT", "weights", 1) +
                                tag("vcount", counts) + tag("v", pairs));
  return tag("library_controllers",
             tag("controller", tag("skin", contents, "source='#" + base + "'"), "id='skin'"));
}

/// Moves the third of `three_points` two units along Z, and rests at a quarter.
inline std::string morph(const std::string& method = "NORMALIZED") {
  const std::string contents =
      source("targets", "raised", "T", "IDREF_array") + source("amounts", "0.25", "W") +
      tag("targets", input("MORPH_TARGET", "targets") + input("MORPH_WEIGHT", "amounts"));
  return geometry(method == "RELATIVE" ? "0 0 0 0 0 0 0 0 2" : "0 0 0 1 0 0 0 1 2", one_triangle,
                  "raised") +
         tag("library_controllers",
             tag("controller", tag("morph", contents, "source='#shape' method='" + method + "'"),
                 "id='morph'"));
}

inline Model load_dae(const std::string& text, const LoadOptions& options = {}) {
  return load_text("model.dae", text, options);
}

inline std::vector<Vec3> rest_points(const Scene& scene, const std::string& name = "thing") {
  return posed_positions(scene, rest_pose(scene), node_named(scene, name), 0);
}

inline std::vector<Vec3> points_at(const Scene& scene, float time, std::size_t clip = 0,
                                   const std::string& name = "thing") {
  return posed_positions(scene, pose_at(scene, scene.clips.at(clip), time), node_named(scene, name),
                         0);
}

}  // namespace meshkiln::test
