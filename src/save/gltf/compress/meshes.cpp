#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/portable_math.hpp"
#include "mesh/has_hub.hpp"
#include "mesh/match_vertices.hpp"
#include "mesh/used_vertices.hpp"
#include "mesh/vertex_remap.hpp"
#include "save/gltf/compress/parts.hpp"
#include "save/gltf/repair/passes.hpp"
#include "scene/stream_key.hpp"

namespace meshkiln::gltf {
namespace {

double steps_of(std::uint32_t bits) { return (1U << bits) - 1; }

/// One for the whole model, so that meshes which touch still do. Only a mesh that is tiny beside
/// the others gets a finer one.
std::array<double, 3> position_grids(const Extents::OfMesh& mesh, double model_size,
                                     std::uint32_t bits) {
  const Vec3 size = mesh.box.size();
  const double own = std::max({size.x, size.y, size.z});
  const double usual = (mesh.scale > 0 ? model_size / mesh.scale : own) / steps_of(bits);
  const double step = std::min(usual, own / steps_of(bits - 6));
  const double grid = grid_within(step);
  // Axes take the next power of two while a cell's diagonal stays within that of the step's cube.
  return {step * step >= 2 * grid * grid ? 2 * grid : grid,
          step * step >= 3 * grid * grid ? 2 * grid : grid, grid};
}

/// What the materials of a primitive ask of it.
struct Needs {
  /// For each UV set up to the last that is read, the most that a texture transform enlarges it.
  std::vector<double> uv_scales{};
  bool tangents = false;
  /// An unknown extension may read any attribute.
  bool everything = false;
  /// What is blended looks different in another order.
  bool draw_order = false;
};

Needs needs_of(const Scene& scene, const Primitive& primitive) {
  Needs needs{.everything = !primitive.metadata.extensions.empty()};
  for (const Material* material : materials_on(scene, primitive)) {
    needs.everything = needs.everything || !material->metadata.extensions.empty();
    needs.draw_order = needs.draw_order || material->alpha_mode == AlphaMode::blend;
    needs.tangents = needs.tangents || material->anisotropy != 0 ||
                     material->anisotropy_rotation != 0 || material->texture(TextureSlot::normal) ||
                     material->texture(TextureSlot::clearcoat_normal) ||
                     material->texture(TextureSlot::anisotropy);
    for (const TextureBinding& binding : material->textures) {
      if (binding.uv_set >= needs.uv_scales.size()) needs.uv_scales.resize(binding.uv_set + 1);
      double& scale = needs.uv_scales[binding.uv_set];
      scale = std::max<double>(
          {scale, std::abs(binding.transform.scale.x), std::abs(binding.transform.scale.y)});
    }
  }
  return needs;
}

bool animates_anisotropy(const Scene& scene) {
  return std::ranges::any_of(scene.clips, [](const Clip& clip) {
    return std::ranges::any_of(clip.channels, [](const Channel& channel) {
      return channel.pointer.find("anisotropy") != std::string::npos;
    });
  });
}

/// Returns how many attributes went.
std::size_t drop_unused(Primitive& primitive, const Needs& needs) {
  const auto is_unused = [&](const Attribute& attribute) {
    if (attribute.semantic == Semantic::tangent) return !needs.tangents;
    return attribute.semantic == Semantic::uv && attribute.set >= needs.uv_scales.size();
  };
  for (MorphTarget& target : primitive.targets) std::erase_if(target.attributes, is_unused);
  return std::erase_if(primitive.attributes, is_unused);
}

/// The box around each UV set of each material, which gives its primitives one grid.
using UvBoxes = std::map<std::pair<MaterialIndex, std::uint32_t>, Bounds>;

void add_uvs(const Primitive& primitive, UvBoxes& boxes) {
  checkpoint();
  for (std::uint32_t set = 0; !primitive.uvs(set).empty(); ++set) {
    const View<Vec2> uvs = primitive.uvs(set);
    Bounds& box = boxes[{primitive.material, set}];
    for (const std::uint32_t i : primitive.indices()) {
      const Vec2 uv = uvs[i];
      box.add(Vec3{uv.x, uv.y, 0});
    }
  }
}

/// All that decides the result for a primitive, apart from its streams.
struct Plan {
  std::array<double, 3> position_grids{};
  std::vector<std::array<double, 2>> uv_grids{};
  bool keeps_draw_order = false;
  /// An unknown extension may count vertices.
  bool keeps_vertices = false;
};

std::vector<std::array<double, 2>> uv_grids(const Primitive& primitive, const Needs& needs,
                                            const UvBoxes& boxes, std::uint32_t bits) {
  std::vector<std::array<double, 2>> grids;
  for (std::uint32_t set = 0; !primitive.uvs(set).empty(); ++set) {
    const bool is_read = set < needs.uv_scales.size() && needs.uv_scales[set] > 0;
    // However often a texture is tiled, each tile gets a quarter of the steps.
    const double four_tiles = 4 / (is_read ? needs.uv_scales[set] : 1);
    const Vec3 range = boxes.at({primitive.material, set}).size();
    grids.push_back({grid_within(std::min<double>(range.x, four_tiles) / steps_of(bits)),
                     grid_within(std::min<double>(range.y, four_tiles) / steps_of(bits))});
  }
  return grids;
}

void keep_worst(double& worst, double error) { worst = std::max(worst, error); }

void round_morph(MorphTarget& target, const Plan& plan, const CompressOptions& options,
                 VertexLoss& loss) {
  VertexLoss::OfMorph& morph = loss.morphs.emplace_back();
  const double turn = std::ldexp(1.0, 1 - static_cast<int>(options.normal_bits));
  for (Attribute& attribute : target.attributes) {
    Stream& stream = attribute.stream;
    if (attribute.semantic == Semantic::position) {
      for (const Vec3 offset : stream.view<Vec3>())
        keep_worst(morph.longest_offset, length(offset));
      morph.error = snap_stream(stream, plan.position_grids);
    } else if (attribute.semantic == Semantic::normal || attribute.semantic == Semantic::tangent) {
      keep_worst(loss.direction, snap_stream(stream, std::array{turn, turn, turn, turn}));
    } else if (attribute.semantic == Semantic::uv && attribute.set < plan.uv_grids.size()) {
      keep_worst(loss.uv, snap_stream(stream, plan.uv_grids[attribute.set]));
    }
  }
}

VertexLoss round_vertices(Primitive& primitive, const Plan& plan, const CompressOptions& options) {
  VertexLoss loss;
  pack_influences(primitive, options.wide_weights, loss);
  for (Attribute& attribute : primitive.attributes) {
    checkpoint();
    Stream& stream = attribute.stream;
    if (attribute.semantic == Semantic::position) {
      loss.position = snap_stream(stream, plan.position_grids);
    } else if (attribute.semantic == Semantic::normal || attribute.semantic == Semantic::tangent) {
      keep_worst(loss.direction, pack_directions(stream, options.normal_bits));
    } else if (attribute.semantic == Semantic::uv) {
      keep_worst(loss.uv, snap_stream(stream, plan.uv_grids[attribute.set]));
    } else if (attribute.semantic == Semantic::color) {
      keep_worst(loss.color, pack_colors(stream, options.wide_colors));
    }
  }
  for (MorphTarget& target : primitive.targets) round_morph(target, plan, options, loss);
  return loss;
}

/// Leaves each point once, beside its neighbours.
void order_points(const Primitive& primitive, Buffer<std::uint32_t>& indices) {
  const Array<Vec3> positions = primitive.find(Semantic::position)->stream.to_array<Vec3>();
  Buffer<std::uint32_t> places(positions.size());
  meshopt_spatialSortRemap(places.data(), &positions.front().x, positions.size(), sizeof(Vec3));
  std::ranges::sort(indices, {}, [&](std::uint32_t i) { return places[i]; });
  indices.truncate(
      static_cast<std::size_t>(std::unique(indices.begin(), indices.end()) - indices.begin()));
}

/// Merges equal vertices, and finds the order in which neighbours in the file differ least.
void weld_and_order(Primitive& primitive, bool keeps_draw_order) {
  const std::size_t vertices = primitive.vertex_count();
  Buffer<std::uint32_t> indices = copy_indices(primitive.index_stream);
  Buffer<std::uint32_t> places = first_equal(all_streams(primitive), vertices);
  for (std::uint32_t& index : indices) index = places[index];

  // The optimisers' own, as in `optimize`.
  const auto working_memory = count_memory(indices.size() * 12 + vertices * 20);
  if (!keeps_draw_order && primitive.topology == Topology::points) order_points(primitive, indices);
  if (!keeps_draw_order && primitive.topology == Topology::triangles &&
      !has_hub(indices.span(), vertices)) {
    meshopt_optimizeVertexCacheStrip(indices.data(), indices.data(), indices.size(), vertices);
  }

  constexpr std::uint32_t unseen = UINT32_MAX;
  std::ranges::fill(places, unseen);
  Buffer<std::uint32_t> sources(vertices);
  std::uint32_t count = 0;
  for (std::uint32_t& index : indices) {
    if (places[index] == unseen) {
      sources[count] = index;
      places[index] = count++;
    }
    index = places[index];
  }
  gather_vertices(primitive, sources.span().first(count));
  primitive.index_stream = make_index_stream(std::move(indices), count);
}

/// The work for primitives that share their streams and their plan, as copies of a mesh do.
struct Job {
  Primitive primitive;
  Plan plan;
  VertexLoss loss{};
};

auto identity_of(const Primitive& primitive, const Plan& plan) {
  std::vector<std::tuple<StreamKey, std::size_t, Semantic, std::uint32_t, std::string>> streams;
  for (std::size_t list = 0; list <= primitive.targets.size(); ++list) {
    for (const Attribute& each :
         list == 0 ? primitive.attributes : primitive.targets[list - 1].attributes) {
      streams.emplace_back(key_of(each.stream), list, each.semantic, each.set, each.name);
    }
  }
  return std::tuple(key_of(primitive.index_stream), primitive.topology, primitive.targets.size(),
                    std::move(streams), plan.position_grids, plan.uv_grids, plan.keeps_draw_order,
                    plan.keeps_vertices);
}

void add_loss(VertexLoss& sum, const VertexLoss& part) {
  keep_worst(sum.position, part.position);
  sum.morphs.resize(part.morphs.size());
  for (std::size_t i = 0; i < part.morphs.size(); ++i) {
    keep_worst(sum.morphs[i].error, part.morphs[i].error);
    keep_worst(sum.morphs[i].longest_offset, part.morphs[i].longest_offset);
  }
  for (const auto& [joints, slip] : part.slips) {
    sum.slips[joints].box.add(slip.box);
    keep_worst(sum.slips[joints].weight, slip.weight);
  }
}

/// Returns the job of each primitive, mesh by mesh.
std::vector<std::size_t> plan_jobs(Compressed& out, const Extents& extents,
                                   const CompressOptions& options, std::vector<Job>& jobs) {
  const bool may_need_tangents = animates_anisotropy(out.scene);
  UvBoxes uv_boxes;
  for (Mesh& mesh : out.scene.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      Needs needs = needs_of(out.scene, primitive);
      needs.tangents = needs.tangents || may_need_tangents;
      if (!options.keep_unused && !needs.everything) {
        out.loss.unused_attributes += drop_unused(primitive, needs);
      }
      add_uvs(primitive, uv_boxes);
    }
  }

  std::map<decltype(identity_of({}, {})), std::size_t> known;
  std::vector<std::size_t> job_of;
  for (std::size_t i = 0; i < out.scene.meshes.size(); ++i) {
    for (const Primitive& primitive : out.scene.meshes[i].primitives) {
      const Needs needs = needs_of(out.scene, primitive);
      Plan plan{position_grids(extents.meshes[i], extents.size, options.position_bits),
                uv_grids(primitive, needs, uv_boxes, options.uv_bits), needs.draw_order,
                !primitive.metadata.extensions.empty()};
      const auto [entry, is_new] = known.try_emplace(identity_of(primitive, plan), jobs.size());
      if (is_new) jobs.push_back({primitive, std::move(plan)});
      job_of.push_back(entry->second);
    }
  }
  return job_of;
}

}  // namespace

std::vector<VertexLoss> compress_meshes(Compressed& out, const Extents& extents,
                                        const CompressOptions& options, const Executor& executor) {
  std::vector<Job> jobs;
  const std::vector<std::size_t> job_of = plan_jobs(out, extents, options, jobs);
  parallel_for(executor, jobs.size(), [&](std::size_t i) {
    Job& job = jobs[i];
    if (!job.plan.keeps_vertices) trim_shared_vertices(job.primitive);
    job.loss = round_vertices(job.primitive, job.plan, options);
    if (!job.plan.keeps_vertices) weld_and_order(job.primitive, job.plan.keeps_draw_order);
  });

  std::vector<VertexLoss> losses;
  auto next = job_of.begin();
  for (Mesh& mesh : out.scene.meshes) {
    VertexLoss& loss = losses.emplace_back();
    for (Primitive& primitive : mesh.primitives) {
      const Job& job = jobs[*next++];
      primitive.attributes = job.primitive.attributes;
      primitive.targets = job.primitive.targets;
      primitive.index_stream = job.primitive.index_stream;
      add_loss(loss, job.loss);
      keep_worst(out.loss.normal, 2 * portable::asin(job.loss.direction / 2));
      keep_worst(out.loss.uv, job.loss.uv);
      keep_worst(out.loss.color, job.loss.color);
    }
  }
  return losses;
}

}  // namespace meshkiln::gltf
