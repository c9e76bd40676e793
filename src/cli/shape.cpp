#include <fmt/core.h>

#include <memory>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/save_model.hpp"
#include "core/paths.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/shapes.hpp"

namespace meshkiln::cli {
namespace {

struct ShapeFlags {
  std::string shape;
  std::string output;
  float size = 1;
  float height = unset<float>;
  float depth = unset<float>;
  unsigned segments = unset<unsigned>;
  unsigned rings = unset<unsigned>;
  bool force = false;
};

template <class T>
T given_or(T flag, T fallback) {
  return flag == unset<T> ? fallback : flag;
}

Result<void> check_applies(const ShapeFlags& flags, const char* flag, bool given, bool applies) {
  if (!given || applies) return {};
  return fail(InvalidArgument{flag, "given for a " + flags.shape, "left out"});
}

Result<void> check(const ShapeFlags& flags) {
  const bool square = flags.shape == "cube" || flags.shape == "plane";
  const bool tall = flags.shape != "plane" && flags.shape != "sphere";
  MESHKILN_CHECK(check_applies(flags, "--height", flags.height != unset<float>, tall));
  MESHKILN_CHECK(check_applies(flags, "--depth", flags.depth != unset<float>, square));
  MESHKILN_CHECK(check_applies(flags, "--rings", flags.rings != unset<unsigned>, !square));
  for (const auto& [name, length] :
       {std::pair{"--size", flags.size}, {"--height", flags.height}, {"--depth", flags.depth}}) {
    if (length == unset<float> || (length >= 1e-8f && length <= 1e9f)) continue;
    return fail(InvalidArgument{name, fmt::format("{}", length), "from 1e-8 to 1e9 metres"});
  }
  return {};
}

/// The library calls the counts as their flags are called, without the dashes.
Diagnostic naming_the_shape_flag(Diagnostic error) {
  const auto* detail = error.detail_as<InvalidArgument>();
  if (detail == nullptr || detail->name.starts_with("--")) return error;
  return diagnose(InvalidArgument{"--" + detail->name, detail->value, detail->allowed});
}

Result<Mesh> make_shape(const ShapeFlags& flags) {
  MESHKILN_CHECK(check(flags));
  const Vec3 size{flags.size, given_or(flags.height, flags.size),
                  given_or(flags.depth, flags.size)};
  if (flags.shape == "cube") return make_cube({size, given_or(flags.segments, 1U)});
  if (flags.shape == "plane") return make_plane({{size.x, size.z}, given_or(flags.segments, 1U)});
  const unsigned around = given_or(flags.segments, SphereOptions().segments);
  if (flags.shape == "sphere") {
    return make_sphere({size.x / 2, around, given_or(flags.rings, SphereOptions().rings)});
  }
  const CylinderOptions column{size.x / 2, size.y, around, given_or(flags.rings, 1U)};
  return flags.shape == "cone" ? make_cone(column) : make_cylinder(column);
}

Exit shape(const ShapeFlags& flags) {
  if (const Result<void> named = check_output_name(flags.output); !named) {
    return report_failure(named.error());
  }
  Result<Mesh> mesh = make_shape(flags).map_error(naming_the_shape_flag);
  if (!mesh) return report_failure(mesh.error());
  // OBJ has no place for tangents, and losing what nobody asked for deserves no warning.
  if (extension_of(flags.output) == ".obj") {
    std::erase_if(mesh->primitives[0].attributes, [](const Attribute& attribute) {
      return attribute.semantic == Semantic::tangent;
    });
  }
  const Result<void> saved =
      save_model(scene_of(std::move(*mesh)), flags.output, {.force = flags.force});
  return saved ? Exit::success : report_failure(saved.error());
}

}  // namespace

Command shape_command() {
  const auto flags = std::make_shared<ShapeFlags>();
  return {
      .name = "shape",
      .summary = "Write a cube, plane, sphere, cylinder or cone",
      .examples = {"meshkiln shape cube cube.glb",
                   "meshkiln shape cylinder pipe.obj --size 0.1 --height 2 --segments 12"},
      .arguments = {{"SHAPE",
                     &flags->shape,
                     "The shape",
                     "",
                     {"cube", "plane", "sphere", "cylinder", "cone"}},
                    {"OUT", &flags->output, "The file to write: .glb, .gltf or .obj"},
                    {"--size", &flags->size, "The width or diameter (default 1)", "METRES"},
                    {"--height", &flags->height, "Of a cube, cylinder or cone (default: the size)",
                     "METRES"},
                    {"--depth", &flags->depth, "Of a cube or plane (default: the size)", "METRES"},
                    {"--segments", &flags->segments,
                     "Around a round shape (default 32), or along an edge (default 1)", "N"},
                    {"--rings", &flags->rings,
                     "From top to bottom of a sphere (default 16), cylinder or cone (default 1)",
                     "N"},
                    {"--force", &flags->force, "Write OUT even if it is read-only"}},
      .run = [flags] { return shape(*flags); }};
}

}  // namespace meshkiln::cli
