// Each line is first offered to `quick_lines`. One that it declines is parsed by the general code
// here, which alone reports faults.

#include "formats/obj/chunk_parser.hpp"

#include <cmath>
#include <limits>
#include <span>

#include "core/budget.hpp"
#include "core/number.hpp"
#include "formats/obj/quick_lines.hpp"
#include "formats/obj/words.hpp"
#include "mesh/polygons/polygon_mesh.hpp"

namespace meshkiln::obj {
namespace {

using Kind = Statement::Kind;

constexpr auto state_keywords =
    std::to_array<std::pair<std::string_view, Kind>>({{"o", Kind::object},
                                                      {"g", Kind::group},
                                                      {"s", Kind::smoothing},
                                                      {"usemtl", Kind::material},
                                                      {"mtllib", Kind::library}});
constexpr auto element_keywords = std::to_array<std::string_view>({"v", "vt", "vn", "f", "l", "p"});
constexpr auto free_form_keywords = std::to_array<std::string_view>({"curv", "curv2", "surf"});
/// Settings of free-form surfaces and of Wavefront's own renderer.
constexpr auto ignored_keywords = std::to_array<std::string_view>(
    {"vp",   "cstype", "deg",    "bmat",       "step",      "parm",  "trim",     "hole",
     "scrv", "sp",     "end",    "con",        "mg",        "bevel", "c_interp", "d_interp",
     "lod",  "maplib", "usemap", "shadow_obj", "trace_obj", "ctech", "stech"});

bool is_among(std::span<const std::string_view> keywords, std::string_view word) {
  return std::ranges::find(keywords, word) != keywords.end();
}

const auto* find_state_keyword(std::string_view word) {
  const auto entry = std::ranges::find(state_keywords, word, [](const auto& e) { return e.first; });
  return entry != state_keywords.end() ? &*entry : nullptr;
}

class ChunkParser {
 public:
  ChunkParser(Chunk& chunk, Document& document)
      : chunk_(chunk),
        document_(document),
        vertices_(document.vertices),
        corners_(document.corners),
        next_(chunk.before) {}

  void run() {
    chunk_.statements.reserve(chunk_.counts.others);
    const char* end = chunk_.text.data() + chunk_.text.size();
    for (const char* text = chunk_.text.data(); text != end;) {
      const std::size_t elements_before = elements();
      std::string_view rest(quick_lines(text, chunk_, document_, next_, shapes_), end);
      lines_ += static_cast<std::uint32_t>(elements() - elements_before);
      parse_line(take_line(rest));
      if (rest.starts_with('\n') && *(rest.data() - 1) == '\r') rest.remove_prefix(1);
      ++lines_;
      text = rest.data();
    }
    for (Vec2& uv : vertices_.uvs.span().subspan(chunk_.before.uvs, chunk_.counts.uvs))
      uv.y = 1 - uv.y;
    chunk_.corners = next_.corners - chunk_.before.corners;
  }

 private:
  /// Each line that `quick_lines` takes adds one.
  [[nodiscard]] std::size_t elements() const {
    return next_.positions + next_.uvs + next_.normals + next_.faces;
  }

  void store(LooseCorner corner, std::size_t at) {
    corners_.positions[at] = corner.position;
    if (!corners_.uvs.empty()) corners_.uvs[at] = corner.uv;
    if (!corners_.normals.empty()) corners_.normals[at] = corner.normal;
  }

  void finish_face(std::size_t end) {
    document_.face_starts[next_.faces++] = static_cast<std::uint32_t>(next_.corners);
    next_.corners = end;
  }

  void set_color(Vec3 color) {
    if (!std::exchange(chunk_.has_colors, true)) {
      std::fill_n(&vertices_.colors[chunk_.before.positions], chunk_.counts.positions, no_color);
    }
    vertices_.colors[next_.positions] = color;
  }

  void set_alpha(std::string_view keyword, float alpha) {
    if (!std::isfinite(alpha)) return note(Fault::non_finite_value, keyword);
    if (chunk_.alphas.empty()) chunk_.alphas = Buffer<float>(chunk_.counts.positions, no_color.x);
    chunk_.alphas[next_.positions - chunk_.before.positions] = alpha;
  }

  void note(Fault fault, std::string_view word, std::int64_t index = 0) {
    Tally& tally = chunk_.faults[static_cast<std::size_t>(fault)];
    if (tally.count++ == 0) tally = {1, word, index};
  }

  void parse_line(std::string_view line) {
    const std::string_view keyword = take_word(line);
    if (keyword == "#MRGB") chunk_.paint.push_back({take_word(line), next_.positions});
    if (keyword.empty() || keyword.starts_with('#')) return;
    if (keyword == "v") return parse_position(keyword, line);
    if (keyword == "vt") return parse_uv(keyword, line);
    if (keyword == "vn") return parse_normal(keyword, line);
    if (keyword == "f") return parse_face(keyword, line);
    const auto* state = find_state_keyword(keyword);
    if (state == nullptr && !is_keyword(keyword)) return note(Fault::unknown_statement, keyword);

    ++chunk_.other_statements;
    if (keyword == "l") {
      parse_polyline(keyword, line);
    } else if (keyword == "p") {
      for_each_corner(line, [&](LooseCorner corner) { chunk_.points.push_back(corner); });
    } else if (state != nullptr) {
      chunk_.statements.push_back(
          {state->second,
           lines_,
           name_in(line),
           {next_.faces, chunk_.line_corners.size(), chunk_.points.size()}});
    } else if (is_among(free_form_keywords, keyword)) {
      note(Fault::free_form, keyword);
    }
  }

  /// Fills `values` from the front and returns how many there were. One that is unreadable is read
  /// as far as it goes, so that the statement keeps its place in the numbering.
  std::size_t parse_numbers(std::string_view keyword, std::string_view line, std::size_t needed,
                            std::span<float> values) {
    std::size_t count = 0;
    while (count < values.size()) {
      const std::string_view word = take_word(line);
      if (word.empty() || word.starts_with('#')) break;
      const char* last = word.data() + word.size();
      const char* end = parse_number(word.data(), last, values[count], DecimalComma::yes);
      if (end == nullptr && count >= needed) break;
      if (end == nullptr) values[count] = std::numeric_limits<float>::quiet_NaN();
      ++count;
      if (end == last) continue;
      if (!number_in(word)) note(Fault::bad_number, word);
      if (end != nullptr && *end == '#') break;
    }
    if (count < needed) note(Fault::bad_number, keyword);
    return count;
  }

  void parse_position(std::string_view keyword, std::string_view line) {
    std::array<float, 7> v{};
    const std::size_t count = parse_numbers(keyword, line, 3, v);
    if (count == 7) set_alpha(keyword, v[6]);
    // A fourth number alone is a weight, which only free-form surfaces use.
    if (count >= 6) {
      const Vec3 color{v[3], v[4], v[5]};
      if (!is_finite(color)) note(Fault::non_finite_value, keyword);
      set_color(is_finite(color) ? color : no_color);
    }
    const Vec3 position{v[0], v[1], v[2]};
    if (!is_finite(position)) note(Fault::non_finite_position, keyword);
    vertices_.positions[next_.positions++] = position;
  }

  void parse_uv(std::string_view keyword, std::string_view line) {
    std::array<float, 2> v{};
    parse_numbers(keyword, line, 1, v);
    if (!is_finite({v[0], v[1], 0})) {
      note(Fault::non_finite_value, keyword);
      v = {};
    }
    vertices_.uvs[next_.uvs++] = {v[0], v[1]};
  }

  void parse_normal(std::string_view keyword, std::string_view line) {
    std::array<float, 3> v{};
    parse_numbers(keyword, line, 3, v);
    const Vec3 normal{v[0], v[1], v[2]};
    if (!is_finite(normal)) note(Fault::non_finite_value, keyword);
    vertices_.normals[next_.normals++] = normal;
  }

  /// `index` counted from 0, or `no_value` after noting `fault`.
  std::uint32_t resolve(std::int64_t index, std::size_t so_far, std::size_t total, Fault fault,
                        std::string_view word) {
    const std::int64_t resolved = index < 0 ? static_cast<std::int64_t>(so_far) + index : index - 1;
    if (resolved >= 0 && static_cast<std::size_t>(resolved) < total)
      return static_cast<std::uint32_t>(resolved);
    note(fault, word, index);
    return no_value;
  }

  /// The position is `no_value` if the corner cannot be kept.
  LooseCorner parse_corner(std::string_view word) {
    const char* text = word.data();
    const char* last = text + word.size();
    std::array<std::optional<std::int64_t>, 3> indices;
    for (std::optional<std::int64_t>& index : indices) {
      std::int64_t value = 0;
      if (const char* end = parse_integer(text, last, value)) {
        index = value;
        text = end;
      }
      if (text == last || *text != '/') break;
      ++text;
    }

    LooseCorner corner{no_value, no_value, no_value};
    const auto [position, uv, normal] = indices;
    if (!position || text != last) note(Fault::bad_corner, word);
    if (!position) return corner;
    corner.position = resolve(*position, next_.positions, vertices_.positions.size(),
                              Fault::missing_vertex, word);
    if (corner.position == no_value) return corner;
    if (uv) corner.uv = resolve(*uv, next_.uvs, vertices_.uvs.size(), Fault::missing_uv, word);
    if (normal)
      corner.normal =
          resolve(*normal, next_.normals, vertices_.normals.size(), Fault::missing_normal, word);
    return corner;
  }

  /// Calls `keep` for each corner that has a position, and returns how many were written.
  template <class Keep>
  std::size_t for_each_corner(std::string_view line, const Keep& keep) {
    line = line.substr(0, line.find('#'));
    std::size_t written = 0;
    for (std::string_view word = take_word(line); !word.empty();
         word = take_word(line), ++written) {
      if (written % 0x10000 == 0xffff) checkpoint();  // One line can be the whole file.
      if (const LooseCorner corner = parse_corner(word); corner.position != no_value) keep(corner);
    }
    return written;
  }

  void parse_face(std::string_view keyword, std::string_view line) {
    std::size_t end = next_.corners;
    if (for_each_corner(line, [&](LooseCorner corner) { store(corner, end++); }) < 3) {
      note(Fault::too_few_corners, keyword);
    }
    finish_face(end);
  }

  void parse_polyline(std::string_view keyword, std::string_view line) {
    std::optional<LooseCorner> previous;
    const auto extend = [&](LooseCorner corner) {
      if (previous) chunk_.line_corners.insert(chunk_.line_corners.end(), {*previous, corner});
      previous = corner;
    };
    if (for_each_corner(line, extend) < 2) note(Fault::too_few_corners, keyword);
  }

  Chunk& chunk_;
  Document& document_;
  Vertices& vertices_;
  Corners& corners_;
  /// Where the next of each goes.
  Counts next_;
  /// The chunk's lines that are done.
  std::uint32_t lines_ = 0;
  CornerShapes shapes_;
};

}  // namespace

void parse_chunk(Chunk& chunk, Document& document) { ChunkParser(chunk, document).run(); }

bool is_keyword(std::string_view word) {
  return is_among(element_keywords, word) || find_state_keyword(word) != nullptr ||
         is_among(free_form_keywords, word) || is_among(ignored_keywords, word);
}

}  // namespace meshkiln::obj
