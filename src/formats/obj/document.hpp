#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/buffer.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln::obj {

/// What a vertex statement left. Every index into these is counted from 0.
struct Vertices {
  Buffer<Vec3> positions;
  /// One for each position, or empty.
  Buffer<Vec3> colors;
  /// In place of `colors`, if any vertex has an alpha.
  Buffer<Vec4> colors_with_alpha;
  /// Already flipped to the canonical origin.
  Buffer<Vec2> uvs;
  Buffer<Vec3> normals;
  /// What rounding took from each position. Empty unless some may be far.
  Buffer<Vec3> remainders{};
};

/// Corners, as parallel lists of indices in range. A corner without a UV or normal has `no_value`;
/// in a file without any, the list is empty.
struct Corners {
  Buffer<std::uint32_t> positions;
  Buffer<std::uint32_t> uvs;
  Buffer<std::uint32_t> normals;
};

/// A corner of a line or a point.
struct LooseCorner {
  std::uint32_t position, uv, normal;
};

/// How many elements precede a place in the file.
struct Place {
  std::size_t faces = 0;
  std::size_t line_corners = 0;
  std::size_t points = 0;
  friend bool operator==(const Place&, const Place&) = default;
};

/// A statement that applies to the elements after it.
struct Statement {
  enum class Kind : std::uint8_t { object, group, smoothing, material, library };
  Kind kind;
  /// The line ends between the start of its chunk and itself.
  std::uint32_t lines_before;
  /// The name that is the rest of its line, within the document's text or its excerpts.
  std::string_view argument;
  Place place;
};

/// A line whose number is known.
struct Landmark {
  std::size_t offset;
  std::uint64_t line;
};

/// The names in a stretch of text whose memory has been given back.
struct Excerpt {
  Buffer<char> names{};
  /// One for each name that a warning can be about. The offsets are within `names`.
  std::vector<Landmark> landmarks{};
};

/// An OBJ file, parsed but not yet grouped into meshes.
struct Document {
  /// The decoded file, for finding line numbers.
  Bytes original;
  /// What was parsed: the same bytes, or a tidied copy with the same offsets. Afterwards, only its
  /// start and the stretches that something still points into may be read.
  Bytes text;
  /// One in every megabyte or so.
  std::vector<Landmark> landmarks;
  Vertices vertices;
  Corners corners;
  /// Face i has the corners from `face_starts[i]` to `face_starts[i + 1]`, perhaps fewer than
  /// three. Empty if all are triangles.
  Buffer<std::uint32_t> face_starts;
  /// If not, none has fewer than three corners.
  bool may_have_short_faces = false;
  /// Two for each segment.
  std::vector<LooseCorner> line_corners;
  std::vector<LooseCorner> points;
  /// In stretches, which would be slow to join.
  std::vector<std::vector<Statement>> statements;
  std::vector<Excerpt> excerpts{};

  [[nodiscard]] Place end() const {
    return {face_starts.empty() ? corners.positions.size() / 3 : face_starts.size() - 1,
            line_corners.size(), points.size()};
  }
};

/// The share of the whole load that is done once the document is parsed.
inline constexpr float parsed_share = 0.7f;

/// Parses the context's file on its executor, and warns of what had to be dropped.
/// Fails with `unrecognised_content` or `limit_exceeded`.
[[nodiscard]] Result<Document> parse_document(ReadContext& context);

/// Gives the pages of a mapped file back, on all threads. The text stays readable.
void release_text(const Document& document, const Executor& executor);

/// The line that holds `place`, which points into the document's text or its excerpts. It counts
/// from the last landmark, which takes up to a millisecond.
[[nodiscard]] Location locate(const Document& document, const char* place);

}  // namespace meshkiln::obj
