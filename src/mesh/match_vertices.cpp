#include "mesh/match_vertices.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "core/prefetch.hpp"

namespace meshkiln {
namespace {

constexpr std::uint32_t no_match = UINT32_MAX;

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  return (std::rotl(hash, 29) ^ word) * 0x9E3779B97F4A7C15;
}

/// Vertices are hashed this many at a time, so that their buckets load from memory side by side.
constexpr std::uint32_t batch_size = 64;

/// Lists of vertices by hash, newest first.
class Buckets {
 public:
  explicit Buckets(std::size_t count)
      : heads_(std::bit_ceil(count + 2), no_match),
        entries_(count),
        shift_(64 - std::countr_zero(heads_.size())) {}

  void prefetch_bucket(std::uint64_t hash) const { prefetch(&heads_[hash >> shift_]); }

  /// Call it some time after `prefetch_bucket`.
  void prefetch_entry(std::uint64_t hash) const {
    const std::uint32_t head = heads_[hash >> shift_];
    prefetch(entries_.data() + (head != no_match ? head : 0));
  }

  /// The lowest vertex that was added with this hash and that `matches`, or `no_match`.
  template <class Matches>
  [[nodiscard]] std::uint32_t lowest(std::uint64_t hash, const Matches& matches) const {
    std::uint32_t found = no_match;
    for (std::uint32_t i = heads_[hash >> shift_]; i != no_match; i = entries_[i].next) {
      if (entries_[i].tag == tag_of(hash) && matches(entries_[i].vertex))
        found = entries_[i].vertex;
    }
    return found;
  }

  /// Vertices are added in rising order.
  void add(std::uint64_t hash, std::uint32_t vertex) {
    entries_[size_] = {vertex, tag_of(hash), std::exchange(heads_[hash >> shift_], size_)};
    ++size_;
  }

 private:
  struct Entry {
    std::uint32_t vertex, tag, next;
  };

  static std::uint32_t tag_of(std::uint64_t hash) { return static_cast<std::uint32_t>(hash >> 16); }

  Buffer<std::uint32_t> heads_;
  Buffer<Entry> entries_;
  std::uint32_t size_ = 0;
  int shift_;
};

/// For each vertex, the earlier one that `find(buckets, vertex, hash)` gives, or itself.
/// `hash_batch(first, hashes)` mixes the vertices from `first` on into `hashes`.
template <class HashBatch, class Find>
Buffer<std::uint32_t> find_firsts(std::size_t count, const HashBatch& hash_batch,
                                  const Find& find) {
  Buckets buckets(count);
  Buffer<std::uint32_t> firsts(count);
  for (std::size_t first = 0; first < count; first += batch_size) {
    std::array<std::uint64_t, batch_size> storage{};
    const std::span hashes(storage.data(), std::min<std::size_t>(batch_size, count - first));
    hash_batch(first, hashes);
    for (const std::uint64_t hash : hashes) buckets.prefetch_bucket(hash);
    for (const std::uint64_t hash : hashes) buckets.prefetch_entry(hash);

    auto vertex = static_cast<std::uint32_t>(first);
    for (const std::uint64_t hash : hashes) {
      firsts[vertex] = std::min(vertex, find(buckets, vertex, hash));
      if (firsts[vertex] == vertex) buckets.add(hash, vertex);
      ++vertex;
    }
  }
  return firsts;
}

std::uint32_t float_bits(const std::byte* at) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, at, sizeof(bits));
  return bits == 0x80000000 ? 0 : bits;
}

void mix_stream(const Stream& stream, std::size_t first, std::span<std::uint64_t> hashes) {
  const std::size_t size = stream.format.size();
  const bool is_float = stream.format.type == ComponentType::f32;
  for (std::size_t vertex = 0; vertex < hashes.size(); ++vertex) {
    const std::byte* element = stream.bytes.data() + (first + vertex) * stream.stride;
    std::uint64_t hash = hashes[vertex];
    if (is_float) {
      for (std::size_t i = 0; i < size; i += 4) hash = mix(hash, float_bits(element + i));
    } else {
      for (std::size_t i = 0; i < size; ++i)
        hash = mix(hash, std::to_integer<unsigned>(element[i]));
    }
    hashes[vertex] = hash;
  }
}

bool are_equal_in(const Stream& stream, std::size_t a, std::size_t b) {
  const std::byte* first = stream.bytes.data() + a * stream.stride;
  const std::byte* second = stream.bytes.data() + b * stream.stride;
  const std::size_t size = stream.format.size();
  if (stream.format.type != ComponentType::f32) return std::memcmp(first, second, size) == 0;
  for (std::size_t i = 0; i < size; i += 4) {
    if (float_bits(first + i) != float_bits(second + i)) return false;
  }
  return true;
}

/// Cubes much wider than the tolerance, so that most points have no other cube within reach.
/// Wider ones would hold too many points where a mesh is as fine as the tolerance.
class Grid {
 public:
  explicit Grid(double tolerance) : tolerance_(tolerance), cells_per_unit_(1 / (16 * tolerance)) {}

  [[nodiscard]] std::uint64_t hash_of(Vec3 p, std::uint32_t salt) const {
    return mix(mix(mix(salt, cell(p.x)), cell(p.y)), cell(p.z));
  }

  /// Calls `visit` with the hash of each cube within the tolerance of `p`.
  template <class Visit>
  void for_each_near(Vec3 p, std::uint32_t salt, const Visit& visit) const {
    const auto each_cell = [&](double coordinate, std::uint64_t hash, const auto& next) {
      const std::uint64_t low = cell(coordinate - tolerance_);
      const std::uint64_t high = cell(coordinate + tolerance_);
      next(mix(hash, low));
      if (high != low) next(mix(hash, high));
    };
    each_cell(p.x, salt, [&](std::uint64_t x) {
      each_cell(p.y, x, [&](std::uint64_t xy) { each_cell(p.z, xy, visit); });
    });
  }

 private:
  /// Adding 1.5 * 2^52 rounds to a whole number, and cannot overflow as a cast could. Zero, where
  /// many points lie, is the middle of its cell.
  [[nodiscard]] std::uint64_t cell(double coordinate) const {
    return std::bit_cast<std::uint64_t>(coordinate * cells_per_unit_ + 0x1.8p52);
  }

  double tolerance_;
  double cells_per_unit_;
};

double squared_distance(Vec3 a, Vec3 b) {
  const double x = double{a.x} - b.x;
  const double y = double{a.y} - b.y;
  const double z = double{a.z} - b.z;
  return x * x + y * y + z * z;
}

}  // namespace

std::vector<Stream> all_streams(const Primitive& primitive) {
  std::vector<Stream> streams;
  for (const Attribute& attribute : primitive.attributes) streams.push_back(attribute.stream);
  for (const MorphTarget& target : primitive.targets) {
    for (const Attribute& attribute : target.attributes) streams.push_back(attribute.stream);
  }
  return streams;
}

bool are_equal(std::span<const Stream> streams, std::size_t a, std::size_t b) {
  return std::ranges::all_of(streams,
                             [&](const Stream& stream) { return are_equal_in(stream, a, b); });
}

Buffer<std::uint32_t> first_equal(std::span<const Stream> streams, std::size_t count) {
  const auto hash_batch = [&](std::size_t first, std::span<std::uint64_t> hashes) {
    for (const Stream& stream : streams) mix_stream(stream, first, hashes);
  };
  const auto find = [&](const Buckets& buckets, std::uint32_t vertex, std::uint64_t hash) {
    return buckets.lowest(hash,
                          [&](std::uint32_t other) { return are_equal(streams, vertex, other); });
  };
  return find_firsts(count, hash_batch, find);
}

// Most of a triangle soup's corners are found at the first place that is tried, so this has an open
// table and no lists.
Buffer<std::uint32_t> first_equal_positions(std::span<const Vec3> positions) {
  using Bits = std::array<std::uint32_t, 3>;
  const auto bits_at = [first = std::as_bytes(positions).data()](std::size_t i) {
    const std::byte* at = first + i * sizeof(Vec3);
    return Bits{float_bits(at), float_bits(at + 4), float_bits(at + 8)};
  };
  Buffer<std::uint32_t> table(std::bit_ceil(positions.size() * 4 / 3 + 2));
  std::memset(table.data(), 0xFF, table.span().size_bytes());
  const int shift = 64 - std::countr_zero(table.size());
  Buffer<std::uint32_t> firsts(positions.size());
  for (std::size_t first = 0; first < positions.size(); first += batch_size) {
    const std::size_t count = std::min<std::size_t>(batch_size, positions.size() - first);
    std::array<std::size_t, batch_size> places;
    for (std::size_t i = 0; i < count; ++i) {
      const auto [x, y, z] = bits_at(first + i);
      places[i] = static_cast<std::size_t>(mix(mix(mix(0, x), y), z) >> shift);
      prefetch(&table[places[i]]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const Bits own = bits_at(first + i);
      std::size_t place = places[i];
      for (; table[place] != no_match; place = (place + 1) & (table.size() - 1)) {
        const Bits other = bits_at(table[place]);
        if (((own[0] ^ other[0]) | (own[1] ^ other[1]) | (own[2] ^ other[2])) == 0) break;
      }
      table[place] = firsts[first + i] =
          std::min(table[place], static_cast<std::uint32_t>(first + i));
    }
  }
  return firsts;
}

Buffer<std::uint32_t> first_nearby(std::span<const Vec3> points, double tolerance,
                                   std::span<const std::uint32_t> classes) {
  const Grid grid(tolerance);
  const auto class_of = [&](std::size_t point) { return classes.empty() ? 0 : classes[point]; };
  const auto hash_batch = [&](std::size_t first, std::span<std::uint64_t> hashes) {
    for (std::size_t i = 0; i < hashes.size(); ++i) {
      hashes[i] = grid.hash_of(points[first + i], class_of(first + i));
    }
  };
  const auto find = [&](const Buckets& buckets, std::uint32_t point, std::uint64_t /*hash*/) {
    const auto is_near = [&](std::uint32_t other) {
      return squared_distance(points[point], points[other]) <= tolerance * tolerance &&
             class_of(other) == class_of(point);
    };
    std::uint32_t lowest = no_match;
    grid.for_each_near(points[point], class_of(point), [&](std::uint64_t hash) {
      lowest = std::min(lowest, buckets.lowest(hash, is_near));
    });
    return lowest;
  };
  return find_firsts(points.size(), hash_batch, find);
}

}  // namespace meshkiln
