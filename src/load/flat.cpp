#include "meshkiln/flat.hpp"

#include <algorithm>

#include "core/buffer.hpp"
#include "core/guard.hpp"
#include "core/native_path.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "core/warnings.hpp"
#include "mesh/flatten/flat_plan.hpp"
#include "mesh/match_vertices.hpp"
#include "mesh/normals/fill_normals.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/flatten.hpp"
#include "meshkiln/load.hpp"
#include "meshkiln/pose.hpp"
#include "meshkiln/vertex_details.hpp"

namespace meshkiln {
namespace {

Result<void> check(FlatLayout layout) {
  using enum FlatLayout;
  if (layout == position || layout == position_uv || layout == position_uv_normal) return {};
  return fail(
      InvalidArgument{"layout", std::to_string(static_cast<int>(layout)), "of 3, 5 or 8 floats"});
}

Failure normals_missing(const Mesh& mesh) {
  Diagnostic error = diagnose(AttributeMissing{.attribute = "normal", .mesh = mesh.name});
  error.hint = "export the model with normals, or turn require_authored_normals off";
  return fail(std::move(error));
}

/// Leaves each drawn triangle with normals.
Result<void> provide_normals(Scene& scene, const FlatOptions& options) {
  std::vector<bool> drawn(scene.meshes.size());
  for (const NodeIndex node : drawn_nodes(scene, false)) drawn[scene[node].mesh.value] = true;
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    for (Primitive& primitive : scene.meshes[i].primitives) {
      if (!drawn[i] || primitive.topology != Topology::triangles) continue;
      const Attribute* normals = primitive.find(Semantic::normal);
      if (normals != nullptr && normals->origin == Origin::authored) continue;
      if (options.require_authored_normals) return normals_missing(scene.meshes[i]);
      if (normals != nullptr) continue;
      fill_normals(primitive, options.load.crease_angle,
                   executor_or_default(options.load.executor));
    }
  }
  return {};
}

/// A part without UVs keeps (0, 0).
Array<Vec2> uvs_from_bottom(const Scene& scene, const FlatScene& flat) {
  Buffer<Vec2> uvs(flat.uvs.size());
  for (const FlatPart& part : flat.parts) {
    const bool has_uvs = !scene[scene[part.node].mesh].primitives[part.primitive].uvs().empty();
    for (std::size_t i = part.first_vertex; i < part.first_vertex + part.vertex_count; ++i) {
      uvs[i] = has_uvs ? Vec2{flat.uvs[i].x, 1 - flat.uvs[i].y} : Vec2{};
    }
  }
  return std::move(uvs).share();
}

/// Sets the indices of `mesh`, and returns the vertex of `flat` that each of its own copies.
Buffer<std::uint32_t> weld_triangles(const FlatScene& flat, FlatMesh& mesh) {
  std::vector<Stream> streams{Stream::of(flat.positions), Stream::of(flat.uvs),
                              Stream::of(flat.normals)};
  std::erase_if(streams, [](const Stream& stream) { return stream.empty(); });
  const Buffer<std::uint32_t> first = first_equal(streams, flat.positions.size());

  constexpr std::uint32_t unnumbered = UINT32_MAX;
  Buffer<std::uint32_t> numbers(first.size(), unnumbered);
  Buffer<std::uint32_t> sources(first.size());
  std::uint32_t count = 0;
  mesh.indices.reserve(flat.triangles.size());
  for (const std::uint32_t index : flat.triangles) {
    std::uint32_t& number = numbers[first[index]];
    if (number == unnumbered) {
      sources[count] = index;
      number = count++;
    }
    mesh.indices.push_back(number);
  }
  sources.truncate(count);
  return sources;
}

std::vector<float> floats_of(const FlatScene& flat, std::span<const std::uint32_t> vertices,
                             FlatLayout layout) {
  std::vector<float> floats(vertices.size() * static_cast<std::size_t>(layout));
  float* out = floats.data();
  const auto put = [&](auto... values) { ((*out++ = values), ...); };
  for (const std::uint32_t i : vertices) {
    put(flat.positions[i].x, flat.positions[i].y, flat.positions[i].z);
    if (layout == FlatLayout::position) continue;
    const Vec2 uv = flat.uvs.empty() ? Vec2{} : flat.uvs[i];
    put(uv.x, uv.y);
    if (layout == FlatLayout::position_uv) continue;
    put(flat.normals[i].x, flat.normals[i].y, flat.normals[i].z);
  }
  return floats;
}

Result<FlatMesh> flat_of(Scene scene, FlatLayout layout, const FlatOptions& options) {
  const bool normals = layout == FlatLayout::position_uv_normal;
  if (normals) MESHKILN_CHECK(provide_normals(scene, options));
  const RelativePose local = relative_rest_pose(scene);
  const bool is_rounded = !options.local_origin && local.origin != Vec3d{};
  MESHKILN_TRY(FlatScene flat, flatten(scene, {.normals = normals,
                                               .tangents = false,
                                               .uvs = layout != FlatLayout::position,
                                               .colors = false,
                                               .pose = is_rounded ? nullptr : &local.pose,
                                               .limits = options.load.limits,
                                               .executor = options.load.executor}));
  if (flat.triangles.empty()) return fail(Code::empty_mesh, "the model draws no triangles");

  FlatMesh mesh{.floats_per_vertex = static_cast<std::size_t>(layout),
                .origin = is_rounded ? Vec3d{} : local.origin};
  const auto warn = [&](Diagnostic warning, const char* hint) {
    warning.severity = Severity::warning;
    warning.hint = hint;
    mesh.warnings.push_back(std::move(warning));
  };
  if (!flat.lines.empty() || !flat.points.empty()) {
    warn(diagnose(FeatureDropped{"points and lines"}),
         "a flat mesh holds triangles only; flatten keeps the rest");
  }
  if (is_rounded) {
    warn(diagnose(FeatureApproximated{"a position far from the origin", "a 32-bit float"}),
         "set FlatOptions::local_origin, and place the mesh at FlatMesh::origin");
  }
  MESHKILN_CHECK(check_strict(options.load.strict, mesh.warnings));
  if (options.uv_origin == UvOrigin::bottom_left && !flat.uvs.empty()) {
    flat.uvs = uvs_from_bottom(scene, flat);
  }
  mesh.vertices = floats_of(flat, weld_triangles(flat, mesh).span(), layout);
  return mesh;
}

/// `read` calls one of the two `load`s.
template <class Read>
Result<FlatMesh> read_flat(const std::filesystem::path& path, FlatLayout layout,
                           const FlatOptions& options, const Read& read) {
  return guarded([&]() -> Result<FlatMesh> {
    MESHKILN_CHECK(check(layout));
    LoadOptions lean = options.load;
    lean.materials = false;
    lean.clips = false;
    lean.fill_normals = layout == FlatLayout::position_uv_normal;
    MESHKILN_TRY(Model model, read(lean));

    Result<FlatMesh> mesh = flat_of(std::move(model.scene), layout, options);
    if (!mesh) {
      mesh.error().where.file = from_native(path);
      return mesh;
    }
    for (Diagnostic& warning : mesh->warnings) warning.where.file = from_native(path);
    mesh->warnings.insert(mesh->warnings.begin(), model.warnings.begin(), model.warnings.end());
    return mesh;
  });
}

}  // namespace

Result<FlatMesh> load_flat(const std::filesystem::path& path, FlatLayout layout,
                           const FlatOptions& options) {
  return read_flat(path, layout, options,
                   [&](const LoadOptions& lean) { return load(path, lean); });
}

Result<FlatMesh> load_flat(Bytes bytes, const std::filesystem::path& path, FlatLayout layout,
                           const FlatOptions& options) {
  return read_flat(path, layout, options,
                   [&](const LoadOptions& lean) { return load(std::move(bytes), path, lean); });
}

Result<FlatMesh> to_flat(const Scene& scene, FlatLayout layout, const FlatOptions& options) {
  return guarded([&]() -> Result<FlatMesh> {
    MESHKILN_CHECK(check(layout));
    return flat_of(scene, layout, options);
  });
}

}  // namespace meshkiln
