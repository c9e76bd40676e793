#include "save/gltf/binary.hpp"

#include <algorithm>
#include <cstring>

#include "core/buffer.hpp"
#include "formats/gltf/schema.hpp"

namespace meshkiln::gltf {
namespace {

/// Below this, copying a piece costs less than writing it on its own.
constexpr std::size_t small_piece_bytes = 16384;

bool is_offsets(Use use) { return use == Use::offsets || use == Use::position_offsets; }

bool is_per_vertex(Use use) {
  return use == Use::vertices || use == Use::positions || use == Use::directions || is_offsets(use);
}

const std::byte* element_at(const Stream& stream, std::size_t i) {
  return stream.bytes.data() + i * stream.stride;
}

/// The elements `stride` bytes apart, with zeros between them.
Bytes with_stride(const Stream& stream, std::size_t stride) {
  const std::size_t size = stream.format.size();
  if (stride == size) return stream.packed(stream.format).bytes.slice(0, stream.count * size);
  Buffer<std::byte> spaced(stream.count * stride, std::byte{0});
  for (std::size_t i = 0; i < stream.count; ++i) {
    std::memcpy(spaced.data() + i * stride, element_at(stream, i), size);
  }
  return std::move(spaced).share();
}

/// Of the stored numbers: glTF's bounds ignore normalisation.
Bounds stored_bounds(Stream stream) {
  stream.format.normalized = false;
  Bounds bounds;
  for (const Vec3 position : stream.view<Vec3>()) bounds.add(position);
  return bounds;
}

/// The elements that are not zero. Empty if there are more than `most`.
std::optional<std::vector<std::uint32_t>> nonzero_elements(const Stream& stream, std::size_t most) {
  std::vector<std::uint32_t> found;
  for (std::size_t i = 0; i < stream.count; ++i) {
    const std::span<const std::byte> element(element_at(stream, i), stream.format.size());
    if (std::ranges::all_of(element, [](std::byte b) { return b == std::byte{0}; })) continue;
    if (found.size() == most) return std::nullopt;
    found.push_back(static_cast<std::uint32_t>(i));
  }
  return found;
}

}  // namespace

std::size_t Binary::add(const Stream& stream, Use use, std::size_t period) {
  const auto [entry, is_new] = known_streams_.try_emplace({key_of(stream), use}, accessors_.size());
  if (!is_new) return entry->second;
  if (packs_) {
    const auto [type, components, normalized] = stream.format;
    compared_.push_back(stream.bytes);  // So that its key stays unique without an accessor.
    compared_.push_back(with_stride(stream, stream.format.size()));
    entry->second =
        known_contents_
            .try_emplace({use, type, components, normalized, as_text(compared_.back().span())},
                         entry->second)
            .first->second;
    if (entry->second != accessors_.size()) return entry->second;
  }

  Accessor accessor{.source = stream};
  if (!is_offsets(use) || !store_sparsely(accessor))
    accessor.dense = add_dense(stream, use, period);
  if (use == Use::positions || use == Use::position_offsets) {
    const Bounds bounds = stored_bounds(stream);
    accessor.min = {bounds.min.x, bounds.min.y, bounds.min.z};
    accessor.max = {bounds.max.x, bounds.max.y, bounds.max.z};
  } else if (use == Use::key_times) {
    accessor.min = {stream.view<float>()[0]};
    accessor.max = {stream.view<float>()[stream.count - 1]};
  }
  accessors_.push_back(std::move(accessor));
  return entry->second;
}

std::size_t Binary::add_zero_offsets(std::size_t count) {
  const Stream none{.format = format_of<Vec3>, .count = count};
  const auto [entry, is_new] =
      known_streams_.try_emplace({key_of(none), Use::position_offsets}, accessors_.size());
  if (is_new) accessors_.push_back({.source = none, .min = {0, 0, 0}, .max = {0, 0, 0}});
  return entry->second;
}

std::size_t Binary::add_image(const Bytes& data) {
  if (packs_) {
    const auto [entry, is_new] =
        known_image_contents_.try_emplace(as_text(data.span()), views_.size());
    if (is_new) add_view(data);
    return entry->second;
  }
  const auto [entry, is_new] = known_images_.try_emplace({data.data(), data.size()}, views_.size());
  if (is_new) add_view(data);
  return entry->second;
}

Binary::Slice Binary::add_elements(Bytes bytes, PackLayout layout, ComponentType type) {
  const bool fits = layout.mode != PackMode::attributes || layout.stride % 4 == 0;
  if (!packs_ || !fits) return {add_view(bytes, layout.target)};
  if (type == ComponentType::f32) {
    if (std::optional<Bytes> filtered = with_shared_exponents(bytes, layout.stride / 4)) {
      bytes = std::move(*filtered);
      layout.filter = PackFilter::exponential;
    }
  }
  const auto [entry, is_new] = packed_views_.try_emplace(layout, views_.size());
  if (is_new) {
    views_.push_back({.stride = layout.target == vertex_target ? layout.stride : 0,
                      .target = layout.target,
                      .layout = layout});
  }
  BufferView& view = views_[entry->second];
  const Slice slice{entry->second, view.length};
  view.length += bytes.size();
  view.pieces.push_back(std::move(bytes));
  return slice;
}

Binary::Slice Binary::add_dense(const Stream& stream, Use use, std::size_t period) {
  constexpr std::size_t longest_row = 256;
  const std::size_t size = stream.format.size();
  const std::size_t stride = is_per_vertex(use) ? size + padding_after(size) : size;
  PackLayout layout{.stride = stride * period <= longest_row ? stride * period : stride};
  if (is_per_vertex(use)) layout.target = vertex_target;
  if (use == Use::indices || use == Use::line_indices) {
    layout.mode = use == Use::indices ? PackMode::triangles : PackMode::indices;
    layout.target = index_target;
  }
  if (use == Use::directions) layout.filter = PackFilter::octahedral;
  if (use == Use::rotations) layout.filter = PackFilter::quaternion;
  const Slice slice = add_elements(with_stride(stream, stride), layout, stream.format.type);
  if (stride != size) views_[slice.view].stride = stride;
  return slice;
}

bool Binary::store_sparsely(Accessor& accessor) {
  const Stream& stream = accessor.source;
  if (stream.format.type != ComponentType::f32) return false;
  // Packed zeros cost little, and the indices of the others cost more.
  auto moved = nonzero_elements(stream, stream.count / (packs_ ? 8 : 3));
  if (!moved) return false;
  if (moved->empty()) return true;

  const std::size_t count = moved->size();
  const std::size_t size = stream.format.size();
  Buffer<std::byte> values(count * size);
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(values.data() + i * size, element_at(stream, (*moved)[i]), size);
  }
  accessor.sparse = Sparse{
      .count = count,
      .indices =
          add_elements(Stream::of(std::move(*moved)).bytes, {.stride = 4}, ComponentType::u32),
      .values = add_elements(std::move(values).share(), {.stride = size}, ComponentType::f32)};
  return true;
}

std::size_t Binary::add_view(const Bytes& bytes, std::uint32_t target) {
  views_.push_back({.offset = size_, .length = bytes.size(), .target = target});
  append(bytes);
  return views_.size() - 1;
}

std::size_t Binary::pack() {
  std::size_t unpacked_size = 0;
  for (BufferView& view : views_) {
    if (!view.layout) continue;
    const Bytes packed = pack_view(std::exchange(view.pieces, {}), *view.layout);
    view.offset = unpacked_size;
    view.packed_offset = size_;
    view.packed_length = packed.size();
    append(packed);
    unpacked_size += view.length + padding_after(view.length);
  }
  return unpacked_size;
}

void Binary::append(const Bytes& bytes) {
  if (small_pieces_.size() >= 64 * small_piece_bytes) flush_small_pieces();
  if (bytes.size() < small_piece_bytes) {
    small_pieces_ += as_text(bytes.span());
  } else {
    flush_small_pieces();
    pieces_.push_back(bytes);
  }
  const std::size_t padding = padding_after(bytes.size());
  small_pieces_.append(padding, '\0');
  size_ += bytes.size() + padding;
}

void Binary::flush_small_pieces() {
  if (!small_pieces_.empty())
    pieces_.push_back(copy_bytes(std::as_bytes(std::span(small_pieces_))));
  small_pieces_.clear();
}

std::vector<Bytes> Binary::take_pieces() {
  flush_small_pieces();
  return std::move(pieces_);
}

void Binary::describe(JsonWriter& json, const Slice& slice) {
  json.field("bufferView", slice.view);
  if (slice.offset != 0) json.field("byteOffset", slice.offset);
}

void Binary::describe(JsonWriter& json, const BufferView& view) {
  json.begin_object().field("buffer", view.layout ? 1 : 0);
  json.field("byteOffset", view.offset).field("byteLength", view.length);
  if (view.stride != 0) json.field("byteStride", view.stride);
  if (view.target != 0) json.field("target", view.target);
  if (const auto& layout = view.layout) {
    json.key("extensions").begin_object().key(extension::meshopt_ext).begin_object();
    json.field("buffer", 0).field("byteOffset", view.packed_offset);
    json.field("byteLength", view.packed_length).field("byteStride", layout->stride);
    json.field("count", view.length / layout->stride).field("mode", spelling_of(layout->mode));
    if (layout->filter != PackFilter::none) json.field("filter", spelling_of(layout->filter));
    json.end_object().end_object();
  }
  json.end_object();
}

void Binary::describe(JsonWriter& json, const Accessor& accessor) {
  const StreamFormat format = accessor.source.format;
  json.begin_object();
  if (accessor.dense) describe(json, *accessor.dense);
  json.field("componentType", to_gltf(component_types, format.type));
  if (format.normalized) json.field("normalized", true);
  json.field("count", accessor.source.count);
  json.field("type", to_gltf(accessor_types, format.components));
  if (!accessor.min.empty()) json.field("min", accessor.min).field("max", accessor.max);
  if (const auto& sparse = accessor.sparse) {
    json.key("sparse").begin_object().field("count", sparse->count);
    describe(json.key("indices").begin_object(), sparse->indices);
    json.field("componentType", to_gltf(component_types, ComponentType::u32)).end_object();
    describe(json.key("values").begin_object(), sparse->values);
    json.end_object().end_object();
  }
  json.end_object();
}

void Binary::describe(JsonWriter& json) const {
  if (!accessors_.empty()) {
    json.key("accessors").begin_array();
    for (const Accessor& accessor : accessors_) describe(json, accessor);
    json.end_array();
  }
  if (views_.empty()) return;
  json.key("bufferViews").begin_array();
  for (const BufferView& view : views_) describe(json, view);
  json.end_array();
}

}  // namespace meshkiln::gltf
