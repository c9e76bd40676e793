// The basic shapes as polygons.

#include <array>
#include <cmath>
#include <numbers>

#include "core/number.hpp"
#include "core/portable_math.hpp"
#include "formats/usd/schemas/geometry.hpp"

namespace meshkiln::usd {
namespace {

constexpr std::uint32_t shape_segments = 32;

/// A circle around Z.
struct Ring {
  double radius;
  double z;
};

class CageWriter {
 public:
  explicit CageWriter(const Shape& shape) : axis_(static_cast<std::size_t>(shape.axis)) {}

  std::uint32_t add_point(double x, double y, double z) {
    const std::array<double, 3> point{x, y, z};
    // Taking the axes round in turn keeps the winding.
    for (std::size_t i = 0; i < 3; ++i) points_.push_back(to_float(point[(i + 5 - axis_) % 3]));
    return static_cast<std::uint32_t>(points_.size() / 3 - 1);
  }

  /// Without the corners that repeat the one before.
  void add_face(std::array<std::uint32_t, 4> corners) {
    counts_.push_back(0);
    for (std::size_t i = 0; i < 4; ++i) {
      if (corners[i] == corners[(i + 1) % 4]) continue;
      indices_.push_back(corners[i]);
      ++counts_.back();
    }
  }

  /// From the bottom up.
  void revolve(const std::vector<Ring>& rings) {
    std::array<std::uint32_t, shape_segments> below{};
    for (std::size_t i = 0; i < rings.size(); ++i) {
      const auto [radius, z] = rings[i];
      if (i > 0 && radius == rings[i - 1].radius && z == rings[i - 1].z) continue;
      std::array<std::uint32_t, shape_segments> ring{};
      for (std::uint32_t k = 0; k < shape_segments; ++k) {
        const double angle = 2 * std::numbers::pi * k / shape_segments;
        ring[k] = radius == 0 && k > 0
                      ? ring[0]
                      : add_point(radius * portable::cos(angle), radius * portable::sin(angle), z);
      }
      for (std::uint32_t k = 0; i > 0 && k < shape_segments; ++k) {
        const std::uint32_t next = (k + 1) % shape_segments;
        if (radius != 0 || rings[i - 1].radius != 0)
          add_face({below[k], below[next], ring[next], ring[k]});
      }
      below = ring;
    }
  }

  Cage take() {
    return {Array<float>(std::move(points_)), Array<std::uint32_t>(std::move(counts_)),
            Array<std::uint32_t>(std::move(indices_))};
  }

 private:
  std::size_t axis_;
  std::vector<float> points_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> indices_;
};

/// Two half spheres, `height` apart.
std::vector<Ring> capsule_rings(const Shape& shape, double height) {
  constexpr int steps = shape_segments / 4;
  std::vector<Ring> rings;
  for (const int side : {-1, 1}) {
    const double radius = side < 0 ? shape.bottom_radius : shape.top_radius;
    for (int i = 0; i <= steps; ++i) {
      const int step = side < 0 ? i - steps : i;
      const double angle = std::numbers::pi / 2 * step / steps;
      rings.push_back({step == side * steps ? 0 : radius * portable::cos(angle),
                       side * height / 2 + radius * portable::sin(angle)});
    }
  }
  return rings;
}

void add_cube(CageWriter& out, double half) {
  const auto side = [&](unsigned bit) { return bit != 0 ? half : -half; };
  for (unsigned i = 0; i < 8; ++i) out.add_point(side(i & 1), side(i & 2), side(i & 4));
  static constexpr std::array<std::array<std::uint32_t, 4>, 6> faces{
      {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}};
  for (const auto& face : faces) out.add_face(face);
}

}  // namespace

Cage make_shape(Token type, const Shape& shape) {
  CageWriter out(shape);
  const double half = shape.height / 2;
  if (type == "Cube"_t) {
    add_cube(out, half);
  } else if (type == "Plane"_t) {
    // Its width lies along X, or along Z if it faces X.
    const double x = (shape.axis == 2 ? shape.width : shape.length) / 2;
    const double y = (shape.axis == 2 ? shape.length : shape.width) / 2;
    out.add_face({out.add_point(-x, -y, 0), out.add_point(x, -y, 0), out.add_point(x, y, 0),
                  out.add_point(-x, y, 0)});
  } else if (type == "Sphere"_t || type == "Capsule"_t || type == "Capsule_1"_t) {
    out.revolve(capsule_rings(shape, type == "Sphere"_t ? 0 : shape.height));
  } else {
    out.revolve({{0, -half}, {shape.bottom_radius, -half}, {shape.top_radius, half}, {0, half}});
  }
  return out.take();
}

}  // namespace meshkiln::usd
