#include <fmt/core.h>

#include <cmath>

#include "core/detail_fields.hpp"
#include "core/parallel.hpp"
#include "meshkiln/pose.hpp"
#include "steps/step.hpp"

namespace meshkiln {
namespace {

/// Models tend to stand on the ground. Failing that sign, they tend to be taller than they are
/// deep or wide, and in doubt the file is left as it is.
Axis guess_up(const Bounds& bounds) {
  const Vec3 size = bounds.size();
  const auto stands = [](float low, float extent) { return std::abs(low) <= 0.01f * extent; };
  const bool stands_on_y = stands(bounds.min.y, size.y);
  if (stands_on_y != stands(bounds.min.z, size.z)) return stands_on_y ? Axis::y : Axis::z;
  const bool is_flat_in_y = size.y <= 0.01f * size.z;
  return !is_flat_in_y && size.z > 1.25f * size.y && size.z >= size.x ? Axis::z : Axis::y;
}

}  // namespace

step::Warned step::assume_space(Scene& scene, const AssumeOptions& options,
                                const Executor& executor) {
  Space from{.up = options.up, .unit = options.unit};
  if (scene.source.states_space || (from == Space() && !options.guess_up)) return {};

  const Bounds bounds = options.guess_up ? world_bounds(scene) : Bounds();
  if (options.guess_up) from.up = guess_up(bounds);
  MESHKILN_TRY(std::vector<Diagnostic> warnings,
               apply_space_exactly(scene, {.from = from}, executor));
  if (options.guess_up) {
    warnings.push_back(diagnose(UpAxisGuessed{.up = from.up, .extents = bounds.size()}));
    warnings.back().severity = Severity::warning;
  }
  scene.source.states_space = true;
  return warnings;
}

Result<std::vector<Diagnostic>> assume_space(Scene& scene, const AssumeOptions& options,
                                             const Executor* executor) {
  return step::atomically<std::vector<Diagnostic>>(scene, {.assume = options}, [&](Scene& copy) {
    return step::assume_space(copy, options, executor_or_default(executor));
  });
}

Description describe(const UpAxisGuessed& detail) {
  const std::string_view axis =
      std::string_view("xyz").substr(static_cast<std::size_t>(detail.up), 1);
  const Vec3 size = detail.extents;
  return {.message = fmt::format("guessed that {} is up, from extents of {:g} x {:g} x {:g}", axis,
                                 size.x, size.y, size.z),
          .json = detail_fields("up", axis, "extents", std::array{size.x, size.y, size.z})};
}

Result<std::vector<Diagnostic>> change_space(Scene& scene, const SpaceOptions& options,
                                             const Executor* executor) {
  MESHKILN_CHECK(validate({.space = options.from}));
  return step::atomically<std::vector<Diagnostic>>(scene, {.space = options.to}, [&](Scene& copy) {
    return apply_space_exactly(copy, options, executor_or_default(executor));
  });
}

}  // namespace meshkiln
