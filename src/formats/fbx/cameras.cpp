#include "formats/fbx/cameras.hpp"

#include <algorithm>
#include <cmath>

#include "core/number.hpp"
#include "core/portable_math.hpp"
#include "material/writers.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::fbx {
namespace {

constexpr double millimetres_per_inch = 25.4;

// The values of the properties of the same names.
enum class ApertureMode : std::int64_t { both, horizontal, vertical, focal_length };
enum class AspectRatioMode : std::int64_t {
  window,
  fixed_ratio,
  fixed_size,
  fixed_width,
  fixed_height
};
enum class GateFit : std::int64_t { none, vertical, horizontal, fill, overscan, stretch };
enum class FbxLightType : std::int64_t { point, directional, spot, area, volume };

/// A width and a height, in any unit.
struct Extent {
  double width;
  double height;
};

double positive(const Properties& properties, std::string_view name, double fallback) {
  const double number = properties.number(name, fallback);
  return number > 1e-20 && number < 1e20 ? number : fallback;
}

/// Of the rendered picture, or of the film where the file does not say.
double picture_aspect(const Properties& properties, double film_aspect) {
  const double width = positive(properties, "AspectWidth", positive(properties, "AspectW", 0));
  const double height = positive(properties, "AspectHeight", positive(properties, "AspectH", 0));
  if (width == 0 || height == 0) return film_aspect;
  // Beside a fixed side, the other is stated as a share of it.
  const auto mode = static_cast<AspectRatioMode>(properties.integer("AspectRatioMode", 0));
  if (mode == AspectRatioMode::fixed_width) return 1 / height;
  if (mode == AspectRatioMode::fixed_ratio || mode == AspectRatioMode::fixed_height) return width;
  return width / height;
}

/// The part of `gate` that a picture of this aspect shows.
Extent fit_picture(Extent gate, double aspect, GateFit fit) {
  const bool is_wider = aspect > gate.width / gate.height;
  if (fit == GateFit::fill) fit = is_wider ? GateFit::horizontal : GateFit::vertical;
  if (fit == GateFit::overscan) fit = is_wider ? GateFit::vertical : GateFit::horizontal;
  if (fit == GateFit::horizontal) return {gate.width, gate.width / aspect};
  if (fit == GateFit::vertical) return {gate.height * aspect, gate.height};
  return gate;
}

/// The film's size at a distance of one.
Extent gate_of(const Properties& properties, Extent film) {
  const auto span = [&](std::string_view angle) {
    const double degrees = std::min(positive(properties, angle, 40), 179.0);
    return 2 * portable::tan(degrees * radians_per_degree / 2);
  };
  const double aspect = film.width / film.height;
  switch (static_cast<ApertureMode>(properties.integer("ApertureMode", 2))) {
    case ApertureMode::both:
      return {span("FieldOfViewX"), span("FieldOfViewY")};
    case ApertureMode::horizontal:
      return {span("FieldOfView"), span("FieldOfView") / aspect};
    case ApertureMode::focal_length: {
      const double inches = positive(properties, "FocalLength", 35) / millimetres_per_inch;
      return {film.width / inches, film.height / inches};
    }
    default:
      return {span("FieldOfView") * aspect, span("FieldOfView")};
  }
}

Extent orthographic_view(const Properties& properties, const Settings& settings, double aspect,
                         GateFit fit) {
  // A zoom of 1 shows 30 units. Blender writes its own scale, which is the longer side in metres.
  const double zoom = positive(properties, "OrthoZoom", 1);
  const bool from_blender = settings.blender_version > 0;
  const double side = from_blender ? zoom : zoom * 30 * settings.metres_per_unit;
  if (from_blender || fit == GateFit::none) fit = GateFit::fill;
  return fit_picture({side, side}, aspect, fit);
}

float within(double number, double least, double most) {
  return to_float(std::clamp(number, least, most));
}

}  // namespace

Camera read_camera(const Properties& properties, const Settings& settings) {
  const Extent film{
      positive(properties, "FilmWidth", 0.816) * positive(properties, "FilmSqueezeRatio", 1),
      positive(properties, "FilmHeight", 0.612)};
  const double aspect = picture_aspect(properties, film.width / film.height);
  const auto fit = static_cast<GateFit>(properties.integer("GateFit", 0));

  Camera camera;
  const double unit = settings.metres_per_unit;
  camera.near_plane = within(positive(properties, "NearPlane", 10) * unit, 1e-20, 1e20);
  camera.far_plane =
      within(positive(properties, "FarPlane", 4000) * unit, camera.near_plane * 1.001, 1e30);
  if (properties.integer("CameraProjectionType", 0) == 1) {
    const Extent view = orthographic_view(properties, settings, aspect, fit);
    camera.projection = Projection::orthographic;
    camera.half_size = {within(view.width / 2, 1e-20, 1e20), within(view.height / 2, 1e-20, 1e20)};
  } else {
    const Extent view = fit_picture(gate_of(properties, film), aspect, fit);
    camera.vertical_fov = within(2 * portable::atan(view.height / 2), 1e-6, 3.14);
    camera.aspect_ratio = within(view.width / view.height, 1e-6, 1e6);
  }
  return camera;
}

Light read_light(Record record, const Properties& properties, const Settings& settings) {
  Light light;
  const Triple color = properties.triple("Color", {1, 1, 1});
  const double brightest = std::max({color[0], color[1], color[2], 1.0});
  light.color = {within(color[0] / brightest, 0, 1), within(color[1] / brightest, 0, 1),
                 within(color[2] / brightest, 0, 1)};
  if (properties.integer("EnableFarAttenuation", 0) != 0) {
    light.range = to_float(positive(properties, "FarAttenuationEnd", 0) * settings.metres_per_unit);
  }

  const auto type = static_cast<FbxLightType>(properties.integer("LightType", 0));
  if (type == FbxLightType::directional) {
    light.type = LightType::directional;
    light.range = 0;
  } else if (type == FbxLightType::spot) {
    // FBX states whole angles, under other names in older files.
    const double outer = positive(properties, "OuterAngle", positive(properties, "Cone angle", 45));
    const double inner = properties.number("InnerAngle", properties.number("HotSpot", 0));
    light.type = LightType::spot;
    light.outer_cone = within(outer * radians_per_degree / 2, 1e-6, 1.5707962);
    light.inner_cone = within(inner * radians_per_degree / 2, 0, light.outer_cone * 0.9999);
  } else if (type != FbxLightType::point) {
    record.warn(
        FeatureApproximated{.feature = "an area or volume light", .replacement = "a point light"});
  }
  const double unit = settings.blender_version >= 2.8 ? blender_light_unit(light.type) : 1;
  light.intensity = within(properties.number("Intensity", 100) / 100 * brightest * unit, 0, 1e30);
  return light;
}

}  // namespace meshkiln::fbx
