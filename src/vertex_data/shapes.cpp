#include "meshkiln/shapes.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <string>

#include "core/guard.hpp"
#include "core/portable_math.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/interleave.hpp"

namespace meshkiln {
namespace {

constexpr std::uint32_t max_count = 2048;
constexpr std::uint32_t max_cube_segments = 512;

Result<void> check_length(const char* name, float value) {
  if (value >= 1e-9f && value <= 1e9f) return {};
  return fail(InvalidArgument{name, fmt::format("{}", value), "a length from 1e-9 to 1e9 metres"});
}

Result<void> check_count(const char* name, std::uint32_t value, std::uint32_t least,
                         std::uint32_t most = max_count) {
  if (value >= least && value <= most) return {};
  return fail(
      InvalidArgument{name, std::to_string(value), fmt::format("from {} to {}", least, most)});
}

float share(std::uint32_t step, std::uint32_t steps) {
  return static_cast<float>(step) / static_cast<float>(steps);
}

/// From -0.5 to 0.5, and exactly symmetric, so that faces which meet agree on their edge.
float centred(std::uint32_t step, std::uint32_t steps) {
  return share(step, 2 * steps) - share(steps - step, 2 * steps);
}

/// The unit vector from the Y axis at `u` turns: -Z at 0 and exactly so at 1, +Z at a half.
Vec3 outward_at(float u) {
  const double angle = u < 1 ? 2 * std::numbers::pi * u : 0;
  return {static_cast<float>(-portable::sin(angle)), 0, static_cast<float>(-portable::cos(angle))};
}

/// A circle around the Y axis. The normal is split into its outward and upward parts.
struct Ring {
  float radius = 0;
  float y = 0;
  float normal_out = 1;
  float normal_up = 0;
};

/// Seen from outside, u grows to the right and v downward, so no texture is mirrored.
class ShapeBuilder {
 public:
  /// A rectangle whose edges `right` and `down` lie along the axes.
  void add_face(Vec3 center, Vec3 right, Vec3 down, std::uint32_t segments) {
    const std::uint32_t first = vertex_count();
    const Vec3 tangent = normalize(right);
    const Vec3 normal = cross(normalize(down), tangent);
    for (std::uint32_t row = 0; row <= segments; ++row) {
      for (std::uint32_t column = 0; column <= segments; ++column) {
        add_vertex(center + right * centred(column, segments) + down * centred(row, segments),
                   normal, tangent, {share(column, segments), share(row, segments)});
      }
    }
    for (std::uint32_t row = 0; row < segments; ++row) {
      add_band(first + row * (segments + 1), first + (row + 1) * (segments + 1), segments);
    }
  }

  /// A surface through `rows + 1` rings from top to bottom. The first and last may be points.
  void add_lathe(std::uint32_t segments, std::uint32_t rows,
                 const std::function<Ring(std::uint32_t)>& ring_at) {
    std::uint32_t above = add_ring(ring_at(0), segments, 0);
    for (std::uint32_t row = 1; row <= rows; ++row) {
      const std::uint32_t below = add_ring(ring_at(row), segments, share(row, rows));
      if (ring_at(row - 1).radius == 0) {
        for (std::uint32_t i = 0; i < segments; ++i) add(above + i, below + i, below + i + 1);
      } else if (ring_at(row).radius == 0) {
        for (std::uint32_t i = 0; i < segments; ++i) add(above + i, below + i, above + i + 1);
      } else {
        add_band(above, below, segments);
      }
      above = below;
    }
  }

  /// A disc at height `y` that faces away from the origin.
  void add_cap(float radius, float y, std::uint32_t segments) {
    const float up = y > 0 ? 1 : -1;
    const std::uint32_t center = vertex_count();
    add_vertex({0, y, 0}, {0, up, 0}, {1, 0, 0}, {0.5f, 0.5f});
    for (std::uint32_t i = 0; i < segments; ++i) {
      const Vec3 out = outward_at(share(i, segments));
      add_vertex(out * radius + Vec3{0, y, 0}, {0, up, 0}, {1, 0, 0},
                 {0.5f + out.x / 2, 0.5f + up * out.z / 2});
      const std::uint32_t here = center + 1 + i;
      const std::uint32_t next = center + 1 + (i + 1) % segments;
      add(center, y > 0 ? here : next, y > 0 ? next : here);
    }
  }

  Result<Mesh> finish(std::string name) && {
    Primitive primitive;
    MESHKILN_TRY(primitive.index_stream,
                 narrow_indices(Stream::of(std::move(indices_)), vertex_count()));
    primitive.attributes = {{Semantic::position, 0, Stream::of(std::move(positions_))},
                            {Semantic::normal, 0, Stream::of(std::move(normals_))},
                            {Semantic::tangent, 0, Stream::of(std::move(tangents_))},
                            {Semantic::uv, 0, Stream::of(std::move(uvs_))}};
    return Mesh{.name = std::move(name), .primitives = {std::move(primitive)}};
  }

 private:
  [[nodiscard]] std::uint32_t vertex_count() const {
    return static_cast<std::uint32_t>(positions_.size());
  }

  void add_vertex(Vec3 position, Vec3 normal, Vec3 tangent, Vec2 uv) {
    // Adding zero turns -0 into 0, so that equal values have equal bits.
    positions_.push_back(position + Vec3{});
    normals_.push_back(normal + Vec3{});
    tangents_.push_back({tangent.x + 0.0f, tangent.y + 0.0f, tangent.z + 0.0f, 1});
    uvs_.push_back(uv);
  }

  /// Returns its first vertex. A point gets a vertex for the middle of each segment.
  std::uint32_t add_ring(const Ring& ring, std::uint32_t segments, float v) {
    const std::uint32_t first = vertex_count();
    const bool point = ring.radius == 0;
    for (std::uint32_t i = 0; i < (point ? segments : segments + 1); ++i) {
      const float u = point ? share(2 * i + 1, 2 * segments) : share(i, segments);
      const Vec3 out = outward_at(u);
      add_vertex(out * ring.radius + Vec3{0, ring.y, 0},
                 normalize(out * ring.normal_out + Vec3{0, ring.normal_up, 0}), {out.z, 0, -out.x},
                 {u, v});
    }
    return first;
  }

  void add_band(std::uint32_t above, std::uint32_t below, std::uint32_t quads) {
    for (std::uint32_t i = 0; i < quads; ++i) {
      add(above + i, below + i, below + i + 1);
      add(above + i, below + i + 1, above + i + 1);
    }
  }

  void add(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    for (const std::uint32_t corner : {a, b, c}) indices_.push_back(corner);
  }

  std::vector<Vec3> positions_;
  std::vector<Vec3> normals_;
  std::vector<Vec4> tangents_;
  std::vector<Vec2> uvs_;
  std::vector<std::uint32_t> indices_;
};

/// A cylinder, or with `pointed` a cone.
Result<Mesh> make_column(const CylinderOptions& options, bool pointed) {
  return guarded([&]() -> Result<Mesh> {
    MESHKILN_CHECK(check_length("radius", options.radius));
    MESHKILN_CHECK(check_length("height", options.height));
    MESHKILN_CHECK(check_count("segments", options.segments, 3));
    MESHKILN_CHECK(check_count("rings", options.rings, 1));
    ShapeBuilder shape;
    shape.add_lathe(options.segments, options.rings, [&](std::uint32_t row) {
      return Ring{.radius = options.radius * (pointed ? share(row, options.rings) : 1),
                  .y = -options.height * centred(row, options.rings),
                  .normal_out = options.height,
                  .normal_up = pointed ? options.radius : 0};
    });
    if (!pointed) shape.add_cap(options.radius, options.height / 2, options.segments);
    shape.add_cap(options.radius, -options.height / 2, options.segments);
    return std::move(shape).finish(pointed ? "Cone" : "Cylinder");
  });
}

}  // namespace

Result<Mesh> make_cube(const CubeOptions& options) {
  return guarded([&]() -> Result<Mesh> {
    const Vec3 size = options.size;
    for (const float side : {size.x, size.y, size.z}) MESHKILN_CHECK(check_length("size", side));
    MESHKILN_CHECK(check_count("segments", options.segments, 1, max_cube_segments));
    const Vec3 x{size.x, 0, 0};
    const Vec3 y{0, size.y, 0};
    const Vec3 z{0, 0, size.z};
    const std::array<std::array<Vec3, 3>, 6> faces{
        {{z, x, -y}, {x, -z, -y}, {-z, -x, -y}, {-x, z, -y}, {y, x, z}, {-y, x, -z}}};
    ShapeBuilder shape;
    for (const auto& [out, right, down] : faces) {
      shape.add_face(out * 0.5f, right, down, options.segments);
    }
    return std::move(shape).finish("Cube");
  });
}

Result<Mesh> make_plane(const PlaneOptions& options) {
  return guarded([&]() -> Result<Mesh> {
    MESHKILN_CHECK(check_length("size", options.size.x));
    MESHKILN_CHECK(check_length("size", options.size.y));
    MESHKILN_CHECK(check_count("segments", options.segments, 1));
    ShapeBuilder shape;
    shape.add_face({}, {options.size.x, 0, 0}, {0, 0, options.size.y}, options.segments);
    return std::move(shape).finish("Plane");
  });
}

Result<Mesh> make_sphere(const SphereOptions& options) {
  return guarded([&]() -> Result<Mesh> {
    MESHKILN_CHECK(check_length("radius", options.radius));
    MESHKILN_CHECK(check_count("segments", options.segments, 3));
    MESHKILN_CHECK(check_count("rings", options.rings, 2));
    ShapeBuilder shape;
    shape.add_lathe(options.segments, options.rings, [&](std::uint32_t row) {
      const double latitude = -std::numbers::pi * centred(row, options.rings);
      const float out = row % options.rings == 0 ? 0 : static_cast<float>(portable::cos(latitude));
      const auto up = static_cast<float>(portable::sin(latitude));
      return Ring{options.radius * out, options.radius * up, out, up};
    });
    return std::move(shape).finish("Sphere");
  });
}

Result<Mesh> make_cylinder(const CylinderOptions& options) { return make_column(options, false); }
Result<Mesh> make_cone(const ConeOptions& options) { return make_column(options, true); }

Scene scene_of(Mesh mesh, Material material) {
  Scene scene{.name = mesh.name, .source = {.states_space = true}};
  const MaterialIndex assigned = scene.add(std::move(material));
  for (Primitive& primitive : mesh.primitives) {
    primitive.material = assigned;
    primitive.variants.clear();
  }
  const NodeIndex node = scene.add(Node{.name = scene.name, .mesh = scene.add(std::move(mesh))});
  scene.default_roots = scene.add(RootList{.name = scene.name, .nodes = {node}});
  return scene;
}

}  // namespace meshkiln
