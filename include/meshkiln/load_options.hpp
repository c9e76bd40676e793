#pragma once

#include <cstdint>
#include <functional>
#include <numbers>
#include <string>
#include <vector>

#include "meshkiln/limits.hpp"

namespace meshkiln {

class Executor;
class FileSystem;
struct Format;

/// Told the share of the work that is done, from 0 to 1 and never less than before. Returning
/// false cancels. It may be called on any thread, but on one at a time, and must not throw.
using ProgressCallback = std::function<bool(float done)>;

/// What the numbers of a file's vertex colours stand for.
enum class VertexColors : std::uint8_t {
  /// Linear in glTF and USD, and sRGB in the other formats.
  automatic,
  /// Colours as painted, which become linear.
  srgb,
  /// Kept as they are written, as masks and other data need.
  linear,
  /// Left out.
  drop,
};

struct LoadOptions {
  /// Gives normals to triangles that have none, or non-finite ones.
  bool fill_normals = true;
  /// Filled normals are smooth across edges that bend less than this, in radians. Smoothing
  /// groups take precedence, and glTF's are flat as its specification says.
  float crease_angle = std::numbers::pi_v<float> / 3;

  /// False skips materials, textures and images, and the files they live in.
  bool materials = true;
  /// False skips clips.
  bool clips = true;
  /// More folders to look in for textures and material libraries. Files in them are allowed.
  std::vector<std::string> search_paths{};
  /// Folders besides the model's own that side files may lie in. docs/untrusted-input.md gives the
  /// whole rule.
  std::vector<std::string> allowed_roots{};

  /// Fails with the first warning, as an error.
  bool strict = false;
  Limits limits{};
  ProgressCallback progress{};

  // These must outlive the call, not the scene.
  /// Null means the disk, read into memory that the scene owns.
  const FileSystem* file_system = nullptr;
  /// Null means a thread for each core, and none for a small file.
  const Executor* executor = nullptr;
  /// The caller's own formats (see format.hpp), tried after the built-in ones.
  std::vector<const Format*> formats{};

  VertexColors vertex_colors = VertexColors::automatic;
  /// The code page of names and paths that are not UTF-8, such as "shift_jis" or "gbk". Empty means
  /// Windows-1252, with a warning.
  std::string encoding{};
  /// Keeps georeferenced meshes relative to an origin, which a node carries (docs/scene.md). False
  /// rounds their coordinates to floats as they are.
  bool local_origins = true;
  /// For the cook alone, which migrates the fingerprints in sidecars of release 0.1.0 by reading
  /// materials, and Blender's hidden parents and shape keys, as wrongly as that release did.
  bool materials_as_0_1 = false;
  /// USD variants to select in place of the authored ones: "color=red" wherever a set has that
  /// variant, or "/World/Car:color=red" for one prim. The last that fits counts.
  std::vector<std::string> variants{};
};

}  // namespace meshkiln
