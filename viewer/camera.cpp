#include "camera.hpp"

#include <numbers>

#include "meshkiln/framing.hpp"

namespace meshkiln::viewer {
namespace {

constexpr float vertical_fov = 0.6f;

}  // namespace

Result<void> Orbit::fit(const Bounds& bounds, float aspect_ratio) {
  const Result<Framing> framing =
      frame(bounds, {.vertical_fov = vertical_fov, .aspect_ratio = aspect_ratio, .margin = 0});
  if (!framing) return fail(framing.error());
  target_ = framing->target;
  distance_ = framing->distance;
  // A framing's far plane lies one diameter beyond its target.
  radius_ = (framing->camera.far_plane - framing->distance) / 2;
  return {};
}

void Orbit::turn(float yaw, float pitch) {
  constexpr float pi = std::numbers::pi_v<float>;
  yaw_ = std::remainder(yaw_ + yaw, 2 * pi);
  pitch_ = std::clamp(pitch_ + pitch, -pi / 2, pi / 2);
}

void Orbit::pan(float right, float up) {
  const float view_height = 2 * distance_ * std::tan(vertical_fov / 2);
  target_ += rotate(rotation(), Vec3{right, up, 0} * view_height);
}

void Orbit::zoom(float factor) {
  distance_ = std::clamp(distance_ * factor, radius_ / 1000, radius_ * 1000);
}

Quat Orbit::rotation() const {
  return Quat{0, std::sin(yaw_ / 2), 0, std::cos(yaw_ / 2)} *
         Quat{-std::sin(pitch_ / 2), 0, 0, std::cos(pitch_ / 2)};
}

Mat4 Orbit::view() const {
  const Quat q = rotation();
  const Quat undone{-q.x, -q.y, -q.z, q.w};
  return to_matrix(
      {.translation = rotate(undone, -target_) - Vec3{0, 0, distance_}, .rotation = undone});
}

Mat4 Orbit::projection(float aspect_ratio) const {
  // No far plane, since a clip may carry the model anywhere. It costs the depth little precision.
  const float near = std::min(distance_, radius_ * 3) / 50;
  const float focal = 1 / std::tan(vertical_fov / 2);
  return {{focal / aspect_ratio, 0, 0, 0, 0, focal, 0, 0, 0, 0, -1, -1, 0, 0, -2 * near, 0}};
}

}  // namespace meshkiln::viewer
