#include "meshkiln/checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/detail_fields.hpp"
#include "core/guard.hpp"
#include "core/parallel.hpp"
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

void check_mesh(const Scene& scene, MeshIndex index, const Executor& executor, Warnings& warnings) {
  const Mesh& mesh = scene[index];
  const SurfaceSurvey survey = survey_surface(mesh, executor);
  const auto warn = [&](auto detail) {
    warnings.add(diagnose(std::move(detail), {.pointer = fmt::format("/meshes/{}", index.value)}));
  };
  if (survey.volume < -sheet_volume * std::pow(survey.area, 1.5) &&
      is_closed(mesh, survey.bounds, executor)) {
    warn(InwardWinding{index, mesh.name, survey.volume});
  }
  if (survey.opposed_area > visible_share * survey.area) {
    warn(NormalsOpposeWinding{index, mesh.name, survey.opposed, survey.triangles});
  }
  if (survey.degenerate != 0) {
    warn(DegenerateTriangles{index, mesh.name, survey.degenerate, survey.triangles});
  }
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
  return static_cast<float>(std::pow(10.0, std::clamp(-std::floor(std::log10(size)), -38.f, 38.f)));
}

void check_size(const Scene& scene, const CheckOptions& options, Warnings& warnings) {
  const Vec3 sides = world_bounds(scene).size();
  const float size = std::max({sides.x, sides.y, sides.z});
  const bool object = !scene.skins.empty() || !scene.source.states_space;
  const bool too_large = size > options.max_size || (object && size > options.max_object_size);
  if (too_large || (size > 0 && size < options.min_size)) {
    warnings.add(diagnose(SuspiciousSize{size, suggest_scale(size, too_large)}));
  }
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
    for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
      check_mesh(scene, MeshIndex(i), executor, warnings);
    }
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
  return {fmt::format("{} has no area in {} of its {} triangles",
                      mesh_label(detail.mesh, detail.name), detail.degenerate, detail.triangles),
          detail_fields("mesh", detail.mesh.value, "name", detail.name, "degenerate",
                        detail.degenerate, "triangles", detail.triangles)};
}

Description describe(const SuspiciousSize& detail) {
  return {fmt::format("the scene is {:.4g} m across; scaled by {:g} it would be {:.3g} m",
                      detail.size, detail.suggested_scale, detail.size * detail.suggested_scale),
          detail_fields("size", detail.size, "suggested_scale", detail.suggested_scale)};
}

}  // namespace meshkiln
