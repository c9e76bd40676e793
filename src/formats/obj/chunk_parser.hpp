#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "formats/obj/census.hpp"
#include "formats/obj/document.hpp"

namespace meshkiln::obj {

enum class Fault : std::uint8_t {
  unknown_statement,
  free_form,
  bad_number,
  bad_corner,
  non_finite_position,
  non_finite_value,
  missing_vertex,
  missing_uv,
  missing_normal,
  too_few_corners,
};
inline constexpr std::size_t fault_kinds = static_cast<std::size_t>(Fault::too_few_corners) + 1;

/// The occurrences of one fault. Only the first is put into words, after parsing.
struct Tally {
  std::uint64_t count = 0;
  /// The first one's word, within the document's text, and its index if it is about one.
  std::string_view word{};
  std::int64_t index = 0;
};

/// Stands for white until the range of the file's colours is known.
inline constexpr Vec3 no_color{NAN, NAN, NAN};

/// A "#MRGB" comment, in which ZBrush keeps vertex colours.
struct Paint {
  std::string_view digits;
  std::size_t positions_before = 0;
};

/// Whole lines that one task parses.
struct Chunk {
  std::string_view text;
  /// What the census found in it, and in all chunks before it.
  Counts counts{};
  Counts before{};

  /// The corners that were kept. Fewer than counted leave a gap before the next chunk's.
  std::size_t corners = 0;
  /// Whether its positions' colours are written.
  bool has_colors = false;
  /// These have one for each of its positions, or are empty.
  Buffer<float> alphas{};
  Buffer<Vec3> remainders{};
  std::vector<Paint> paint{};
  /// Lines that are OBJ, other than vertices and faces.
  std::size_t other_statements = 0;
  std::vector<LooseCorner> line_corners{};
  std::vector<LooseCorner> points{};
  /// Their faces count from the start of the file, their lines and points from the chunk's.
  std::vector<Statement> statements{};
  std::array<Tally, fault_kinds> faults{};
  /// Empty while its statements point into `text`.
  Excerpt excerpt{};
};

/// Parses a chunk into its own share of the document's arrays, which have the census's sizes.
/// A position that is not finite is stored as such.
void parse_chunk(Chunk& chunk, Document& document);

/// Whether a line that starts with `word` is an OBJ statement.
[[nodiscard]] bool is_keyword(std::string_view word);

/// Refuses a file with more groups than `Limits::nodes` before it is parsed. The census cannot
/// tell, since a group may recur any number of times. This keeps eight bytes for each allowed node.
[[nodiscard]] Result<void> check_group_count(std::span<const Chunk> chunks, ReadContext& context);

/// Completes the colours that the chunks wrote: one for each position, linear if the options say
/// so, and white where the file gives none. Empties them if it gives none at all.
void settle_colors(Vertices& vertices, const std::vector<Chunk>& chunks, ReadContext& context);

}  // namespace meshkiln::obj
