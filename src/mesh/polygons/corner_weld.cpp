// Most corners equal the first corner at their position, whose vertex is called their head. Only
// the rest, which lie on seams, are searched. Hashing every corner instead is three times slower.

#include "mesh/polygons/corner_weld.hpp"

#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <numeric>
#include <vector>

#include "core/hints.hpp"
#include "core/prefetch.hpp"
#include "core/spread.hpp"
#include "mesh/polygons/seam_vertices.hpp"
#include "mesh/position_ids.hpp"

namespace meshkiln {
namespace {

using Indices = std::span<const std::uint32_t>;

constexpr std::size_t weld_grain = std::size_t{1} << 16;

/// Fills `table` with each position's first corner, or `no_value`.
void find_first_corners(Indices ids, std::span<std::uint32_t> table, const Executor& executor) {
  spread_ranges(executor, table.size(), 4 * weld_grain, [&](std::size_t begin, std::size_t end) {
    std::fill(table.data() + begin, table.data() + end, no_value);
  });
  // libc++ has `atomic_ref` only from release 19 on.
#ifdef __cpp_lib_atomic_ref
  // Sharing the table takes comparisons and locked writes, at three to four times the work.
  constexpr unsigned threads_worth_sharing = 4;
  if (ids.size() > weld_grain && executor.concurrency() >= threads_worth_sharing) {
    return spread_ranges(executor, ids.size(), weld_grain, [=](std::size_t begin, std::size_t end) {
      for (auto corner = static_cast<std::uint32_t>(begin); corner < end; ++corner) {
        if (corner + 32 < end) prefetch(&table[ids[corner + 32]]);
        const std::atomic_ref<std::uint32_t> entry(table[ids[corner]]);
        std::uint32_t first = entry.load(std::memory_order_relaxed);
        while (corner < first && !entry.compare_exchange_weak(first, corner)) continue;
      }
    });
  }
#endif
  spread_ranges(serial_executor(), ids.size(), weld_grain, [=](std::size_t begin, std::size_t end) {
    for (std::size_t corner = ids.size() - begin; corner-- > ids.size() - end;)
      table[ids[corner]] = static_cast<std::uint32_t>(corner);
  });
}

/// Moves first corners from `table` to `first_corners`, and leaves their places there, counted on
/// from `head`. Returns the next place.
std::uint32_t number_range(std::span<std::uint32_t> table, std::uint32_t head,
                           std::uint32_t* first_corners) {
  for (std::uint32_t& entry : table) {
    if (entry == no_value) continue;
    first_corners[head] = entry;
    entry = head++;
  }
  return head;
}

/// The same for the whole table. Returns the number of heads.
std::uint32_t number_heads(std::span<std::uint32_t> table, std::uint32_t* first_corners,
                           const Executor& executor) {
  if (table.size() <= weld_grain) return number_range(table, 0, first_corners);
  std::vector<std::uint32_t> before(table.size() / weld_grain + 2);
  spread_ranges(executor, table.size(), weld_grain, [&](std::size_t begin, std::size_t end) {
    const std::size_t unused = std::count(table.data() + begin, table.data() + end, no_value);
    before[begin / weld_grain + 1] = static_cast<std::uint32_t>(end - begin - unused);
  });
  std::partial_sum(before.begin(), before.end(), before.begin());
  spread_ranges(executor, table.size(), weld_grain, [&](std::size_t begin, std::size_t end) {
    number_range(table.subspan(begin, end - begin), before[begin / weld_grain], first_corners);
  });
  return before.back();
}

/// A bit for each corner from `begin` on whose `Words` words in `list` are not those of its first.
template <std::size_t Words>
std::uint64_t differing_words(const void* list, std::size_t begin, Indices firsts) {
  const auto words_of = [list](std::size_t corner) {
    return static_cast<const char*>(list) + corner * Words * 4;
  };
  std::uint64_t bits = 0;
  for (std::size_t i = firsts.size(); i-- > 0;) {
    std::uint32_t differences = 0;
    MESHKILN_UNROLL(4)
    for (std::size_t word = 0; word < Words; ++word) {
      std::uint32_t own = 0;
      std::uint32_t first = 0;
      std::memcpy(&own, words_of(begin + i) + word * 4, 4);
      std::memcpy(&first, words_of(firsts[i]) + word * 4, 4);
      differences |= own ^ first;
    }
    bits += bits + std::uint64_t{differences != 0};
  }
  return bits;
}

/// The same for a channel's indices or, if each corner has a value of its own, for those.
std::uint64_t differing(const CornerValues::Channel& channel, std::size_t begin, Indices firsts) {
  if (channel.indices != nullptr) return differing_words<1>(channel.indices, begin, firsts);
  if (channel.components == 1) return differing_words<1>(channel.values, begin, firsts);
  if (channel.components == 2) return differing_words<2>(channel.values, begin, firsts);
  if (channel.components == 3) return differing_words<3>(channel.values, begin, firsts);
  return differing_words<4>(channel.values, begin, firsts);
}

class Welder {
 public:
  Welder(const PolygonMesh& mesh, const Executor& executor)
      : corners_(mesh.corners.data()),
        values_(mesh),
        positions_(mesh.corners, mesh.positions.size()),
        heads_(positions_.count()),
        welded_{Buffer<std::uint32_t>(mesh.corners.size()),
                Buffer<std::uint32_t>(mesh.corners.size())} {
    find_first_corners(positions_.ids(), heads_.span(), executor);
    head_count_ = number_heads(heads_.span(), welded_.first_corners.data(), executor);
  }

  WeldedCorners weld_at_once() && {
    const ScratchList room(welded_.vertices.size());
    const Indices on_seams = assign_heads(0, room.span());
    SeamVertices seams(values_, head_count_,
                       welded_.first_corners.span().subspan(head_count_, on_seams.size()));
    for (const std::uint32_t corner : on_seams)
      welded_.vertices[corner] = head_count_ + seams.find_or_add(welded_.vertices[corner], corner);
    welded_.first_corners.truncate(head_count_ + seams.count());
    return std::move(welded_);
  }

  /// Seams are searched in bands of heads. A band's vertices follow those of the bands before it.
  WeldedCorners weld_in_bands(const Executor& executor) && {
    while (head_count_ >> band_shift_ >= max_bands) ++band_shift_;
    const std::size_t band_count = (head_count_ >> band_shift_) + 1;
    std::vector<BandLists> ranges((welded_.vertices.size() - 1) / weld_grain + 1);
    spread_ranges(executor, welded_.vertices.size(), weld_grain,
                  [&](std::size_t begin, std::size_t end) {
                    const ScratchList room(end - begin);
                    ranges[begin / weld_grain] = sort_by_band(assign_heads(begin, room.span()));
                  });

    std::vector<Buffer<std::uint32_t>> found(band_count);
    parallel_for(executor, band_count,
                 [&](std::size_t band) { found[band] = search_band(band, ranges); });

    std::vector<std::uint32_t> before{head_count_};
    for (const Buffer<std::uint32_t>& band : found)
      before.push_back(before.back() + static_cast<std::uint32_t>(band.size()));
    parallel_for(executor, band_count, [&](std::size_t band) {
      std::ranges::copy(found[band], welded_.first_corners.data() + before[band]);
      for (const BandLists& range : ranges) {
        for (const std::uint32_t corner : range[band]) welded_.vertices[corner] += before[band];
      }
    });
    welded_.first_corners.truncate(before.back());
    return std::move(welded_);
  }

 private:
  static constexpr std::size_t max_bands = 128;
  /// Corners that are compared together, with a bit each.
  static constexpr std::size_t group_size = 64;

  /// Corners in rising order for each band.
  struct BandLists {
    Buffer<std::uint32_t> corners;
    std::array<std::uint32_t, max_bands + 2> starts{};

    Indices operator[](std::size_t band) const {
      return corners.span().subspan(starts[band], starts[band + 1] - starts[band]);
    }
  };

  /// Gives their heads to `room.size()` corners from `begin` on, and returns those that differ from
  /// theirs, in `room`.
  Indices assign_heads(std::size_t begin, std::span<std::uint32_t> room) {
    std::size_t count = 0;
    const std::size_t end = begin + room.size();
    for (std::size_t group = begin; group < end; group += group_size) {
      // Short loops wait for more of their cache misses at once than one long one.
      std::array<std::uint32_t, group_size> storage;
      const std::span firsts(storage.data(), std::min(group_size, end - group));
      look_up_heads(group, firsts);
      for (std::uint64_t bits = suspects(group, firsts); bits != 0; bits &= bits - 1) {
        const int i = std::countr_zero(bits);
        const auto corner = static_cast<std::uint32_t>(group + i);
        if (!values_.equal(firsts[i], corner)) room[count++] = corner;
      }
    }
    return room.first(count);
  }

  /// Gives the corners from `begin` on their heads, and fills `firsts` with each head's first
  /// corner.
  void look_up_heads(std::size_t begin, std::span<std::uint32_t> firsts) {
    const std::uint32_t* ids = positions_.ids().data() + begin;
    // Where every position is used, its head has its number.
    const std::uint32_t* heads = head_count_ == positions_.count() ? nullptr : heads_.span().data();
    const std::uint32_t* first_corners = welded_.first_corners.data();
    std::uint32_t* vertices = welded_.vertices.data() + begin;
    for (std::size_t i = 0; i < firsts.size(); ++i)
      firsts[i] = first_corners[vertices[i] = heads != nullptr ? heads[ids[i]] : ids[i]];
  }

  /// A bit for each corner from `begin` on whose values may differ from its first's. Seams come at
  /// random, so they are marked without branching.
  [[nodiscard]] std::uint64_t suspects(std::size_t begin, Indices firsts) const {
    const std::span<const CornerValues::Channel> channels = values_.channels();
    if (channels.empty()) return 0;
    const std::uint32_t* one = channels.front().indices;
    const std::uint32_t* other = channels.back().indices;
    std::uint64_t bits = 0;
    if (channels.size() > 2 || one == nullptr || other == nullptr) {
      for (const CornerValues::Channel& channel : channels)
        bits |= differing(channel, begin, firsts);
      return bits;
    }
    // Past a small mesh's end, this often reaches the lists of the next.
    for (std::size_t i = begin; i < begin + firsts.size(); i += 16) {
      for (const std::uint32_t* list : {corners_, one, other}) prefetch(list + i, 1024);
    }
    for (std::size_t i = firsts.size(); i-- > 0;) {
      const std::uint32_t differences =
          (one[begin + i] ^ one[firsts[i]]) | (other[begin + i] ^ other[firsts[i]]);
      bits += bits + std::uint64_t{differences != 0};
    }
    return bits;
  }

  [[nodiscard]] BandLists sort_by_band(Indices corners) const {
    const auto band_of = [&](std::uint32_t c) { return welded_.vertices[c] >> band_shift_; };
    BandLists lists{Buffer<std::uint32_t>(corners.size())};
    // Counting two places up leaves each list's start in place once its corners are written.
    for (const std::uint32_t corner : corners) ++lists.starts[band_of(corner) + 2];
    std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
    for (const std::uint32_t corner : corners)
      lists.corners[lists.starts[band_of(corner) + 1]++] = corner;
    return lists;
  }

  /// Gives the band's seam corners vertices that count from 0, and returns their first corners.
  Buffer<std::uint32_t> search_band(std::size_t band, std::span<const BandLists> ranges) {
    std::size_t corners = 0;
    for (const BandLists& range : ranges) corners += range[band].size();
    if (corners == 0) return {};
    Buffer<std::uint32_t> first_corners(corners);
    const std::uint32_t width = std::uint32_t{1} << band_shift_;
    SeamVertices seams(values_, width, first_corners.span());
    for (const BandLists& range : ranges) {
      for (const std::uint32_t corner : range[band])
        welded_.vertices[corner] = seams.find_or_add(welded_.vertices[corner] % width, corner);
    }
    first_corners.truncate(seams.count());
    return first_corners;
  }

  const std::uint32_t* corners_;
  CornerValues values_;
  PositionIds positions_;
  /// By position ID.
  ScratchList heads_;
  WeldedCorners welded_;
  std::uint32_t head_count_ = 0;
  unsigned band_shift_ = 13;
};

}  // namespace

WeldedCorners weld_corners(const PolygonMesh& mesh, const Executor& executor) {
  if (mesh.corners.size() <= weld_grain) return Welder(mesh, executor).weld_at_once();
  return Welder(mesh, executor).weld_in_bands(executor);
}

}  // namespace meshkiln
