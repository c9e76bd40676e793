// Chooses a block's mode and writes its bits, as ARB_texture_compression_bptc lays them out. The
// spread of the texels foretells which partitions and rotations are worth fitting.

#include "codecs/bc7_encoder.hpp"

#include <algorithm>
#include <climits>
#include <cstring>
#include <span>
#include <utility>

#include "codecs/bc7_lines.hpp"
#include "codecs/bptc_tables.hpp"

namespace meshkiln {
namespace bc7 {
namespace {

struct SearchPlan {
  /// A block with no more squared error than this is done.
  int good_enough;
  int rounds;
  /// A mode is fitted only if its forecast, times this, is below the least error so far.
  float doubt;
  /// How many to fit, for each mode with two subsets, with three, and with rotations.
  std::size_t pairs, triples, rotations;
};

/// By `BlockEffort`.
constexpr std::array<SearchPlan, 3> search_plans{
    {{48, 1, 1.5f, 1, 0, 0}, {0, 1, 1.25f, 2, 0, 1}, {0, 4, 1, 10, 4, 4}}};

/// For one, two and three subsets, the texels of each subset in each partition.
constexpr auto subset_texels = [] {
  std::array<std::array<std::array<TexelSet, 64>, 3>, 3> sets{};
  for (unsigned subsets = 1; subsets <= 3; ++subsets) {
    for (unsigned number = 0; number < 64; ++number) {
      for (unsigned texel = 0; texel < 16; ++texel) {
        TexelSet& set = sets[subsets - 1][BptcPartition{subsets, number}.subset_of(texel)][number];
        set = static_cast<TexelSet>(set | 1U << texel);
      }
    }
  }
  return sets;
}();

struct Choice {
  unsigned mode = 6;
  unsigned partition = 0;
  unsigned rotation = 0;
  /// Whether the lone channel of mode 4 has the shorter indices.
  unsigned selection = 0;

  /// The channel that is stored in the place of `stored`.
  [[nodiscard]] std::size_t channel_at(std::size_t stored) const {
    if (rotation == 0) return stored;
    if (stored == 3) return rotation - 1;
    return stored == rotation - 1 ? 3 : stored;
  }
};

/// A line for each subset. With two sets of indices: that of three channels, then the lone one's.
using Lines = std::array<Line, 3>;

LineFormat format_of(const Choice& choice, std::size_t line) {
  const Bc7Mode& mode = bc7_modes[choice.mode];
  LineFormat format{.bits = {mode.color, mode.color, mode.color, mode.alpha},
                    .index_bits = mode.index};
  if (mode.own_p != 0) format.p = PBit::own;
  if (mode.shared_p != 0) format.p = PBit::shared;
  if (mode.index2 == 0) return format;
  format.bits.fill(line == 0 ? mode.color : 0);
  format.bits[choice.channel_at(3)] = line == 0 ? 0 : mode.alpha;
  if (line != choice.selection) format.index_bits = mode.index2;
  return format;
}

std::size_t line_count(const Bc7Mode& mode) { return mode.index2 != 0 ? 2 : mode.subsets; }

TexelSet texels_of(const Choice& choice, std::size_t line) {
  const unsigned subsets = bc7_modes[choice.mode].subsets;
  return subsets == 1 ? all_texels : subset_texels[subsets - 1][line][choice.partition];
}

class BlockWriter {
 public:
  BlockWriter(const Choice& choice, const Lines& lines)
      : choice_(choice),
        mode_(bc7_modes[choice.mode]),
        partition_{mode_.subsets, choice.partition},
        lines_(lines) {}

  void write(std::uint8_t* out) {
    for (std::size_t line = 0; line < line_count(mode_); ++line) lower_anchor(line);
    put(1U << choice_.mode, choice_.mode + 1);
    put(choice_.partition, mode_.partition);
    put(choice_.rotation, mode_.rotation);
    put(choice_.selection, mode_.selection);
    put_ends();
    put_indices(choice_.selection, mode_.index);
    if (mode_.index2 != 0) put_indices(1 - choice_.selection, mode_.index2);
    for (std::size_t i = 0; i < 16; ++i) {
      out[i] = static_cast<std::uint8_t>(words_[i / 8] >> i % 8 * 8);
    }
  }

 private:
  void put(std::uint64_t field, unsigned bits) {
    if (bits == 0) return;
    words_[used_ / 64] |= field << used_ % 64;
    if (used_ < 64 && used_ + bits > 64) words_[1] = field >> (64 - used_);
    used_ += bits;
  }

  /// The top bit of one index is not stored, so the line is turned round if it is set.
  void lower_anchor(std::size_t number) {
    Line& line = lines_[number];
    const int last = (1 << format_of(choice_, number).index_bits) - 1;
    if (line.indices[partition_.anchor_of(number % mode_.subsets)] <= last / 2) return;
    std::swap_ranges(line.ends.begin(), line.ends.begin() + 4, line.ends.begin() + 4);
    for (std::int16_t& index : line.indices) index = static_cast<std::int16_t>(last - index);
  }

  void put_ends() {
    const unsigned p_bits = mode_.own_p + mode_.shared_p;
    const std::size_t count = std::size_t{2} * mode_.subsets;
    const auto code = [&](std::size_t end, std::size_t c) {
      const Line& line = lines_[c == 3 && mode_.index2 != 0 ? 1 : end / 2];
      return static_cast<unsigned>(line.ends[end % 2 * 4 + choice_.channel_at(c)]);
    };
    for (std::size_t c = 0; c < 4; ++c) {
      for (std::size_t end = 0; end < count; ++end) {
        put(code(end, c) >> p_bits, c < 3 ? mode_.color : mode_.alpha);
      }
    }
    for (std::size_t end = 0; end < count; end += 1 + mode_.shared_p) put(code(end, 0) % 2, p_bits);
  }

  void put_indices(std::size_t first_line, unsigned bits) {
    for (std::size_t texel = 0; texel < 16; ++texel) {
      const std::size_t subset = partition_.subset_of(texel);
      put(static_cast<std::uint64_t>(lines_[first_line + subset].indices[texel]),
          texel == partition_.anchor_of(subset) ? bits - 1 : bits);
    }
  }

  Choice choice_;
  const Bc7Mode& mode_;
  BptcPartition partition_;
  Lines lines_;
  std::array<std::uint64_t, 2> words_{};
  unsigned used_ = 0;
};

/// In mode 5, a third of the way between two neighbouring ends, or between others close by, lies
/// every value of 8 bits.
void write_one_color(const std::uint8_t* texel, std::uint8_t* out) {
  static constexpr auto ends_for = [] {
    std::array<std::array<std::uint8_t, 2>, 256> table{};
    const auto widened = [](int code) { return code << 1 | code >> 6; };
    for (int first = 0; first < 128; ++first) {
      for (int second = std::max(first - 2, 0); second < std::min(first + 3, 128); ++second) {
        const int value = (widened(first) * 43 + widened(second) * 21 + 32) >> 6;
        table[static_cast<std::size_t>(value)] = {static_cast<std::uint8_t>(first),
                                                  static_cast<std::uint8_t>(second)};
      }
    }
    return table;
  }();
  Lines lines;
  lines[0].indices.fill(1);
  for (std::size_t c = 0; c < 3; ++c) {
    lines[0].ends[c] = ends_for[texel[c]][0];
    lines[0].ends[c + 4] = ends_for[texel[c]][1];
  }
  lines[1].ends.fill(texel[3]);
  BlockWriter({.mode = 5}, lines).write(out);
}

/// Takes out the position of the lowest, and the first of equals.
std::pair<unsigned, float> take_lowest(std::span<float> forecasts) {
  const auto lowest = std::ranges::min_element(forecasts);
  return {static_cast<unsigned>(lowest - forecasts.begin()), std::exchange(*lowest, 1e30f)};
}

class ModeSearch {
 public:
  ModeSearch(const std::array<std::uint8_t, 64>& rgba, const SearchPlan& plan)
      : block_(rgba), plan_(plan) {}

  void write_best(std::uint8_t* out) {
    const bool opaque = std::ranges::count(block_.values[3], 255) == 16;
    attempt({.mode = 6});
    if (opaque) {
      try_partitions({1, 3}, plan_.pairs);
      try_partitions({0, 2}, plan_.triples);
    } else {
      attempt({.mode = 5});
      attempt({.mode = 4});
      try_partitions({7}, plan_.pairs);
    }
    try_rotations();
    BlockWriter(choice_, lines_).write(out);
  }

 private:
  [[nodiscard]] bool is_done() const { return error_ <= plan_.good_enough; }
  [[nodiscard]] bool may_gain(float expected) const {
    return expected * plan_.doubt < static_cast<float>(error_);
  }

  void attempt(const Choice& choice) {
    if (is_done()) return;
    Lines lines;
    int error = 0;
    for (std::size_t i = 0; i < line_count(bc7_modes[choice.mode]); ++i) {
      lines[i] = fit_line(block_, texels_of(choice, i), format_of(choice, i), plan_.rounds);
      error += lines[i].error;
      if (error >= error_) return;
    }
    choice_ = choice;
    lines_ = lines;
    error_ = error;
  }

  /// The modes have the same number of subsets.
  void try_partitions(std::initializer_list<unsigned> modes, std::size_t tries) {
    if (tries == 0 || is_done()) return;
    const unsigned subsets = bc7_modes[*modes.begin()].subsets;
    Spreads spreads;
    for (std::size_t subset = 0; subset < subsets; ++subset) {
      block_.add_spreads(subset_texels[subsets - 1][subset], spreads);
    }
    for (const unsigned mode : modes) {
      // The error to expect is all that lies off the lines, and the steps between their indices.
      const float kept = bc7_modes[mode].index == 2 ? 0.95f : 0.989f;
      std::array<float, 64> forecasts;
      for (std::size_t i = 0; i < 64; ++i)
        forecasts[i] = spreads.total[i] - spreads.along[i] * kept;
      const std::span allowed(forecasts.data(), std::size_t{1} << bc7_modes[mode].partition);
      for (std::size_t i = 0; i < tries; ++i) {
        const auto [number, expected] = take_lowest(allowed);
        if (!may_gain(expected)) break;
        attempt({.mode = mode, .partition = number});
      }
    }
  }

  /// Gives its own indices to the channel that has least to do with the others.
  void try_rotations() {
    if (plan_.rotations == 0 || is_done()) return;
    std::array<float, 4> forecasts{};
    for (unsigned rotation = 0; rotation < 4; ++rotation) {
      forecasts[rotation] = block_.residual_without(Choice{.rotation = rotation}.channel_at(3));
    }
    for (std::size_t i = 0; i < plan_.rotations; ++i) {
      const auto [rotation, expected] = take_lowest(forecasts);
      if (!may_gain(expected)) break;
      attempt({.mode = 4, .rotation = rotation, .selection = 1});
      if (rotation == 0) continue;  // The others were tried, if there is alpha.
      attempt({.mode = 5, .rotation = rotation});
      attempt({.mode = 4, .rotation = rotation});
    }
  }

  Block block_;
  const SearchPlan& plan_;
  Choice choice_;
  Lines lines_;
  int error_ = INT_MAX;
};

}  // namespace
}  // namespace bc7

void encode_bc7(const std::array<std::uint8_t, 64>& rgba, BlockEffort effort, std::uint8_t* out) {
  if (std::memcmp(rgba.data(), &rgba[4], 60) == 0) return bc7::write_one_color(rgba.data(), out);
  bc7::ModeSearch(rgba, bc7::search_plans[static_cast<std::size_t>(effort)]).write_best(out);
}

}  // namespace meshkiln
