#include "formats/stl/text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/budget.hpp"
#include "core/code_page.hpp"
#include "core/number.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "core/words.hpp"
#include "formats/stl/plain_facets.hpp"
#include "input/bare_mesh.hpp"
#include "scene/far_origin.hpp"

namespace meshkiln::stl {
namespace {

/// `keyword` is in lower case. Old CAD programs write capitals.
bool is(std::string_view word, std::string_view keyword) {
  return word.size() == keyword.size() && (word == keyword || equal_ignoring_case(word, keyword));
}

/// Goes word by word, since line breaks only matter after a solid's name.
class Parser {
 public:
  /// With `exact`, it also lists the corners of all solids as doubles, and warns of nothing.
  Parser(std::string_view text, ReadContext& context, std::vector<Vec3d>* exact = nullptr)
      : text_(text),
        rest_(text),
        context_(context),
        poller_(1 << 20, text.size(), 0, 0.5f),
        exact_(exact),
        plain_(text, context.executor()) {}

  Result<std::vector<Solid>> run() {
    for (std::string_view word; !(word = take_word(rest_)).empty();) {
      if (is(word, "vertex")) {
        MESHKILN_CHECK(read_vertex());
      } else if (word != "facet" || !read_plain_facets(offset_of(word))) {
        read_keyword(word);
      }
      if (poller_.is_due(offset_of(rest_))) MESHKILN_CHECK(check_size(offset_of(rest_)));
    }
    if (!loop_.empty() || before_vertices_) {
      return fail(Code::syntax_error, "the file ends inside a facet", at(text_.size()));
    }
    MESHKILN_CHECK(check_size(text_.size()));
    if (exact_ == nullptr) report();
    return std::move(solids_);
  }

 private:
  [[nodiscard]] std::size_t offset_of(std::string_view part) const {
    return static_cast<std::size_t>(part.data() - text_.data());
  }
  [[nodiscard]] Location at(std::size_t offset) const { return {.line = line_at(text_, offset)}; }

  Result<void> check_size(std::size_t offset) {
    const std::size_t corners = solids_.empty() ? 0 : solids_.back().corners.size();
    MESHKILN_CHECK(check_elements(corners + loop_.size(), context_));
    // The last solid may yet turn out to be empty.
    const std::size_t nodes = solids_.size() - (!solids_.empty() && corners == 0 ? 1 : 0);
    MESHKILN_CHECK(check_limit("nodes", nodes, context_.options().limits.nodes));
    poller_.poll(offset);
    return {};
  }

  /// Returns whether there was one.
  bool read_plain_facets(std::size_t offset) {
    if (exact_ != nullptr || !in_solid_ || !loop_.empty() || before_vertices_) return false;
    std::vector<Vec3>& corners = solids_.back().corners;
    const std::size_t before = corners.size();
    const std::size_t end = plain_.append(offset, corners);
    if (end == offset) return false;
    poller_.took((corners.size() - before) * sizeof(Vec3));
    rest_ = text_.substr(end);
    return true;
  }

  Result<void> read_vertex() {
    poller_.took(sizeof(Vec3));
    Vec3& vertex = loop_.emplace_back();
    before_vertices_ = false;
    if (exact_ == nullptr) return read_point(vertex);
    poller_.took(sizeof(Vec3d));
    return read_point(exact_loop_.emplace_back());
  }

  template <class Point>
  Result<void> read_point(Point& point) {
    for (auto* value : {&point.x, &point.y, &point.z}) {
      const std::size_t start = offset_of(rest_);
      std::string_view word = take_word(rest_);
      if (word.ends_with(',')) word.remove_suffix(1);
      if (!parse_word(word, text_.data() + text_.size(), *value)) {
        return fail(Code::syntax_error,
                    fmt::format("a vertex needs three numbers, but has \"{}\"",
                                to_utf8(word.substr(0, 40))),
                    at(start));
      }
    }
    return {};
  }

  void read_keyword(std::string_view word) {
    if (is(word, "facet")) {
      close_loop();
      before_vertices_ = true;
    } else if (is(word, "endloop") || is(word, "endfacet") || is(word, "end")) {
      close_loop();
      // Some programs write "end facet" and "end solid".
      if (is(word, "end") && is(take_word(rest_), "solid")) end_solid();
    } else if (is(word, "solid")) {
      close_loop();
      const std::string_view name = take_name();
      if (!is_utf8(name)) foreign_names_.add(offset_of(name));
      begin_solid(to_utf8(name));
    } else if (is(word, "endsolid")) {
      close_loop();
      end_solid();
    } else if (!before_vertices_ && !is(word, "outer") && !is(word, "loop")) {
      if (!word.starts_with('#') && !word.starts_with(';')) unknown_.add(offset_of(word));
      take_line(rest_);
    }
  }

  /// The rest of the line, unless the file goes on in the same line.
  std::string_view take_name() {
    constexpr std::size_t longest = 1024;
    std::string_view ahead = rest_.substr(0, longest);
    std::string_view name = take_line(ahead);
    name = name.substr(0, lowercase(name).find("facet normal"));
    rest_.remove_prefix(name.size());
    return trim(name.substr(0, name.find('\0')));
  }

  void begin_solid(std::string name) {
    if (!solids_.empty() && solids_.back().corners.empty()) solids_.pop_back();
    poller_.took(sizeof(Solid) + name.size());
    solids_.push_back({.name = std::move(name), .offset = offset_of(rest_)});
    in_solid_ = true;
  }

  void end_solid() {
    take_name();
    in_solid_ = false;
  }

  void close_loop() {
    if (loop_.empty() && !before_vertices_) return;
    if (!in_solid_) begin_solid({});
    if (loop_.size() < 3) incomplete_.add(offset_of(rest_));
    for (std::size_t i = 2; i < loop_.size(); ++i) {
      std::vector<Vec3>& corners = solids_.back().corners;
      corners.insert(corners.end(), {loop_[0], loop_[i - 1], loop_[i]});
    }
    for (std::size_t i = 2; i < exact_loop_.size(); ++i)
      exact_->insert(exact_->end(), {exact_loop_[0], exact_loop_[i - 1], exact_loop_[i]});
    loop_.clear();
    exact_loop_.clear();
    before_vertices_ = false;
  }

  void report() const {
    foreign_names_.report(context_, [&](std::size_t offset) {
      std::string_view rest = text_.substr(offset);
      return not_utf8(trim(take_line(rest)), at(offset));
    });
    unknown_.report(context_, [&](std::size_t offset) {
      return diagnose(Code::syntax_error, "a line that is not STL was skipped", at(offset));
    });
    incomplete_.report(context_, [&](std::size_t offset) {
      return diagnose(Code::incomplete_face, "a facet has fewer than three vertices", at(offset));
    });
    if (!in_solid_) return;
    context_.warn(diagnose(Code::syntax_error,
                           "\"endsolid\" is missing, so the file may be cut short",
                           at(text_.size())));
  }

  std::string_view text_;
  std::string_view rest_;
  ReadContext& context_;
  Poller poller_;
  std::vector<Vec3d>* exact_;
  PlainFacets plain_;
  std::vector<Solid> solids_;
  std::vector<Vec3> loop_;
  std::vector<Vec3d> exact_loop_;
  bool in_solid_ = false;
  /// Between "facet" and its first vertex lies only the normal, which is not used.
  bool before_vertices_ = false;
  Tally foreign_names_;
  Tally unknown_;
  Tally incomplete_;
};

/// `exact` has the corners of one solid after another.
void subtract_origins(std::vector<Solid>& solids, const std::vector<Vec3d>& exact) {
  std::size_t first = 0;
  const ExactPosition corner = [&](std::size_t i) { return exact[first + i]; };
  std::vector<MeshExtent> extents;
  for (const Solid& solid : solids) {
    extents.push_back(extent_of(solid.corners.size(), corner));
    first += solid.corners.size();
  }
  const std::vector<Vec3d> origins = choose_origins(extents);
  first = 0;
  for (std::size_t i = 0; i < solids.size(); ++i) {
    solids[i].origin = origins[i];
    subtract_origin(solids[i].corners, corner, origins[i]);
    first += solids[i].corners.size();
  }
}

}  // namespace

Result<std::vector<Solid>> parse_solids(std::string_view text, ReadContext& context) {
  MESHKILN_TRY(std::vector<Solid> solids, Parser(text, context).run());
  const auto is_far = [](const Solid& solid) { return may_be_far(solid.corners); };
  if (!context.options().local_origins || std::ranges::none_of(solids, is_far)) return solids;
  std::vector<Vec3d> exact;
  MESHKILN_CHECK(Parser(text, context, &exact).run());
  subtract_origins(solids, exact);
  return solids;
}

}  // namespace meshkiln::stl
