// The later steps check each piece of data against the limits before they make it. Many pieces that
// are each allowed would still fill the memory before their sum was refused, so this step adds up
// the counts first. It passes over whatever is malformed, which those steps describe better.

#include <algorithm>

#include "core/budget.hpp"
#include "core/prefetch.hpp"
#include "formats/gltf/read/assembly.hpp"
#include "formats/gltf/read/places.hpp"
#include "formats/gltf/read/topology.hpp"

namespace meshkiln::gltf::read {
namespace {

/// Files tend to use their accessors and views in the order in which they list them.
void prefetch_after(const Document& document, const AccessorRecord& record) {
  constexpr std::size_t ahead = 2048;
  prefetch(&record, ahead);
  if (record.view < document.views.size()) prefetch(&document.views[record.view], ahead);
}

class Forecast {
 public:
  explicit Forecast(const Assembly& file)
      : document_(file.document),
        fills_normals_(file.context.options().fill_normals),
        seen_accessors_(document_.accessors.size()),
        seen_views_(document_.views.size()) {}

  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  [[nodiscard]] std::uint64_t keys() const { return keys_; }

  /// Returns its vertices or corners, whichever are more.
  std::uint64_t add_primitive(const PrimitiveRecord& primitive, std::size_t morphs) {
    add(morphs * sizeof(MorphTarget));
    for (const NamedIndices target : primitive.targets) add_accessors(target);
    if (primitive.draco != nullptr) return 0;

    std::uint64_t vertices = 0;
    for (const NamedIndex& attribute : primitive.attributes) {
      const std::uint64_t count = add_accessor(attribute.index);
      if (attribute.semantic == Semantic::position) vertices = count;
    }
    const std::uint64_t stored = add_accessor(primitive.indices);
    if (primitive.mode > static_cast<std::uint32_t>(Mode::triangle_fan)) return vertices;
    const auto mode = static_cast<Mode>(primitive.mode);
    const std::uint64_t corners =
        corner_count(mode, primitive.indices == absent ? vertices : stored);
    if (stored == 0 || !is_list(mode) ||
        document_.accessors[primitive.indices].format.size() == 1) {
      add(corners * sizeof(std::uint16_t));
    }
    if (fills_normals_ && vertices != 0 && topology_of(mode) == Topology::triangles) {
      add_flat_normals(primitive.attributes, corners);
    }
    return std::max(vertices, corners);
  }

  void add_instances(const InstancingRecord& record) {
    add(add_accessors(record.attributes) * sizeof(Transform));
  }

  void add_clip(const ClipRecord& clip) {
    for (const ClipRecord::Channel& channel : clip.channels) {
      if (channel.sampler >= clip.samplers.size()) continue;
      keys_ += add_accessor(clip.samplers[channel.sampler].input);
      add_accessor(clip.samplers[channel.sampler].output);
    }
  }

  /// Returns its count, or zero if it cannot be read.
  std::uint64_t add_accessor(std::uint32_t index) {
    if (index >= document_.accessors.size()) return 0;
    const AccessorRecord& record = document_.accessors[index];
    prefetch_after(document_, record);
    if (record.count > INT32_MAX) return 0;
    const std::uint64_t size = record.count * record.format.size();
    if (record.view != absent &&
        (record.view >= document_.views.size() || size > size_of(document_.views[record.view]))) {
      return 0;
    }
    if (std::exchange(seen_accessors_[index], 1) != 0) return record.count;

    add(size / scanned_per_derived_byte + (is_used_in_place(record) ? 0 : size));
    add_view(record.view);
    if (record.sparse != nullptr) {
      add_view(record.sparse->indices.view);
      add_view(record.sparse->values.view);
    }
    return record.count;
  }

 private:
  static std::uint64_t size_of(const ViewRecord& view) {
    return view.meshopt == nullptr ? view.range.length : view.meshopt->count * view.meshopt->stride;
  }

  void add(std::uint64_t bytes) { bytes_ = capped_sum(bytes_, bytes); }

  /// Returns the least count, which in a sound file is that of all.
  std::uint64_t add_accessors(NamedIndices named) {
    std::uint64_t least = named.empty() ? 0 : UINT64_MAX;
    for (const NamedIndex& each : named) least = std::min(least, add_accessor(each.index));
    return least;
  }

  /// No more than `fill_flat_normals` will count.
  void add_flat_normals(NamedIndices attributes, std::uint64_t corners) {
    if (std::ranges::count(attributes, Semantic::normal, &NamedIndex::semantic) != 0) return;
    const auto position = std::ranges::find(attributes, Semantic::position, &NamedIndex::semantic);
    if (position == attributes.end() || position->index >= document_.accessors.size()) return;
    const AccessorRecord& record = document_.accessors[position->index];
    if (record.view == absent && record.sparse == nullptr) return;
    add(corners * (sizeof(Vec3) + record.format.size()) / 2);
  }

  void add_view(std::uint32_t index) {
    if (index >= document_.views.size() || document_.views[index].meshopt == nullptr) return;
    if (std::exchange(seen_views_[index], 1) == 0) add(size_of(document_.views[index]));
  }

  const Document& document_;
  bool fills_normals_;
  std::vector<std::uint8_t> seen_accessors_;
  std::vector<std::uint8_t> seen_views_;
  std::uint64_t bytes_ = 0;
  std::uint64_t keys_ = 0;
};

}  // namespace

Result<void> check_forecast(const Assembly& file) {
  const Document& document = file.document;
  Forecast forecast(file);
  for (std::size_t m = 0; m < document.meshes.size(); ++m) {
    const std::size_t morphs = file.scene.meshes[m].morphs.size();
    for (std::size_t p = 0; p < document.meshes[m].size(); ++p) {
      const std::uint64_t elements = forecast.add_primitive(document.meshes[m][p], morphs);
      if (elements <= file.most_elements()) continue;
      return fail(LimitExceeded{"elements", elements, file.most_elements()},
                  pointer("/meshes/{}/primitives/{}", m, p));
    }
  }
  for (const std::uint32_t accessor : document.inverse_bind) forecast.add_accessor(accessor);
  for (const InstancingRecord& record : document.instancing) forecast.add_instances(record);
  for (const ClipRecord& clip : document.clips) forecast.add_clip(clip);

  if (const std::uint64_t allowed = file.context.options().limits.keys; forecast.keys() > allowed) {
    return fail(LimitExceeded{"keys", forecast.keys(), allowed}, pointer("/animations"));
  }
  file.expect(forecast.bytes());
  return {};
}

void Assembly::expect(std::uint64_t bytes) const {
  if (!can_derive(bytes)) buffers.load_all();
  expect_derived(bytes);
}

}  // namespace meshkiln::gltf::read
