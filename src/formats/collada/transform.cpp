#include "formats/collada/transform.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <limits>

#include "core/portable_math.hpp"
#include "formats/collada/numbers.hpp"
#include "scene/decompose.hpp"

namespace meshkiln::collada {
namespace {

struct StepInfo {
  std::string_view name;
  std::size_t size;
  /// Values with which it does nothing.
  std::array<double, 16> neutral;
};

constexpr std::array<StepInfo, 6> step_infos{{{"matrix", 16, identity},
                                              {"translate", 3, {}},
                                              {"rotate", 4, {0, 0, 1}},
                                              {"scale", 3, {1, 1, 1}},
                                              {"lookat", 9, {0, 0, 0, 0, 0, -1, 0, 1, 0}},
                                              {"skew", 7, {}}}};

constexpr double tiny = 1e-30;

glm::dmat4 look_at(const glm::dvec3& eye, const glm::dvec3& interest, const glm::dvec3& up) {
  const glm::dmat4 moved = glm::translate(glm::dmat4(1), eye);
  const glm::dvec3 back = eye - interest;
  const glm::dvec3 right = glm::cross(up, back);
  if (glm::length(right) < tiny) return moved;
  return moved *
         glm::dmat4(glm::dmat3(glm::normalize(right), glm::normalize(glm::cross(back, right)),
                               glm::normalize(back)));
}

/// RenderMan's skew: points move parallel to `along`, so far that `turned` turns by the angle.
glm::dmat4 skew(double radians, const glm::dvec3& turned, glm::dvec3 along) {
  if (glm::length(along) < tiny) return glm::dmat4(1);
  along = glm::normalize(along);
  const double rise = glm::dot(turned, along);
  const glm::dvec3 across = turned - rise * along;
  const double run = glm::length(across);
  if (run < tiny) return glm::dmat4(1);
  const double slope = portable::tan(portable::atan2(rise, run) + radians) - rise / run;
  return glm::dmat4(glm::dmat3(1) + glm::outerProduct(along, across) * (slope / run));
}

/// Rodrigues' formula.
glm::dmat4 matrix_of_turn(double radians, const glm::dvec3& axis) {
  const double cosine = portable::cos(radians);
  const glm::dvec3 side = axis * portable::sin(radians);
  const glm::dmat3 across(0, side.z, -side.y, -side.z, 0, side.x, side.y, -side.x, 0);
  return glm::dmat4(glm::dmat3(cosine) + glm::outerProduct(axis, axis * (1 - cosine)) + across);
}

glm::dmat4 matrix_of_step(const Step& step) {
  const auto triple = [&](std::size_t at) { return glm::make_vec3(&step.values[at]); };
  const glm::dmat4 none(1);
  switch (step.kind) {
    case StepKind::matrix:
      return glm::dmat4(glm::dmat4x3(glm::transpose(glm::make_mat4(step.values.data()))));
    case StepKind::translate:
      return glm::translate(none, triple(0));
    case StepKind::rotate:
      if (step.values[3] == 0 || glm::length(triple(0)) < tiny) return none;
      return matrix_of_turn(glm::radians(step.values[3]), glm::normalize(triple(0)));
    case StepKind::scale:
      return glm::scale(none, triple(0));
    case StepKind::lookat:
      return look_at(triple(0), triple(3), triple(6));
    case StepKind::skew:
      return skew(glm::radians(step.values[0]), triple(1), triple(4));
  }
  return none;
}

Matrix to_array(const glm::dmat4& matrix) {
  Matrix numbers{};
  std::copy_n(glm::value_ptr(matrix), 16, numbers.begin());
  return numbers;
}

}  // namespace

std::size_t size_of(StepKind kind) { return step_infos[static_cast<std::size_t>(kind)].size; }

std::vector<Step> read_steps(Element node, Log& log) {
  std::vector<Step> steps;
  for (const Element child : node.children()) {
    const auto info = std::ranges::find(step_infos, kind_of(child), &StepInfo::name);
    if (info == step_infos.end()) continue;
    Step step{static_cast<StepKind>(info - step_infos.begin()), attribute_of(child, "sid")};
    if (read_numbers(child, step.values) < info->size) {
      log.repaired(child, fmt::format("<{}> lacks {} finite numbers, and is ignored", info->name,
                                      info->size));
      step.values = info->neutral;
    }
    steps.push_back(step);
  }
  return steps;
}

Matrix matrix_of(std::span<const Step> steps) {
  glm::dmat4 product(1);
  for (const Step& step : steps) product *= matrix_of_step(step);
  return to_array(product);
}

Matrix multiply(const Matrix& a, const Matrix& b) {
  return to_array(glm::make_mat4(a.data()) * glm::make_mat4(b.data()));
}

std::optional<Mat4> narrow(const Matrix& matrix) {
  Mat4 narrowed;
  for (std::size_t i = 0; i < 16; ++i) {
    if (!(std::abs(matrix[i]) <= std::numeric_limits<float>::max())) return std::nullopt;
    narrowed.m[i] = static_cast<float>(matrix[i]);
  }
  return narrowed;
}

std::array<Step, 5> blender_steps(const Transform& transform) {
  const auto m = to_matrix({.rotation = transform.rotation}).m;
  const double cosine = portable::hypot(m[0], m[1]);
  // Where X and Z coincide, one angle does for both.
  const double x = cosine > 1e-5 ? portable::atan2(m[6], m[10]) : portable::atan2(-m[9], m[5]);
  const double y = portable::atan2(double{-m[2]}, cosine);
  const double z = cosine > 1e-5 ? portable::atan2(m[1], m[0]) : 0;
  const auto [place, rotation, size] = transform;
  return {{{StepKind::translate, "location", {place.x, place.y, place.z}},
           {StepKind::rotate, "rotationZ", {0, 0, 1, glm::degrees(z)}},
           {StepKind::rotate, "rotationY", {0, 1, 0, glm::degrees(y)}},
           {StepKind::rotate, "rotationX", {1, 0, 0, glm::degrees(x)}},
           {StepKind::scale, "scale", {size.x, size.y, size.z}}}};
}

Fitted fit_transform(const Matrix& matrix, Vec3 like) {
  constexpr double noticeable_cosine = 2e-3;
  glm::dmat4 fitted = glm::make_mat4(matrix.data());
  glm::dvec3 signs(like.x < 0 ? -1 : 1, like.y < 0 ? -1 : 1, like.z < 0 ? -1 : 1);
  if (glm::determinant(glm::dmat3(fitted)) * signs.x * signs.y * signs.z < 0) signs.x = -signs.x;

  Fitted result;
  for (int axis = 0; axis < 3; ++axis) {
    fitted[axis] *= signs[axis];
    for (int earlier = 0; earlier < axis; ++earlier) {
      const double square = glm::dot(fitted[earlier], fitted[earlier]);
      if (square < tiny) continue;
      const glm::dvec4 part = fitted[earlier] * (glm::dot(fitted[axis], fitted[earlier]) / square);
      if (glm::length(part) > noticeable_cosine * glm::length(fitted[axis])) result.shears = true;
      fitted[axis] -= part;
    }
  }
  result.transform = decompose(to_array(fitted)).outer;
  const glm::vec3 mirror(signs);
  Vec3& scale = result.transform.scale;
  scale = {scale.x * mirror.x, scale.y * mirror.y, scale.z * mirror.z};
  return result;
}

}  // namespace meshkiln::collada
