#include <algorithm>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "formats/gltf/read/parser.hpp"
#include "formats/gltf/read/primitive.hpp"
#include "mesh/normals/fill_normals.hpp"

namespace meshkiln::gltf::read {
namespace {

constexpr float meshes_share = 0.25f;

/// For each mesh, the joints of the smallest skin that it is used with.
std::vector<std::size_t> joints_available(const Scene& scene) {
  std::vector<std::size_t> joints(scene.meshes.size(), SIZE_MAX);
  if (scene.skins.empty()) return joints;
  for (const Node& node : scene.nodes) {
    if (!node.mesh || !node.skin) continue;
    std::size_t& least = joints[node.mesh.value];
    least = std::min(least, scene[node.skin].joints.size());
  }
  return joints;
}

/// What a primitive can grow to when each corner gets a vertex of its own, with a normal and
/// its offsets.
std::size_t unwelded_bytes(const Primitive& primitive) {
  std::size_t vertex = sizeof(Vec3);
  const auto add = [&](const std::vector<Attribute>& attributes) {
    for (const Attribute& attribute : attributes) vertex += attribute.stream.format.size();
  };
  add(primitive.attributes);
  for (const MorphTarget& target : primitive.targets) {
    add(target.attributes);
    vertex += sizeof(Vec3);
  }
  return vertex * primitive.index_stream.count;
}

void fill_flat_normals(const Assembly& file, const std::vector<Primitive*>& primitives) {
  constexpr std::size_t corners_worth_a_thread = 50'000;
  std::size_t corners = 0;
  for (const Primitive* primitive : primitives) {
    // Half, because a scan without normals may honestly grow more than most files do.
    count_derived(unwelded_bytes(*primitive) / 2);
    corners += primitive->index_stream.count;
  }
  const Executor& executor =
      corners < corners_worth_a_thread ? serial_executor() : file.context.executor();
  if (primitives.size() == 1) {
    fill_normals(*primitives[0], 0, executor);
    return;
  }
  parallel_for(executor, primitives.size(), [&](std::size_t i) {
    fill_normals(*primitives[i], 0, serial_executor());
    report_progress(parsing_share + meshes_share);
  });
}

class MeshReader {
 public:
  MeshReader(const Assembly& file, DracoResults draco)
      : file_(file), draco_(std::move(draco)), joints_(joints_available(file.scene)) {}

  /// Reads the primitives that have no streams yet.
  Result<void> read(std::size_t index) {
    std::vector<Primitive>& primitives = file_.scene.meshes[index].primitives;
    const std::span<const PrimitiveRecord> records = file_.document.meshes[index];
    const float done = static_cast<float>(index) / static_cast<float>(joints_.size());
    std::size_t kept = 0;
    for (std::size_t i = 0; i < records.size(); ++i) {
      bool lacks_normals = false;
      if (primitives[i].index_stream.empty()) {
        report_progress(parsing_share + meshes_share * done);
        const auto decoded = draco_.find(&records[i]);
        const PrimitiveSource source{.record = records[i],
                                     .colors_seen = colors_seen_,
                                     .repairs = repairs_,
                                     .draco = decoded == draco_.end() ? nullptr : &decoded->second,
                                     .mesh = index,
                                     .position_in_mesh = i,
                                     .joints = joints_[index]};
        MESHKILN_TRY(lacks_normals, read_if_sound(source, primitives[i]));
      }
      if (primitives[i].index_stream.empty()) continue;
      if (kept != i) primitives[kept] = std::move(primitives[i]);
      Primitive& primitive = primitives[kept++];
      if (lacks_normals && primitive.topology == Topology::triangles) {
        without_normals_.push_back(&primitive);
      }
    }
    primitives.resize(kept);
    has_any_ = has_any_ || kept != 0;
    return {};
  }

  /// A fault that has cost all the geometry is an error after all.
  [[nodiscard]] Result<void> outcome() const {
    if (first_fault_ && !has_any_) return fail(*first_fault_);
    return {};
  }

  [[nodiscard]] const std::vector<Primitive*>& without_normals() const { return without_normals_; }

 private:
  Result<bool> read_if_sound(const PrimitiveSource& source, Primitive& primitive) {
    const Result<bool> lacks_normals = read_primitive(file_, source, primitive);
    if (lacks_normals) return lacks_normals;
    if (!first_fault_) first_fault_ = lacks_normals.error();
    MESHKILN_CHECK(file_.pass_over(lacks_normals.error(), "the primitive"));
    return false;
  }

  const Assembly& file_;
  DracoResults draco_;
  std::vector<std::size_t> joints_;
  std::set<std::uint32_t> colors_seen_;
  Repairs repairs_{file_};
  std::vector<Primitive*> without_normals_;
  std::optional<Diagnostic> first_fault_;
  bool has_any_ = false;
};

}  // namespace

Result<void> read_meshes(const Assembly& file) {
  MESHKILN_TRY(DracoResults draco, decode_draco_primitives(file));
  file.accessors.scan_primitives(file.context.executor());
  report_progress(parsing_share);
  if (read_plain_primitives(file)) return {};

  MeshReader reader(file, std::move(draco));
  for (std::size_t i = 0; i < file.scene.meshes.size(); ++i) MESHKILN_CHECK(reader.read(i));
  MESHKILN_CHECK(reader.outcome());
  if (file.context.options().fill_normals) fill_flat_normals(file, reader.without_normals());
  return {};
}

}  // namespace meshkiln::gltf::read
