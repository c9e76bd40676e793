#include "formats/gltf/read/accessors.hpp"

#include <algorithm>
#include <cstring>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/try.hpp"
#include "formats/gltf/read/places.hpp"
#include "formats/gltf/schema.hpp"

namespace meshkiln::gltf::read {
namespace {

bool is_color(const Use& use) { return attribute_named(use.semantic).semantic == Semantic::color; }

Location place_of(const Use& use) { return pointer("/accessors/{}", use.accessor); }

bool accepts(Shape::Storage storage, StreamFormat format) {
  const bool is_float = format.type == ComponentType::f32;
  const bool is_signed = format.type == ComponentType::i8 || format.type == ComponentType::i16;
  switch (storage) {
    case Shape::Storage::fraction:
      return is_float || format.normalized;
    case Shape::Storage::index:
      return !is_float && !is_signed && !format.normalized;
    case Shape::Storage::floats:
      return is_float;
    default:
      return true;
  }
}

std::string describe(const Shape& shape) {
  constexpr Terms<Shape::Storage, std::string_view, 3> storages{{
      {Shape::Storage::fraction, " of floats or normalized integers"},
      {Shape::Storage::index, " of unsigned integers"},
      {Shape::Storage::floats, " of floats"},
  }};
  std::string text(to_gltf(accessor_types, shape.min_components));
  if (shape.max_components > shape.min_components + 1) {
    text = "any type that glTF defines";
  } else if (shape.max_components != shape.min_components) {
    text += fmt::format(" or {}", to_gltf(accessor_types, shape.max_components));
  }
  return text += to_gltf(storages, shape.storage);
}

std::string describe(const AccessorRecord& record) {
  constexpr std::array names{"bytes",           "unsigned bytes", "shorts",
                             "unsigned shorts", "unsigned ints",  "floats"};
  const StreamFormat format = record.format;
  if (format.components == 0) return "of an unknown type or component type";
  const bool is_mat2 = record.is_matrix && format.components == 4;
  return fmt::format("{} of {}{}", is_mat2 ? "MAT2" : to_gltf(accessor_types, format.components),
                     format.normalized ? "normalized " : "",
                     names[static_cast<std::size_t>(format.type)]);
}

bool has_shape(const AccessorRecord& record, const Shape& shape) {
  const std::uint8_t components = record.format.components;
  return components >= shape.min_components && components <= shape.max_components &&
         (!record.is_matrix || shape.max_components > 4) && accepts(shape.storage, record.format);
}

bool fits(const AccessorRecord& record, const Use& use) {
  return has_shape(record, use.shape) && record.count <= INT32_MAX &&
         record.count == use.count.value_or(record.count);
}

/// Says why `fits` is false.
Failure misfit(const AccessorRecord& record, const Use& use) {
  const Shape& shape = use.shape;
  if (has_shape(record, shape)) {
    return malformed(use, Fault::count,
                     record.count > INT32_MAX ? "its count is not a whole number below 2147483648"
                                              : fmt::format("it has {} values where {} belong",
                                                            record.count, *use.count));
  }
  if (is_color(use)) {
    return malformed(use, Fault::type,
                     fmt::format("it is {}, not {}", describe(record), describe(shape)));
  }
  return fail(AccessorTypeMismatch{std::string(use.semantic), use.accessor, describe(record),
                                   describe(shape)},
              place_of(use));
}

/// Names the use in the error of a colour whose bytes are not there.
Failure out_of_bounds(const Use& use, Diagnostic error) {
  if (error.code != Code::buffer_out_of_bounds || !is_color(use)) return fail(std::move(error));
  return malformed(use, Fault::bounds, std::move(error.message));
}

/// The columns of a matrix each start at a multiple of four bytes.
struct Columns {
  std::size_t count = 1;
  std::size_t size = 0;
  std::size_t stride = 0;

  explicit Columns(const AccessorRecord& record) {
    if (record.is_matrix) count = record.format.components == 9 ? 3 : 2;
    size = record.format.size() / count;
    stride = record.is_matrix ? (size + 3) / 4 * 4 : size;
  }

  /// A format that is as long as an element in the file.
  [[nodiscard]] StreamFormat stored() const {
    return {ComponentType::u8, static_cast<std::uint8_t>(count * stride)};
  }

  void copy(const std::byte* element, std::byte* out) const {
    for (std::size_t c = 0; c < count; ++c) std::memcpy(out + c * size, element + c * stride, size);
  }
};

}  // namespace

Failure malformed(const Use& use, Fault fault, std::string reason) {
  std::string semantic(use.semantic);
  if (is_color(use)) {
    return fail(MalformedColorAccessor{std::move(semantic), use.accessor, fault, std::move(reason)},
                place_of(use));
  }
  return fail(MalformedAccessor{std::move(semantic), use.accessor, std::move(reason)},
              place_of(use));
}

Accessors::Accessors(const Document& document, Buffers& buffers)
    : document_(document), buffers_(buffers), largest_(document.accessors.size()) {}

Result<Accessors::Located> Accessors::locate(const Use& use, std::uint32_t view,
                                             std::uint64_t offset, StreamFormat format,
                                             std::uint64_t count) {
  if (!buffers_.has_view(view)) {
    return malformed(use, Fault::reference, no_such("buffer view", view, {}).message);
  }
  if (offset == unreadable) {
    return malformed(use, Fault::bounds, "its byteOffset is not a whole number");
  }
  Result<ViewData> data = buffers_.view(view);
  if (!data) return out_of_bounds(use, std::move(data.error()));
  const std::size_t stride = data->stride != 0 ? data->stride : format.size();
  if (stride < format.size()) {
    return malformed(
        use, Fault::bounds,
        fmt::format("its elements take {} bytes, but buffer view {} has a stride of {}",
                    format.size(), view, stride));
  }
  const std::uint64_t end = offset + (count == 0 ? 0 : (count - 1) * stride + format.size());
  if (end > data->bytes.size()) {
    const std::string what =
        is_color(use) ? "it" : fmt::format("accessor {} ({})", use.accessor, use.semantic);
    return out_of_bounds(use,
                         diagnose(BufferOutOfBounds{what, end, data->bytes.size()}, place_of(use)));
  }
  backed_count_ = std::max(backed_count_, count);
  return Located{data->whole, {data->bytes.data() + offset, count, stride, format}};
}

Result<void> Accessors::overlay(const Use& use, const AccessorRecord& record,
                                std::span<std::byte> values) {
  const SparseRecord& sparse = *record.sparse;
  if (sparse.count == 0) return {};
  const StreamFormat index_format{
      from_gltf(component_types, sparse.indices.component_type).value_or(ComponentType::f32)};
  if (!accepts(Shape::Storage::index, index_format)) {
    return malformed(use, Fault::type, "its sparse indices are not unsigned integers");
  }
  const Columns columns(record);
  MESHKILN_TRY(const Located indices,
               locate(use, sparse.indices.view, sparse.indices.offset, index_format, sparse.count));
  MESHKILN_TRY(const Located changes, locate(use, sparse.values.view, sparse.values.offset,
                                             columns.stored(), sparse.count));
  count_derived(sparse.count * record.format.size());
  const Array<std::uint32_t> positions = indices.stream().to_array<std::uint32_t>();
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (positions[i] >= record.count) {
      return malformed(
          use, Fault::bounds,
          fmt::format("a sparse index is {}, but it has {} values", positions[i], record.count));
    }
    columns.copy(changes.elements.first + i * changes.elements.stride,
                 &values[positions[i] * record.format.size()]);
  }
  return {};
}

Result<Stream> Accessors::assemble(const Use& use, const AccessorRecord& record) {
  const Columns columns(record);
  const std::size_t size = record.format.size();
  Elements base;
  if (record.view != absent) {
    MESHKILN_TRY(const Located found,
                 locate(use, record.view, record.offset, columns.stored(), record.count));
    base = found.elements;
  }
  constexpr std::uint64_t harmless_count = 1 << 22;
  if (record.count > std::max(backed_count_, harmless_count)) {
    return malformed(use, Fault::count,
                     fmt::format("it claims {} values, but has no buffer view", record.count));
  }
  count_decoded(record.count * size);
  Buffer<std::byte> values(record.count * size);
  if (record.view == absent) std::ranges::fill(values, std::byte{});
  for (std::size_t i = 0; i < base.count; ++i) {
    columns.copy(base.first + i * base.stride, &values[i * size]);
  }
  if (record.sparse != nullptr) MESHKILN_CHECK(overlay(use, record, values.span()));
  return Stream{std::move(values).share(), record.format, record.count, size};
}

Result<Stream> Accessors::stream_of(const Use& use, const AccessorRecord& record) {
  if (is_used_in_place(record)) {
    MESHKILN_TRY(const Located found,
                 locate(use, record.view, record.offset, record.format, record.count));
    return found.stream();
  }
  if (const auto known = assembled_.find(use.accessor); known != assembled_.end()) {
    return known->second;
  }
  MESHKILN_TRY(Stream stream, assemble(use, record));
  return assembled_[use.accessor] = std::move(stream);
}

Result<Values> Accessors::read(const Use& use) {
  const AccessorRecord* const found = record(use.accessor);
  if (found == nullptr) {
    return malformed(use, Fault::reference,
                     fmt::format("the file has only {} accessors", document_.accessors.size()));
  }
  if (!fits(*found, use)) return misfit(*found, use);
  MESHKILN_TRY(Stream stream, stream_of(use, *found));
  const std::uint32_t largest = largest_of(use.accessor, elements_of(stream));
  return Values{std::move(stream), largest};
}

std::uint32_t Accessors::largest_of(std::uint32_t accessor, const Elements& elements) {
  std::optional<std::uint32_t>& largest = largest_[accessor];
  if (!largest) {
    count_derived(elements.extent() / scanned_per_derived_byte);
    largest = largest_bits(elements);
  }
  return *largest;
}

Result<Values> Accessors::adopt(const Use& use, Stream stream) {
  const AccessorRecord decoded{.count = stream.count, .format = stream.format};
  if (!fits(decoded, use)) return misfit(decoded, use);
  backed_count_ = std::max<std::uint64_t>(backed_count_, stream.count);
  const std::uint32_t largest = largest_bits(elements_of(stream));
  return Values{std::move(stream), largest};
}

Result<Stream> Accessors::read_finite(const Use& use) {
  MESHKILN_TRY(Values values, read(use));
  if (!values.finite()) return malformed(use, Fault::non_finite, "a value is not finite");
  return std::move(values.stream);
}

Array<float> Accessors::floats_in_place(const Use& use) {
  const AccessorRecord* const found = record(use.accessor);
  if (found == nullptr || found->format.type != ComponentType::f32 || !is_used_in_place(*found) ||
      !fits(*found, use)) {
    return {};
  }
  const auto [whole, elements] = at_hand(*found);
  if (whole == nullptr || elements.stride != elements.format.size() ||
      reinterpret_cast<std::uintptr_t>(elements.first) % sizeof(float) != 0) {
    return {};
  }
  backed_count_ = std::max(backed_count_, found->count);
  if (!are_finite(elements.format, largest_of(use.accessor, elements))) return {};
  return {{reinterpret_cast<const float*>(elements.first), elements.extent() / sizeof(float)},
          whole->owner()};
}

Result<Array<float>> Accessors::read_floats(const Use& use) {
  if (Array<float> floats = floats_in_place(use); !floats.empty()) return floats;
  MESHKILN_TRY(const Stream stream, read_finite(use));
  Array<float>& floats = floats_[use.accessor];
  if (floats.empty()) {
    const StreamFormat format{ComponentType::f32, stream.format.components};
    if (stream.format != format) expect_derived(stream.count * format.size());
    const Bytes dense = stream.packed(format).bytes;
    if (dense.data() != stream.bytes.data()) count_derived(dense.size());
    floats = {{reinterpret_cast<const float*>(dense.data()), stream.count * format.components},
              dense.owner()};
  }
  return floats;
}

Accessors::Scanned Accessors::scanned(std::uint32_t accessor, const Shape& shape) const {
  const AccessorRecord* const found = record(accessor);
  if (found == nullptr || !is_used_in_place(*found) || !has_shape(*found, shape)) return {};
  const std::optional<std::uint32_t>& largest = largest_[accessor];
  if (!largest) return {};
  const Located located = at_hand(*found);
  return {located.whole, located.elements, *largest};
}

}  // namespace meshkiln::gltf::read
