#include "formats/gltf/read/stream_repairs.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/rounding.hpp"

namespace meshkiln::gltf::read {
namespace {

/// The most that one repair of each uncompressed accessor makes. Only accessors that overlap bring
/// this past what the size of their buffers allows.
std::uint64_t most_repaired_bytes(const Document& document) {
  std::uint64_t bytes = 0;
  for (const AccessorRecord& record : document.accessors) {
    if (record.format.components < 2 || record.view >= document.views.size()) continue;
    const ViewRecord& view = document.views[record.view];
    if (view.meshopt != nullptr || record.count > view.range.length) continue;
    bytes = capped_sum(bytes, record.count * sizeof(Vec4));
  }
  return bytes;
}

bool is_joint(float number, std::size_t joint_count) {
  return number >= 0 &&
         number < static_cast<float>(std::min<std::size_t>(joint_count, UINT16_MAX + 1));
}

}  // namespace

bool exceeds_unit_range(const Stream& stream) {
  const ComponentType type = stream.format.type;
  if (type == ComponentType::u8 || type == ComponentType::u16) return false;
  if (type == ComponentType::f32 &&
      largest_bits(elements_of(stream), all_bits) <= std::bit_cast<std::uint32_t>(1.0f)) {
    return false;
  }
  return std::ranges::any_of(stream.view<Vec4>(), [](Vec4 c) {
    return is_beyond_unit_range(std::min({c.x, c.y, c.z, c.w})) ||
           is_beyond_unit_range(std::max({c.x, c.y, c.z, c.w}));
  });
}

Stream with_zeros_for_non_finite(const Stream& stream) {
  const Stream dense = stream.packed(stream.format);
  const auto* const first = reinterpret_cast<const float*>(dense.bytes.data());
  Buffer<float> values(stream.count * stream.format.components);
  std::transform(first, first + values.size(), values.begin(),
                 [](float value) { return std::isfinite(value) ? value : 0; });
  return {std::move(values).share().bytes(), stream.format, stream.count, stream.format.size()};
}

Stream with_known_joints(Stream joints, std::size_t joint_count) {
  joints.format.normalized = false;
  const View<Vec4> stored = joints.view<Vec4>();
  Buffer<Joints> repaired(joints.count);
  for (std::size_t i = 0; i < repaired.size(); ++i) {
    const auto numbers = std::bit_cast<std::array<float, 4>>(stored[i]);
    for (std::size_t c = 0; c < 4; ++c) {
      repaired[i][c] =
          static_cast<std::uint16_t>(is_joint(numbers[c], joint_count) ? numbers[c] : 0);
    }
  }
  return Stream::of(std::move(repaired).share());
}

Stream on_known_joints(const Stream& weights, Stream joints, std::size_t joint_count) {
  joints.format.normalized = false;
  const View<Vec4> stored = joints.view<Vec4>();
  const View<Vec4> written = weights.view<Vec4>();
  Buffer<Vec4> repaired(weights.count);
  bool changed = false;
  for (std::size_t i = 0; i < repaired.size(); ++i) {
    const auto numbers = std::bit_cast<std::array<float, 4>>(stored[i]);
    auto shares = std::bit_cast<std::array<float, 4>>(written[i]);
    for (std::size_t c = 0; c < 4; ++c) {
      if (!is_joint(numbers[c], joint_count)) changed |= std::exchange(shares[c], 0.0f) != 0;
    }
    repaired[i] = std::bit_cast<Vec4>(shares);
  }
  return changed ? Stream::of(std::move(repaired).share()) : weights;
}

Stream Repairs::copy(const std::optional<Key>& key, std::uint64_t bytes,
                     const std::function<Stream()>& make) {
  if (const auto known = key ? copies_.find(*key) : copies_.end(); known != copies_.end()) {
    return known->second;
  }
  constexpr std::uint64_t few_bytes = std::uint64_t{16} << 20;
  if (copied_bytes_ > few_bytes && !std::exchange(has_looked_ahead_, true)) {
    file_.expect(most_repaired_bytes(file_.document));
  }
  count_derived(bytes);
  copied_bytes_ += bytes;
  Stream stream = make();
  if (key) copies_.emplace(*key, stream);
  return stream;
}

}  // namespace meshkiln::gltf::read
