#include "formats/usd/schemas/cameras.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/number.hpp"
#include "core/portable_math.hpp"

namespace meshkiln::usd {
namespace {

double positive_or(double number, double otherwise) {
  return number > 1e-12 && number < 1e20 ? number : otherwise;
}

/// Before release 21.02, the inputs had no prefix.
Value light_input(Import& import, const Prim& prim, const std::string& name) {
  const Value value = import.attribute(prim, "inputs:" + name);
  return value ? value : import.attribute(prim, name);
}

double light_number(Import& import, const Prim& prim, const std::string& name, double otherwise) {
  import.read(light_input(import, prim, name), {&otherwise, 1});
  return otherwise;
}

/// The candela or lux that a luminance of one nit comes to.
double light_gain(Import& import, const Prim& prim) {
  using std::numbers::pi;
  const auto number = [&](const char* name, double otherwise) {
    return std::abs(light_number(import, prim, name, otherwise));
  };
  const bool is_normalized = number("normalize", 0) != 0;
  if (prim.type == "DistantLight"_t) {
    const double sine =
        portable::sin(std::min(number("angle", 0.53), 180.0) * radians_per_degree / 2);
    return is_normalized || sine == 0 ? 1 : pi * sine * sine;
  }
  // The area that is seen of it, and the share that this is of its whole surface.
  const double radius = number("radius", 0.5);
  double seen = pi * radius * radius;
  double share = prim.type == "SphereLight"_t ? 0.25 : 1;
  if (prim.type == "RectLight"_t) seen = number("width", 1) * number("height", 1);
  if (prim.type == "CylinderLight"_t) {
    seen = 2 * radius * number("length", 1);
    share = 1 / pi;
  }
  return (is_normalized || seen == 0 ? share : seen) * import.unit * import.unit;
}

}  // namespace

Camera read_camera(Import& import, const Prim& prim) {
  const auto positive = [&](const char* name, double otherwise) {
    return positive_or(import.number(prim, name, otherwise), otherwise);
  };
  const double width = positive("horizontalAperture", 20.955);
  const double height = positive("verticalAperture", 15.2908);
  std::array<double, 2> range{1, 1e6};
  import.read(import.attribute(prim, "clippingRange"), range);
  Camera camera{.name = import.label(prim.name),
                .near_plane = to_float(positive_or(range[0], 1e-3))};
  camera.far_plane = to_float(std::max(positive_or(range[1], 1e6), camera.near_plane * 1.001));
  if (import.number(prim, "horizontalApertureOffset", 0) != 0 ||
      import.number(prim, "verticalApertureOffset", 0) != 0)
    import.dropped(prim, "a camera's aperture offset");
  if (import.word(prim, "projection") == "orthographic") {
    // Apertures are in tenths of a unit.
    camera.projection = Projection::orthographic;
    camera.half_size = {to_float(width / 20), to_float(height / 20)};
    return camera;
  }
  camera.vertical_fov = to_float(
      std::clamp(2 * portable::atan(height / 2 / positive("focalLength", 50)), 1e-6, 3.14));
  camera.aspect_ratio = to_float(width / height);
  return camera;
}

bool is_light(Token type) {
  return type == "DistantLight"_t || type == "SphereLight"_t || type == "DiskLight"_t ||
         type == "RectLight"_t || type == "CylinderLight"_t;
}

Light read_light(Import& import, const Prim& prim) {
  const auto number = [&](const char* name, double otherwise) {
    return light_number(import, prim, name, otherwise);
  };
  const bool is_distant = prim.type == "DistantLight"_t;
  std::array color{1.0, 1.0, 1.0};
  import.read(light_input(import, prim, "color"), color);
  if (number("enableColorTemperature", 0) != 0)
    import.dropped(prim, "a light's colour temperature");
  const double brightest = std::max({color[0], color[1], color[2], 1.0});
  const auto share = [&](double part) { return to_float(std::max(part, 0.0) / brightest); };
  const double nits =
      number("intensity", is_distant ? 50'000 : 1) * portable::pow(2.0, number("exposure", 0));
  Light light{.name = import.label(prim.name),
              .type = is_distant ? LightType::directional : LightType::point,
              .color = {share(color[0]), share(color[1]), share(color[2])},
              .intensity = std::max(to_float(nits * brightest * light_gain(import, prim)), 0.0f)};

  // A flat light shines to one side.
  const bool is_flat = prim.type == "DiskLight"_t || prim.type == "RectLight"_t;
  const double degrees = number("shaping:cone:angle", 180);
  if (is_distant || (!is_flat && degrees > 90)) return light;
  const double softness = degrees > 90 ? 1 : number("shaping:cone:softness", 0);
  light.type = LightType::spot;
  light.outer_cone = to_float(std::clamp(degrees * radians_per_degree, 1e-4, 1.5707962));
  light.inner_cone = light.outer_cone * to_float(std::clamp(1 - softness, 0.0, 0.99));
  return light;
}

}  // namespace meshkiln::usd
