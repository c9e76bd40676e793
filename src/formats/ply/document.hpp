#pragma once

// A PLY file as tables of numbers: an element is a table, and a property one of its columns.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/buffer.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln::ply {

enum class Type : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f32, f64 };

[[nodiscard]] constexpr std::size_t size_of(Type type) {
  constexpr std::array<std::size_t, 10> sizes{1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return sizes[static_cast<std::size_t>(type)];
}

/// Calls `visit` with a zero of the C++ type.
template <class Visit>
auto with_type(Type type, const Visit& visit) {
  switch (type) {
    // NOLINTBEGIN(bugprone-branch-clone): the types differ.
    case Type::i8:
      return visit(std::int8_t{});
    case Type::u8:
      return visit(std::uint8_t{});
    case Type::i16:
      return visit(std::int16_t{});
    case Type::u16:
      return visit(std::uint16_t{});
    case Type::i32:
      return visit(std::int32_t{});
    case Type::u32:
      return visit(std::uint32_t{});
    case Type::i64:
      return visit(std::int64_t{});
    case Type::u64:
      return visit(std::uint64_t{});
    case Type::f32:
      return visit(float{});
    default:
      return visit(double{});
      // NOLINTEND(bugprone-branch-clone)
  }
}

template <class T>
[[nodiscard]] T read_as(const std::byte* at, bool big_endian) {
  std::array<std::byte, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), at, sizeof(T));
  if (big_endian) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

[[nodiscard]] inline double read_number(const std::byte* at, Type type, bool big_endian) {
  return with_type(type,
                   [&]<class T>(T) { return static_cast<double>(read_as<T>(at, big_endian)); });
}

/// A property's numbers, as `rows` runs of `width`. Rows of one size stay in the file; text and
/// rows of several sizes are packed into `storage`, one number to a row.
struct Column {
  const std::byte* first = nullptr;
  Type type = Type::f32;
  bool big_endian = false;
  std::size_t rows = 0;
  std::size_t width = 1;
  std::size_t stride = 0;
  std::vector<std::byte> storage{};
  /// For a packed list, the number of each record's first item, and then the total.
  std::vector<std::size_t> starts{};

  /// Appends rows to `storage`.
  void pack(const void* numbers, std::size_t count) {
    const auto* bytes = static_cast<const std::byte*>(numbers);
    storage.insert(storage.end(), bytes, bytes + count * stride);
    first = storage.data();
    rows += count;
  }

  [[nodiscard]] std::size_t size() const { return rows * width; }
  [[nodiscard]] std::size_t start_of(std::size_t record) const {
    return starts.empty() ? record * width : starts[record];
  }
  [[nodiscard]] double operator[](std::size_t i) const {
    return read_number(first + i / width * stride + i % width * size_of(type), type, big_endian);
  }
};

struct Property {
  std::string name{};
  Type type = Type::f32;
  /// Set if it is a list.
  std::optional<Type> length_type{};
  Column column{};
  /// Whether the scene has taken it.
  bool used = false;
};

struct Element {
  std::string name{};
  std::size_t count = 0;
  std::vector<Property> properties{};
  /// The header's line for it.
  std::uint64_t line = 0;
  /// Where its records start in the file: each one's offset, or the first one's and their size.
  std::vector<std::size_t> offsets{};
  std::size_t record_size = 0;
  /// What was subtracted from its positions.
  Vec3d origin{};
};

enum class Encoding : std::uint8_t { ascii, little_endian, big_endian };

struct Document {
  /// The file, in UTF-8 if it is text.
  Bytes bytes{};
  Encoding encoding = Encoding::ascii;
  std::string version{};
  std::vector<Element> elements{};
  std::vector<std::string> texture_files{};
  std::vector<std::string> comments{};
  std::size_t body_offset = 0;

  [[nodiscard]] Location locate(const Element& element, std::size_t record) const;
};

[[nodiscard]] bool looks_like_ply(std::span<const std::byte> bytes);

[[nodiscard]] Result<Document> parse_header(ReadContext& context);

/// Fills in every property's column.
[[nodiscard]] Result<void> parse_body(Document& document, ReadContext& context);

}  // namespace meshkiln::ply
