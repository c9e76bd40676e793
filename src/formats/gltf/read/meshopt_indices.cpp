// The modes TRIANGLES and INDICES.

#include <algorithm>
#include <array>
#include <cstring>

#include "core/budget.hpp"
#include "core/hints.hpp"
#include "formats/gltf/read/meshopt.hpp"

namespace meshkiln::gltf::read::meshopt {
namespace {

constexpr std::size_t bytes_between_polls = std::size_t{1} << 20;

/// Reads at most five bytes.
MESHKILN_ALWAYS_INLINE inline std::uint32_t read_varint(const std::uint8_t*& data) {
  std::uint32_t value = 0;
  for (unsigned shift = 0; shift < 32; shift += 7) {
    const std::uint32_t byte = *data++;
    value |= (byte & 127) << shift;
    if (byte < 128) break;
  }
  return value;
}

template <class T>
void store_index(std::uint32_t index, std::uint8_t* out) {
  const auto narrow = static_cast<T>(index);
  std::memcpy(out, &narrow, sizeof(T));
}

/// The last 16 values. One that was never pushed reads as zero. The values lie outside, so that
/// the compiler can keep the rest of a decoder in registers.
template <class T>
struct Recent {
  std::array<T, 16>& values;
  unsigned pushed = 0;

  [[nodiscard]] T operator[](unsigned age) const { return values[(pushed - 1 - age) % 16]; }
  void push(T value) { values[pushed++ % 16] = value; }
};

using RecentEdge = std::array<std::uint32_t, 2>;
using Corners = std::array<std::uint32_t, 3>;

struct TriangleDecoder {
  /// A triangle reads at most 16 bytes of it.
  const std::uint8_t* data;
  const std::uint8_t* table;
  /// Codes from here to 14 step from `last`.
  unsigned first_step;
  Recent<RecentEdge> edges;
  Recent<std::uint32_t> vertices;
  std::uint32_t next = 0;
  std::uint32_t last = 0;

  MESHKILN_ALWAYS_INLINE std::uint32_t explicit_index() {
    return last += unzigzag(read_varint(data));
  }

  MESHKILN_ALWAYS_INLINE Corners on_recent_edge(unsigned edge, unsigned third) {
    const auto [a, b] = edges[edge];
    std::uint32_t c = 0;
    if (third == 0) {
      vertices.push(c = next++);
    } else if (third < first_step) {
      c = vertices[third];
    } else {
      vertices.push(c = third == 15 ? explicit_index() : last += 2 * third - 27);
    }
    edges.push({c, b});
    edges.push({a, c});
    return {a, b, c};
  }

  MESHKILN_ALWAYS_INLINE std::uint32_t corner(unsigned code) {
    if (code == 0) return next++;
    return code == 15 ? explicit_index() : vertices[code - 1];
  }

  MESHKILN_ALWAYS_INLINE Corners on_its_own(unsigned code) {
    const unsigned others = code < 14 ? table[code] : *data++;
    if (code >= 14 && others == 0) next = 0;
    const std::uint32_t a = code == 15 ? explicit_index() : next++;
    const std::uint32_t b = corner(others / 16);
    const std::uint32_t c = corner(others % 16);
    edges.push({b, a});
    edges.push({c, b});
    edges.push({a, c});
    vertices.push(a);
    if (others / 16 == 0 || others / 16 == 15) vertices.push(b);
    if (others % 16 == 0 || others % 16 == 15) vertices.push(c);
    return {a, b, c};
  }
};

/// The header 0xE0 is not in the specification, but is what old encoders write by default. It has
/// no steps.
template <class T>
bool triangles_as(In data, Out out) {
  constexpr std::size_t table_size = 16;
  const std::size_t count = out.size() / (3 * sizeof(T));
  if (data.size() < 1 + count + table_size || (data[0] != 0xE1 && data[0] != 0xE0)) return false;
  std::array<RecentEdge, 16> edges{};
  std::array<std::uint32_t, 16> vertices{};
  TriangleDecoder in{.data = &data[1 + count],
                     .table = data.last(table_size).data(),
                     .first_step = data[0] == 0xE1 ? 13U : 15U,
                     .edges = {edges},
                     .vertices = {vertices}};
  std::uint8_t* to = out.data();
  for (In codes = data.subspan(1, count); !codes.empty();) {
    checkpoint();
    const In piece = codes.first(std::min(codes.size(), bytes_between_polls / 16));
    for (const unsigned code : piece) {
      if (in.data > in.table) return false;
      const auto [a, b, c] =
          code < 0xF0 ? in.on_recent_edge(code / 16, code % 16) : in.on_its_own(code % 16);
      store_index<T>(a, to);
      store_index<T>(b, to + sizeof(T));
      store_index<T>(c, to + 2 * sizeof(T));
      to += 3 * sizeof(T);
    }
    codes = codes.subspan(piece.size());
  }
  return in.data == in.table;
}

/// The header 0xD0, of old encoders, means the same as 0xD1.
template <class T>
bool indices_as(In data, Out out) {
  constexpr std::size_t padding = 4;
  if (data.size() <= padding || (data[0] != 0xD1 && data[0] != 0xD0)) return false;
  const std::uint8_t* at = &data[1];
  const std::uint8_t* const end = data.last(padding).data();
  std::array<std::uint32_t, 2> last{};
  for (std::size_t done = 0; done < out.size();) {
    checkpoint();
    for (const std::size_t stop = std::min(out.size(), done + bytes_between_polls); done < stop;
         done += sizeof(T)) {
      if (at >= end) return false;
      const std::uint32_t code = read_varint(at);
      store_index<T>(last[code & 1] += unzigzag(code >> 1), &out[done]);
    }
  }
  return at == end;
}

}  // namespace

bool decode_triangles(In data, std::size_t stride, Out out) {
  return stride == 2 ? triangles_as<std::uint16_t>(data, out)
                     : triangles_as<std::uint32_t>(data, out);
}

bool decode_indices(In data, std::size_t stride, Out out) {
  return stride == 2 ? indices_as<std::uint16_t>(data, out) : indices_as<std::uint32_t>(data, out);
}

}  // namespace meshkiln::gltf::read::meshopt
