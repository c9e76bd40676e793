#include "meshkiln/checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/detail_fields.hpp"
#include "core/guard.hpp"
#include "core/parallel.hpp"
#include "core/portable_math.hpp"
#include "core/warnings.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/pose.hpp"
#include "scene/hazards.hpp"
#include "vertex_data/surface_survey.hpp"

namespace meshkiln {
namespace {

/// Less than this share of a mesh's area is folds and slivers, which any detailed model has.
constexpr double visible_share = 0.01;
/// A sheet with faces on both sides is closed too. Its volume is below this, for an area of 1.
constexpr double sheet_volume = 1e-5;
/// Up to this share of a file's triangles have no area in clean work too, at poles and in n-gons.
constexpr double degenerate_trace = 0.01;

Location location_of_mesh(MeshIndex mesh) {
  return {.pointer = fmt::format("/meshes/{}", mesh.value)};
}

void check_mesh(const Scene& scene, MeshIndex index, const SurfaceSurvey& survey,
                const Executor& executor, Warnings& warnings) {
  const Mesh& mesh = scene[index];
  const auto warn = [&](auto detail) {
    warnings.add(diagnose(std::move(detail), location_of_mesh(index)));
  };
  if (survey.volume < -sheet_volume * portable::pow(survey.area, 1.5) &&
      is_closed(mesh, survey.bounds, executor)) {
    warn(InwardWinding{index, mesh.name, survey.volume});
  }
  if (survey.opposed_area > visible_share * survey.area) {
    warn(NormalsOpposeWinding{index, mesh.name, survey.opposed, survey.triangles});
  }
}

void check_degenerates(const Scene& scene, const std::vector<SurfaceSurvey>& surveys,
                       Warnings& warnings) {
  DegenerateTriangles found;
  for (const SurfaceSurvey& survey : surveys) {
    found.degenerate += survey.degenerate;
    found.triangles += survey.triangles;
  }
  if (double(found.degenerate) <= degenerate_trace * double(found.triangles)) return;
  const auto worst = std::ranges::max_element(surveys, {}, &SurfaceSurvey::degenerate);
  found.mesh = MeshIndex(static_cast<std::size_t>(worst - surveys.begin()));
  found.name = scene[found.mesh].name;
  warnings.add(diagnose(found, location_of_mesh(found.mesh)));
}

/// The first of the usual mix-ups that brings `size` near the size of everyday things.
float suggest_scale(float size, bool too_large) {
  if (too_large) {
    for (const float scale : {1e-2f, 1e-3f}) {
      if (size * scale <= 10) return scale;
    }
    if (size <= 1e6f) return 1e-3f;
  } else {
    for (const float scale : {1e2f, 1e3f}) {
      if (size * scale >= 0.1f) return scale;
    }
  }
  const float digits = std::floor(static_cast<float>(portable::log(size) / std::numbers::ln10));
  return portable::pow(10.0f, std::clamp(-digits, -38.0f, 38.0f));
}

/// Whether it looks like terrain, a town or a level, which are as large as they seem. `sides` are
/// in rising order, since a file without a unit has no known up axis either.
bool is_site(const Scene& scene, const std::array<float, 3>& sides) {
  constexpr std::size_t many_meshes = 20;
  return 3 * sides[0] < sides[1] || scene.meshes.size() >= many_meshes;
}

void check_size(const Scene& scene, const CheckOptions& options, Warnings& warnings) {
  const Vec3 box = world_bounds(scene, relative_rest_pose(scene).pose).size();
  std::array sides{box.x, box.y, box.z};
  if (std::isnan(box.x + box.y + box.z)) return;
  std::ranges::sort(sides);
  const float size = sides[2];
  const bool has_unit = scene.source.states_space;
  const bool in_millimetres = options.format == "stl" && size > options.max_object_size / 10;
  const bool object = !scene.skins.empty() || (!has_unit && !is_site(scene, sides));
  const bool too_large = size > options.max_size || (object && size > options.max_object_size);
  if (!in_millimetres && !too_large && (size <= 0 || size >= options.min_size)) return;

  const float scale = in_millimetres && size <= 1e6f ? 1e-3f : suggest_scale(size, too_large);
  Diagnostic warning = diagnose(SuspiciousSize{size, scale});
  if (!has_unit) {
    warning.hint = fmt::format(
        "{0}; to scale it, use meshkiln convert --unit {1:g}, "
        R"(or the setting "assume": {{"unit": {1:g}}})",
        in_millimetres ? "STL is usually in millimetres" : "the file states no unit", scale);
  }
  warnings.add(std::move(warning));
}

std::string mesh_label(MeshIndex mesh, const std::string& name) {
  return name.empty() ? fmt::format("mesh {}", mesh.value) : fmt::format("mesh '{}'", name);
}

}  // namespace

Result<std::vector<Diagnostic>> check_scene(const Scene& scene, const CheckOptions& options) {
  return guarded([&]() -> Result<std::vector<Diagnostic>> {
    if (!(options.min_size >= 0 && options.min_size <= options.max_size &&
          options.min_size <= options.max_object_size)) {
      return fail(InvalidArgument{"min_size", fmt::format("{}", options.min_size),
                                  "from 0 to max_size and max_object_size"});
    }
    Warnings warnings;
    const Executor& executor = executor_or_default(options.executor);
    std::vector<SurfaceSurvey> surveys;
    for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
      surveys.push_back(survey_surface(scene.meshes[i], executor));
      check_mesh(scene, MeshIndex(i), surveys.back(), executor, warnings);
    }
    check_degenerates(scene, surveys, warnings);
    warnings.add(find_missing_uv_sets(scene));
    check_size(scene, options, warnings);
    return warnings.take();
  });
}

Description describe(const InwardWinding& detail) {
  return {fmt::format("{} is closed and inside out", mesh_label(detail.mesh, detail.name)),
          detail_fields("mesh", detail.mesh.value, "name", detail.name, "volume", detail.volume)};
}

Description describe(const NormalsOpposeWinding& detail) {
  return {fmt::format("{} has normals that point out of the back of {} of its {} triangles",
                      mesh_label(detail.mesh, detail.name), detail.opposed, detail.triangles),
          detail_fields("mesh", detail.mesh.value, "name", detail.name, "opposed", detail.opposed,
                        "triangles", detail.triangles)};
}

Description describe(const DegenerateTriangles& detail) {
  return {fmt::format("{} of {} triangles have no area; {} has the most", detail.degenerate,
                      detail.triangles, mesh_label(detail.mesh, detail.name)),
          detail_fields("mesh", detail.mesh.value, "name", detail.name, "degenerate",
                        detail.degenerate, "triangles", detail.triangles)};
}

Description describe(const SuspiciousSize& detail) {
  return {fmt::format("the scene is {:.4g} m across; scaled by {:g} it would be {:.3g} m",
                      detail.size, detail.suggested_scale, detail.size * detail.suggested_scale),
          detail_fields("size", detail.size, "suggested_scale", detail.suggested_scale)};
}

}  // namespace meshkiln
