#include "formats/obj/quick_lines.hpp"

#include "core/hints.hpp"
#include "core/platform/machine.hpp"
#include "core/prefetch.hpp"
#include "core/words.hpp"
#include "formats/obj/vector_fields.hpp"

namespace meshkiln::obj {
namespace {

Counts totals_of(const Vertices& vertices) {
  return {vertices.positions.size(), vertices.uvs.size(), vertices.normals.size()};
}

/// It holds copies of all that it needs, so that they can stay in registers. Its functions are
/// inlined by force because only the caller may use the instructions that `Fields` needs.
template <class Fields>
class QuickLines {
 public:
  MESHKILN_ALWAYS_INLINE QuickLines(const Fields& fields, const char* end, const Chunk& chunk,
                                    Document& document, const Counts& next)
      : fields_(fields),
        end_(end),
        next_(next),
        positions_(document.vertices.positions.data()),
        colors_(chunk.has_colors ? document.vertices.colors.data() : nullptr),
        uvs_(document.vertices.uvs.data()),
        normals_(document.vertices.normals.data()),
        corner_positions_(document.corners.positions.data()),
        corner_uvs_(document.corners.uvs.data()),
        corner_normals_(document.corners.normals.data()),
        face_starts_(document.face_starts.data()) {}

  MESHKILN_ALWAYS_INLINE const char* run(const char* text, Counts& next) {
    while (text < end_) {
      prefetch(text, 2048);
      const char* after = line(text);
      if (after == nullptr) break;
      text = after;
    }
    fields_.finish();
    next = next_;
    return text;
  }

 private:
  MESHKILN_ALWAYS_INLINE const char* after_spaces(const char* text) const {
    while (is_space_or_tab(*text) && text < end_) ++text;
    return text;
  }

  /// The start of the next line, if only spaces and tabs are left of this one. Else null.
  MESHKILN_ALWAYS_INLINE const char* line_end(const char* text) const {
    if (*text == '\n') return text + 1;
    text = after_spaces(text);
    if (*text == '\r') return text + (text[1] == '\n' ? 2 : 1);
    return *text == '\n' ? text + 1 : nullptr;
  }

  /// These return the next line's start, or null after changing nothing that counts.
  MESHKILN_ALWAYS_INLINE const char* line(const char* text) {
    if (is_blank(text[0])) [[unlikely]]
      text = after_spaces(text);
    if (text[0] == 'f') return face(text + 1);
    if (text[0] != 'v') return nullptr;
    if (is_space_or_tab(text[1])) return position(text + 1);
    if (!is_space_or_tab(text[2])) return nullptr;
    if (text[1] == 't') return uv(text + 2);
    return text[1] == 'n' ? normal(text + 2) : nullptr;
  }

  MESHKILN_ALWAYS_INLINE const char* three_floats(const char* text, Vec3& v) {
    return fields_.template floats<3>(text, {&v.x, &v.z});
  }

  MESHKILN_ALWAYS_INLINE const char* position(const char* text) {
    text = three_floats(text, positions_[next_.positions]);
    if (text == nullptr) return nullptr;
    const char* after = line_end(text);
    if (after == nullptr &&
        (colors_ == nullptr || (text = three_floats(text, colors_[next_.positions])) == nullptr ||
         (after = line_end(text)) == nullptr)) {
      return nullptr;
    }
    ++next_.positions;
    return after;
  }

  MESHKILN_ALWAYS_INLINE const char* uv(const char* text) {
    const FloatPlaces places{&uvs_[next_.uvs].x, nullptr};
    // 3ds Max and others write a third number. A file keeps to one way, so the last is tried first.
    for (int attempt = 0; attempt < 2; ++attempt, uvs_have_depth_ = !uvs_have_depth_) {
      const char* after = uvs_have_depth_ ? fields_.template floats<3>(text, places)
                                          : fields_.template floats<2>(text, places);
      if (after == nullptr || (after = line_end(after)) == nullptr) continue;
      ++next_.uvs;
      return after;
    }
    return nullptr;
  }

  MESHKILN_ALWAYS_INLINE const char* normal(const char* text) {
    text = three_floats(text, normals_[next_.normals]);
    if (text == nullptr || (text = line_end(text)) == nullptr) return nullptr;
    ++next_.normals;
    return text;
  }

  MESHKILN_ALWAYS_INLINE const char* face(const char* text) {
    std::size_t at = next_.corners;
    for (LooseCorner corner{}; is_space_or_tab(*text); ++at) {
      if (is_blank(*++text) && is_blank(*(text = after_spaces(text)))) break;
      if (text > end_ || (text = fields_.corner(text, next_, corner)) == nullptr) return nullptr;
      corner_positions_[at] = corner.position;
      if (corner_uvs_ != nullptr) corner_uvs_[at] = corner.uv;
      if (corner_normals_ != nullptr) corner_normals_[at] = corner.normal;
    }
    text = line_end(text);
    if (text == nullptr || at - next_.corners < 3) return nullptr;
    face_starts_[next_.faces++] = static_cast<std::uint32_t>(next_.corners);
    next_.corners = at;
    return text;
  }

  Fields fields_;
  const char* end_;
  Counts next_;
  Vec3* positions_;
  /// Null until the general parser has met the chunk's first colour.
  Vec3* colors_;
  Vec2* uvs_;
  Vec3* normals_;
  std::uint32_t* corner_positions_;
  std::uint32_t* corner_uvs_;
  std::uint32_t* corner_normals_;
  std::uint32_t* face_starts_;
  bool uvs_have_depth_ = false;
};

/// No line or corner is begun from here on, which leaves room for two sets of fields.
const char* end_for(const char* text, std::string_view chunk) {
  const bool too_early = static_cast<std::size_t>(text - chunk.data()) < fields_reach_back;
  return too_early ? text
                   : chunk.data() + (chunk.size() - std::min(chunk.size(), 3 * fields_reach));
}

#if MESHKILN_HAS_SIMD
MESHKILN_FLATTEN MESHKILN_SIMD const char* quick_lines_simd(const char* text, const Chunk& chunk,
                                                            Document& document, Counts& next,
                                                            CornerShapes& shapes) {
  const char* end = end_for(text, chunk.text);
  FloatQueue queue;
  const VectorFields fields(totals_of(document.vertices), end, shapes, queue);
  return QuickLines(fields, end, chunk, document, next).run(text, next);
}
#endif

}  // namespace

MESHKILN_FLATTEN const char* quick_lines_scalar(const char* text, const Chunk& chunk,
                                                Document& document, Counts& next) {
  const char* end = end_for(text, chunk.text);
  const ScalarFields fields(totals_of(document.vertices), end);
  return QuickLines(fields, end, chunk, document, next).run(text, next);
}

const char* quick_lines(const char* text, const Chunk& chunk, Document& document, Counts& next,
                        [[maybe_unused]] CornerShapes& shapes) {
#if MESHKILN_HAS_SIMD
  if (platform::has_simd()) return quick_lines_simd(text, chunk, document, next, shapes);
#endif
  return quick_lines_scalar(text, chunk, document, next);
}

}  // namespace meshkiln::obj
