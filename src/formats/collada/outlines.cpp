#include "formats/collada/outlines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "formats/collada/numbers.hpp"
#include "mesh/polygons/join_holes.hpp"

namespace meshkiln::collada {
namespace {

enum class Kind : std::uint8_t { triangles, polylist, polygons, strips, fans, lines, line_strips };

std::optional<Kind> primitive_kind(Element element) {
  constexpr std::array<std::string_view, 7> names{"triangles", "polylist", "polygons",  "tristrips",
                                                  "trifans",   "lines",    "linestrips"};
  const auto found = std::ranges::find(names, kind_of(element));
  if (found == names.end()) return std::nullopt;
  return static_cast<Kind>(found - names.begin());
}

using Corners = std::vector<std::uint32_t>;

/// Corners are numbered as the file lists them. A run is a polygon, a hole, a strip or a fan.
class Arrangement {
 public:
  Arrangement(Element primitive, std::size_t stride, std::size_t position_offset,
              const Positions& positions, Sources& sources)
      : primitive_(primitive),
        kind_(*primitive_kind(primitive)),
        stride_(stride),
        position_offset_(position_offset),
        positions_(positions),
        sources_(sources) {}

  Result<Outlines> run(std::span<const std::size_t> offsets) {
    MESHKILN_CHECK(read_lists());
    if (kind_ == Kind::polylist && primitive_.child("vcount")) {
      MESHKILN_CHECK(read_polygon_sizes());
    } else if (has_polygons()) {
      divide_lone_list();
    }
    if (kind_ == Kind::triangles || kind_ == Kind::lines) settle_plain_list();
    const bool is_direct = kind_ == Kind::triangles || kind_ == Kind::lines ||
                           (has_polygons() && holes_.empty() && polygons_are_whole());
    // Nearly every file can be used in the order that it is in, so that is tried first.
    if (is_direct && positions_.unusable.empty()) {
      Outlines direct = gather(offsets, runs_.back(), [](std::size_t i) { return i; });
      if (runs_.back() == 0 || direct.largest[0] < positions_.values.size()) {
        if (has_polygons()) direct.starts = std::move(runs_);
        return direct;
      }
    }
    MESHKILN_CHECK(has_polygons() ? arrange_polygons() : arrange_runs());
    Outlines outlines = gather(offsets, order_.size(), [&](std::size_t i) { return order_[i]; });
    outlines.starts = std::move(starts_);
    return outlines;
  }

 private:
  [[nodiscard]] bool has_polygons() const {
    return kind_ == Kind::polylist || kind_ == Kind::polygons;
  }
  [[nodiscard]] bool has_lines() const { return kind_ >= Kind::lines; }

  [[nodiscard]] bool polygons_are_whole() const {
    const auto too_few = [](std::uint32_t start, std::uint32_t end) { return end - start < 3; };
    return std::ranges::adjacent_find(runs_, too_few) == runs_.end();
  }

  [[nodiscard]] std::uint32_t position_of(std::size_t corner) const {
    return indices_[corner * stride_ + position_offset_];
  }

  Result<void> check_size(std::uint64_t corners) const {
    const std::uint64_t most = std::min(sources_.document().limits().elements, Limits().elements);
    return sources_.document().check("elements", corners, most, primitive_);
  }

  void incomplete(std::string message) {
    sources_.log().warn(primitive_, diagnose(Code::incomplete_face, std::move(message)));
  }

  std::vector<Element> find_lists() {
    std::vector<Element> lists;
    for (const Element child : primitive_.children()) {
      if (kind_of(child) == "p") lists.push_back(child);
      if (kind_of(child) != "ph" || kind_ != Kind::polygons) continue;
      lists.push_back(child.child("p"));
      for (const Element hole : child.children("h")) {
        holes_.push_back(lists.size());
        lists.push_back(hole);
      }
    }
    return lists;
  }

  Result<void> read_lists() {
    const std::vector<Element> lists = find_lists();
    for (const Element list : lists) {
      MESHKILN_TRY(only_list_, read_indices(sources_.document(), list, sources_.executor()));
      const std::size_t corners = only_list_.size() / stride_;
      if (corners * stride_ != only_list_.size()) incomplete("the last corner lacks indices");
      MESHKILN_CHECK(check_size(runs_.back() + corners));
      runs_.push_back(runs_.back() + static_cast<std::uint32_t>(corners));
      if (lists.size() > 1) {
        joined_.insert(joined_.end(), only_list_.begin(), only_list_.begin() + corners * stride_);
      }
    }
    indices_ = lists.size() > 1 ? joined_.data() : only_list_.data();
    return {};
  }

  Result<void> read_polygon_sizes() {
    MESHKILN_TRY(
        const Buffer<std::uint32_t> sizes,
        read_indices(sources_.document(), primitive_.child("vcount"), sources_.executor()));
    const std::uint32_t corners = runs_.back();
    runs_ = {0};
    runs_.reserve(sizes.size() + 1);
    for (const std::uint32_t size : sizes) {
      if (size > corners - runs_.back()) break;
      runs_.push_back(runs_.back() + size);
    }
    if (runs_.size() <= sizes.size() || runs_.back() != corners) {
      incomplete(fmt::format("<vcount> does not add up to the {} corners of <p>", corners));
    }
    return {};
  }

  /// Polygons that share one list, with nothing to give their sizes, are all of one size.
  void divide_lone_list() {
    const std::uint32_t corners = runs_.back();
    const std::size_t stated = count_of(primitive_, "count", 1);
    if (runs_.size() != 2 || stated < 2 || corners % stated != 0 || corners / stated < 3) return;
    const auto size = static_cast<std::uint32_t>(corners / stated);
    runs_ = {0};
    while (runs_.back() != corners) runs_.push_back(runs_.back() + size);
    sources_.log().repaired(
        primitive_,
        fmt::format("<{}> gives no sizes; its polygons are taken to have {} corners each",
                    kind_of(primitive_), size));
  }

  void settle_plain_list() {
    const std::uint32_t size = has_lines() ? 2 : 3;
    const std::uint32_t whole = runs_.back() / size;
    const std::size_t stated = count_of(primitive_, "count", whole);
    if (whole * size != runs_.back() || stated > whole) {
      incomplete(fmt::format("<{}> states a count of {} and lists {} corners", kind_of(primitive_),
                             stated, runs_.back()));
    }
    runs_ = {0, whole * size};
  }

  /// Warns if it is not.
  bool is_usable(std::uint32_t corner) {
    const std::uint32_t position = position_of(corner);
    if (position < positions_.values.size()) {
      return positions_.unusable.empty() || !positions_.unusable[position];
    }
    if (strays_++ == 0) first_stray_ = position;
    return false;
  }

  void report_strays() {
    if (strays_ == 0) return;
    const std::int64_t index = first_stray_ == UINT32_MAX ? -1 : std::int64_t{first_stray_};
    sources_.log().warn(primitive_, diagnose(FaceIndexOutOfRange{index, positions_.values.size()}),
                        strays_);
  }

  void add(std::initializer_list<std::uint32_t> corners) {
    if (std::ranges::all_of(corners, [&](std::uint32_t corner) { return is_usable(corner); })) {
      order_.insert(order_.end(), corners);
    }
  }

  /// The triangle or line that ends at `last`, if one does.
  void add_ending_at(std::uint32_t first, std::uint32_t last) {
    const std::uint32_t i = last - first;
    if (kind_ == Kind::line_strips || (kind_ == Kind::lines && i % 2 == 1)) {
      add({last - 1, last});
    } else if (kind_ == Kind::triangles && i % 3 == 2) {
      add({last - 2, last - 1, last});
    } else if (kind_ == Kind::fans && i >= 2) {
      add({first, last - 1, last});
    } else if (kind_ == Kind::strips && i >= 2) {
      add({last - 2 + i % 2, last - 1 - i % 2, last});
    }
  }

  Result<void> arrange_runs() {
    for (std::size_t run = 0; run + 1 < runs_.size(); ++run) {
      const std::uint32_t size = runs_[run + 1] - runs_[run];
      if (size != 0 && size < (has_lines() ? 2 : 3)) incomplete("a strip or fan is too short");
      for (std::uint32_t i = 1; i < size; ++i) add_ending_at(runs_[run], runs_[run] + i);
    }
    report_strays();
    return check_size(order_.size());
  }

  Corners usable_corners(std::size_t run) {
    Corners corners;
    for (std::uint32_t corner = runs_[run]; corner < runs_[run + 1]; ++corner) {
      if (is_usable(corner)) corners.push_back(corner);
    }
    return corners;
  }

  void cut_holes(Corners& outline, const std::vector<Corners>& holes) {
    std::uint64_t corners = outline.size();
    for (const Corners& hole : holes) corners += hole.size() + 2;
    count_derived(4 * corners * holes.size());
    const auto place = [&](std::uint32_t corner) { return positions_.values[position_of(corner)]; };
    if (!join_holes(outline, holes, place)) {
      sources_.log().dropped(primitive_, "a hole that does not lie in its polygon");
    }
  }

  Result<void> arrange_polygons() {
    starts_ = {0};
    auto next_hole = holes_.begin();
    std::uint64_t too_small = 0;
    for (std::size_t run = 0; run + 1 < runs_.size();) {
      Corners outline = usable_corners(run++);
      std::vector<Corners> holes;
      for (; next_hole != holes_.end() && *next_hole == run; ++next_hole) {
        holes.push_back(usable_corners(run++));
      }
      if (outline.size() < 3) {
        ++too_small;
        continue;
      }
      if (!holes.empty()) cut_holes(outline, holes);
      order_.insert(order_.end(), outline.begin(), outline.end());
      starts_.push_back(static_cast<std::uint32_t>(order_.size()));
    }
    report_strays();
    if (too_small != 0) {
      sources_.log().warn(primitive_,
                          diagnose(Code::incomplete_face, "a polygon has fewer than three corners"),
                          too_small);
    }
    return check_size(order_.size());
  }

  template <class CornerAt>
  Outlines gather(std::span<const std::size_t> offsets, std::size_t count,
                  const CornerAt& corner_at) const {
    constexpr std::size_t grain = std::size_t{1} << 15;
    const std::size_t width = offsets.size();
    count_derived(count * width * sizeof(std::uint32_t));
    Outlines outlines{.topology = has_lines() ? Topology::lines : Topology::triangles,
                      .largest = Corners(width)};
    for (std::size_t c = 0; c < width; ++c) outlines.columns.emplace_back(count);
    Corners largest((count / grain + 1) * width);
    parallel_ranges(sources_.executor(), count, grain, [&](std::size_t begin, std::size_t end) {
      for (std::size_t c = 0; c < width; ++c) {
        const std::uint32_t* in = indices_ + offsets[c];
        std::uint32_t* out = outlines.columns[c].data();
        std::uint32_t most = 0;
        for (std::size_t i = begin; i < end; ++i) {
          most = std::max(most, out[i] = in[corner_at(i) * stride_]);
        }
        largest[begin / grain * width + c] = most;
      }
    });
    for (std::size_t i = 0; i < largest.size(); ++i) {
      outlines.largest[i % width] = std::max(outlines.largest[i % width], largest[i]);
    }
    return outlines;
  }

  Element primitive_;
  Kind kind_;
  std::size_t stride_;
  std::size_t position_offset_;
  const Positions& positions_;
  Sources& sources_;

  /// Points into one of the two that follow.
  const std::uint32_t* indices_ = nullptr;
  Buffer<std::uint32_t> only_list_;
  Corners joined_;
  /// The first corner of each run, and the end of the last.
  Corners runs_{0};
  /// The runs that are holes in the polygon before them.
  std::vector<std::size_t> holes_;

  Corners order_;
  Corners starts_;
  std::uint64_t strays_ = 0;
  std::uint32_t first_stray_ = 0;
};

}  // namespace

bool is_primitive(Element element) { return primitive_kind(element).has_value(); }

Result<Outlines> read_outlines(Element primitive, std::size_t stride,
                               std::span<const std::size_t> offsets, const Positions& positions,
                               Sources& sources) {
  return Arrangement(primitive, stride, offsets[0], positions, sources).run(offsets);
}

}  // namespace meshkiln::collada
