#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/gltf/read/buffers.hpp"
#include "formats/gltf/read/scan.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::gltf::read {

/// Scanning is far cheaper than making data, but overlapping accessors must not make it endless.
inline constexpr std::uint64_t scanned_per_derived_byte = 16;

/// The formats that a use of an accessor accepts.
struct Shape {
  enum class Storage : std::uint8_t {
    any,
    /// Floats, or normalized integers.
    fraction,
    /// Unsigned integers that are not normalized.
    index,
    floats,
  };
  std::uint8_t min_components = 1;
  std::uint8_t max_components = 16;
  Storage storage = Storage::any;
};

inline constexpr Shape index_shape{1, 1, Shape::Storage::index};

/// Whether its stream is a view of the buffer, instead of being put together.
[[nodiscard]] inline bool is_used_in_place(const AccessorRecord& record) {
  // The columns of a matrix each start at a multiple of four bytes.
  const std::size_t rows = record.format.components == 9   ? 3
                           : record.format.components == 4 ? 2
                                                           : 4;
  return record.view != absent && record.sparse == nullptr &&
         (!record.is_matrix || rows * size_of(record.format.type) % 4 == 0);
}

/// What an accessor is read as.
struct Use {
  std::uint32_t accessor = absent;
  /// Such as "POSITION" or "indices".
  std::string_view semantic{};
  Shape shape{};
  /// The count that it must have, if one is known.
  std::optional<std::size_t> count{};
};

using Fault = MalformedColorAccessor::Fault;

/// The error for an accessor that cannot serve its use. Colours have a code of their own.
[[nodiscard]] Failure malformed(const Use& use, Fault fault, std::string reason);

/// An accessor's values, and what one pass over them found.
struct Values {
  Stream stream{};
  /// See `largest_bits`.
  std::uint32_t largest = 0;

  [[nodiscard]] bool finite() const { return are_finite(stream.format, largest); }
};

/// Turns accessors into streams, which share the file's bytes where the layout allows.
/// Each accessor's values are scanned once, however often it is used.
class Accessors {
 public:
  Accessors(const Document& document, Buffers& buffers);

  /// Scans the accessors of all primitives ahead of their use, in parallel if they are large.
  /// Faults are left for `read` to report.
  void scan_primitives(const Executor& executor);

  struct Scanned {
    /// The buffer that holds the elements.
    const Bytes* whole = nullptr;
    Elements elements{};
    std::uint32_t largest = 0;
  };

  /// Without `whole` unless the accessor has this shape, is used in place and has been scanned.
  /// Threads may call it at once.
  [[nodiscard]] Scanned scanned(std::uint32_t accessor, const Shape& shape) const;

  [[nodiscard]] Result<Values> read(const Use& use);
  /// The same, where a value that is not finite is an error.
  [[nodiscard]] Result<Stream> read_finite(const Use& use);
  /// The same, as the components of all elements in a row.
  [[nodiscard]] Result<Array<float>> read_floats(const Use& use);

  /// Checks a stream that a decoder made in the accessor's place.
  [[nodiscard]] Result<Values> adopt(const Use& use, Stream stream);

  /// Null if there is none.
  [[nodiscard]] const AccessorRecord* record(std::uint32_t accessor) const {
    return accessor < document_.accessors.size() ? &document_.accessors[accessor] : nullptr;
  }

 private:
  /// Elements within a buffer view.
  struct Located {
    const Bytes* whole = nullptr;
    Elements elements{};
    [[nodiscard]] Stream stream() const { return gltf::read::stream_of(elements, whole->owner()); }
  };

  /// As `locate`, for an accessor that is used in place, and without `whole` if that would fail or
  /// has yet to read the view.
  [[nodiscard]] Located at_hand(const AccessorRecord& record) const {
    const ViewData view = buffers_.view_at_hand(record.view);
    const std::size_t size = record.format.size();
    Elements elements{nullptr, record.count, view.stride != 0 ? view.stride : size, record.format};
    if (view.whole == nullptr || size == 0 || elements.stride < size || record.count > INT32_MAX ||
        record.offset > view.bytes.size() ||
        elements.extent() > view.bytes.size() - record.offset) {
      return {};
    }
    elements.first = view.bytes.data() + record.offset;
    return {view.whole, elements};
  }

  /// Empty unless they are sound, and stored as a clip keeps them. Rigs have thousands of such.
  [[nodiscard]] Array<float> floats_in_place(const Use& use);
  [[nodiscard]] std::uint32_t largest_of(std::uint32_t accessor, const Elements& elements);
  [[nodiscard]] Result<Located> locate(const Use& use, std::uint32_t view, std::uint64_t offset,
                                       StreamFormat format, std::uint64_t count);
  [[nodiscard]] Result<Stream> stream_of(const Use& use, const AccessorRecord& record);
  [[nodiscard]] Result<Stream> assemble(const Use& use, const AccessorRecord& record);
  [[nodiscard]] Result<void> overlay(const Use& use, const AccessorRecord& record,
                                     std::span<std::byte> values);

  const Document& document_;
  Buffers& buffers_;
  std::vector<std::optional<std::uint32_t>> largest_;
  /// The accessors that could not be used in place.
  std::map<std::uint32_t, Stream> assembled_;
  std::map<std::uint32_t, Array<float>> floats_;
  /// The largest count that real data has stood behind so far.
  std::uint64_t backed_count_ = 0;
};

}  // namespace meshkiln::gltf::read
