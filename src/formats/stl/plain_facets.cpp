#include "formats/stl/plain_facets.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/hints.hpp"
#include "core/parallel.hpp"
#include "core/quick_numbers.hpp"
#include "core/words.hpp"

namespace meshkiln::stl {
namespace {

constexpr std::size_t piece_bytes = std::size_t{256} << 10;
constexpr std::size_t pieces_at_once = 32;

/// Each function moves past what it names and the blanks after it, or returns false.
class FacetCursor {
 public:
  /// `quick_reach` bytes can be read from any place up to `last`.
  FacetCursor(const char* at, const char* last) : at_(at), last_(last) {}

  [[nodiscard]] const char* place() const { return at_; }

  bool facet(std::array<Vec3, 3>& corners) {
    if (!words("facet normal") || !normal() || !words("outer loop")) return false;
    for (Vec3& corner : corners) {
      if (!words("vertex") || !number(corner.x) || !number(corner.y) || !number(corner.z))
        return false;
    }
    return words("endloop") && words("endfacet");
  }

 private:
  bool move_to(const char* next) {
    while (next < last_ && is_blank(*next)) ++next;
    at_ = next;
    return next < last_;
  }

  bool words(std::string_view text) {
    return std::memcmp(at_, text.data(), text.size()) == 0 && is_blank(at_[text.size()]) &&
           move_to(at_ + text.size());
  }

  bool number(float& value) {
    const char* end = quick_number<is_blank>(at_, value);
    return end != nullptr && move_to(end);
  }

  /// It is not used. Every keyword has a letter after 'e', and no number has one.
  bool normal() {
    while (at_ < last_ && (*at_ | 0x20) <= 'e') ++at_;
    return at_ < last_ && is_blank(at_[-1]);
  }

  const char* at_;
  const char* last_;
};

/// Reads those that start before `until`, and returns the offset after the last.
MESHKILN_FLATTEN std::size_t read_facets(std::string_view text, std::size_t offset,
                                         std::size_t until, std::vector<Vec3>& corners) {
  if (text.size() - offset <= quick_reach) return offset;
  FacetCursor cursor(&text[offset], text.data() + text.size() - quick_reach);
  for (std::array<Vec3, 3> facet; offset < until && cursor.facet(facet);) {
    for (const Vec3 corner : facet) corners.push_back(corner);
    offset = static_cast<std::size_t>(cursor.place() - text.data());
  }
  return offset;
}

}  // namespace

void PlainFacets::read_ahead(std::size_t offset) {
  const std::string_view near = text_.substr(0, offset + pieces_at_once * piece_bytes);
  for (; offset < near.size(); offset = near.find("facet normal", offset + piece_bytes))
    ahead_.push_back({.begin = offset});
  guessed_until_ = near.size();
  parallel_for(executor_, ahead_.size(), [&](std::size_t i) {
    const std::size_t until = i + 1 < ahead_.size() ? ahead_[i + 1].begin : near.size();
    ahead_[i].end = read_facets(text_, ahead_[i].begin, until, ahead_[i].corners);
  });
}

std::size_t PlainFacets::append(std::size_t offset, std::vector<Vec3>& corners) {
  while (!ahead_.empty() && ahead_.front().begin < offset) ahead_.pop_front();
  if (offset >= guessed_until_ && text_.size() - offset > 4 * piece_bytes) read_ahead(offset);
  if (ahead_.empty() || ahead_.front().begin != offset) {
    const std::size_t until = ahead_.empty() ? offset + piece_bytes : ahead_.front().begin;
    return read_facets(text_, offset, until, corners);
  }
  corners.insert(corners.end(), ahead_.front().corners.begin(), ahead_.front().corners.end());
  offset = ahead_.front().end;
  ahead_.pop_front();
  return offset;
}

}  // namespace meshkiln::stl
