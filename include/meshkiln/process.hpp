#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/clip_steps.hpp"
#include "meshkiln/load_options.hpp"
#include "meshkiln/material_steps.hpp"
#include "meshkiln/space.hpp"
#include "meshkiln/steps.hpp"

namespace meshkiln {

/// The options of a step that may be off. It is a `std::optional`, except that `{}` holds the
/// default options: only `std::nullopt` is off.
template <class Options>
class OptionalStep : public std::optional<Options> {
 public:
  constexpr OptionalStep() : std::optional<Options>(Options{}) {}
  constexpr OptionalStep(std::nullopt_t /*off*/) {}
  constexpr OptionalStep(const Options& options) : std::optional<Options>(options) {}
  /// A template, so that a braced list can only mean `Options`.
  template <std::same_as<Options> Same>
  constexpr OptionalStep(const std::optional<Same>& options) : std::optional<Options>(options) {}
};

/// Every step's options, in the order in which they run. A step that is left out does not run, and
/// one that is given as `{}` runs with its defaults.
struct ProcessOptions {
  /// For files that state no axes and unit. Lengths in the options below are metres after it.
  AssumeOptions assume{};
  std::vector<ClipEdit> clips{};
  /// If one clip is left, and `clips` gave it no name, it takes the scene's, which is the file's.
  bool name_clip_after_file = false;
  DropOptions drop{};
  /// As `set_materials`. Images are read from the disk.
  MaterialChanges materials{};
  /// Raises every material's roughness to at least this, from 0 to 1.
  float min_roughness = 0;
  OptionalStep<InfluenceOptions> influences = std::nullopt;
  /// Runs again after normals or tangents are recomputed, which can make more vertices equal.
  OptionalStep<WeldOptions> weld = std::nullopt;
  OptionalStep<DegenerateOptions> degenerates = std::nullopt;
  NormalOptions normals{.mode = Generate::keep};
  TangentOptions tangents{.mode = Generate::keep};
  /// The space to leave the scene in.
  Space space{};
  OptionalStep<OptimizeOptions> optimize = std::nullopt;
  OptionalStep<LodOptions> lods = std::nullopt;
  OptionalStep<CollisionOptions> collision = std::nullopt;

  /// Fails with the first warning, as an error.
  bool strict = false;
  /// Null means a thread for each core. It must outlive the call.
  const Executor* executor = nullptr;
  /// Only `memory_bytes` applies, and `file_bytes` to the images of `materials`.
  Limits limits{};
  /// Cancelling leaves the scene unchanged.
  ProgressCallback progress{};
};

struct Processed {
  std::vector<Diagnostic> warnings{};
  /// `lods[mesh][primitive]`, over the vertices of the processed scene. Empty unless asked for.
  std::vector<std::vector<LodChain>> lods{};
  /// What `build_collision` made. Empty unless asked for.
  std::vector<NodeShape> shapes{};

  // What the steps of these names returned.
  std::size_t dropped_triangles = 0;
  std::size_t limited_vertices = 0;
  std::size_t welded_vertices = 0;
  std::size_t degenerate_triangles = 0;
};

/// Fails with `invalid_argument` as `process` would, without needing a scene. The detail names
/// the field, such as "weld.tolerance".
[[nodiscard]] MESHKILN_API Result<void> validate(const ProcessOptions& options);

/// Runs the chosen steps, in parallel over meshes and primitives. On failure `scene` is unchanged.
[[nodiscard]] MESHKILN_API Result<Processed> process(Scene& scene, const ProcessOptions& options);

/// `load` made to agree with `normals`. The reader, which knows the file's smoothing groups, does
/// the work of `fill` at the default tolerance. Otherwise it fills none, and `process` takes over.
[[nodiscard]] MESHKILN_API LoadOptions with_normals(LoadOptions load, const NormalOptions& normals);

}  // namespace meshkiln
