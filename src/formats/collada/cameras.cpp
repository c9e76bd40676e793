#include <algorithm>
#include <array>
#include <cmath>

#include "core/number.hpp"
#include "core/portable_math.hpp"
#include "formats/collada/instances.hpp"
#include "formats/collada/numbers.hpp"
#include "material/writers.hpp"

namespace meshkiln::collada {
namespace {

/// Zero if it is absent or not positive.
double positive(Element parent, const char* name, Log& log) {
  const double number = read_number(parent.child(name), log).value_or(0);
  return number > 1e-12 && number < 1e20 ? number : 0;
}

/// Half the view's width and height.
struct Extent {
  double x;
  double y;
};

/// A file states any two of the three, or one side alone.
Extent complete(Extent view, double aspect, double usual_height) {
  if (view.y == 0) view.y = view.x == 0 ? usual_height : view.x / (aspect != 0 ? aspect : 1);
  if (view.x == 0) view.x = view.y * aspect;
  return view;
}

}  // namespace

Camera read_camera(Element camera, Log& log) {
  const Element common = camera.child("optics").child("technique_common");
  const bool is_flat = !common.child("orthographic").empty();
  const Element lens = common.child(is_flat ? "orthographic" : "perspective");
  const double aspect = positive(lens, "aspect_ratio", log);

  Camera out{.name = label_of(camera)};
  const double nearest = positive(lens, "znear", log);
  const double farthest = positive(lens, "zfar", log);
  if (nearest != 0) out.near_plane = static_cast<float>(nearest);
  if (farthest > out.near_plane * 1.001) out.far_plane = static_cast<float>(farthest);
  if (is_flat) {
    const Extent view =
        complete({positive(lens, "xmag", log), positive(lens, "ymag", log)}, aspect, 1);
    out.projection = Projection::orthographic;
    out.half_size = {static_cast<float>(view.x != 0 ? view.x : view.y), static_cast<float>(view.y)};
    if (out.far_plane == 0) out.far_plane = out.near_plane * 10'000;
    return out;
  }
  const auto half_span = [&](const char* angle) {
    return portable::tan(std::min(positive(lens, angle, log), 179.0) * radians_per_degree / 2);
  };
  const Extent view =
      complete({half_span("xfov"), half_span("yfov")}, aspect, portable::tan(out.vertical_fov / 2));
  out.vertical_fov = static_cast<float>(std::clamp(2 * portable::atan(view.y), 1e-6, 3.14));
  out.aspect_ratio = static_cast<float>(view.x / view.y);
  return out;
}

std::optional<Light> read_light(Element light, Log& log) {
  const Element shape = light.child("technique_common").first_child();
  const std::string_view kind = kind_of(shape);
  if (kind != "point" && kind != "directional" && kind != "spot") {
    log.dropped(light, kind == "ambient" ? "an ambient light" : "a light of no common type");
    return std::nullopt;
  }

  std::array color{1.0, 1.0, 1.0};
  read_numbers(shape.child("color"), color);
  const double brightest = std::max({color[0], color[1], color[2], 1.0});
  const auto share = [&](double part) {
    return static_cast<float>(std::max(part, 0.0) / brightest);
  };
  const LightType type = kind == "directional" ? LightType::directional : LightType::point;
  const double unit = blender_release(log.document()) >= 2.8 ? blender_light_unit(type) : 1;
  const double strength = read_number(extra_of(light, "intensity"), log).value_or(1) * unit;
  Light out{.name = label_of(light),
            .type = type,
            .color = {share(color[0]), share(color[1]), share(color[2])},
            .intensity = static_cast<float>(std::clamp(brightest * strength, 0.0, 1e30))};
  if (kind == "spot") {
    // The angle is the whole cone's. An exponent dims the light from the axis on.
    const double degrees = positive(shape, "falloff_angle", log);
    const double half = (degrees != 0 ? degrees : 180) * radians_per_degree / 2;
    out.type = LightType::spot;
    out.outer_cone = static_cast<float>(std::min(half, 1.5707962));
    out.inner_cone = out.outer_cone * static_cast<float>(std::clamp(
                                          1 - positive(shape, "falloff_exponent", log), 0.0, 0.99));
  }
  return out;
}

}  // namespace meshkiln::collada
