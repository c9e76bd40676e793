// A section cannot know whether it starts within a string, or how deep. So a first pass counts its
// brackets for both cases, the counts are summed in order, and a second pass finds the cuts.
// Threads share both passes.

#include "formats/gltf/read/outline.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "core/parallel.hpp"
#include "formats/gltf/read/brackets.hpp"

namespace meshkiln::gltf::read {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// The depths just inside the top object, and just inside one of its members.
constexpr std::int64_t top = 1;
constexpr std::int64_t member_depth = 2;

struct Section {
  std::size_t start = 0;
  std::size_t size = 0;
  Balance balance{};
  /// At its start.
  bool in_string = false;
  std::int64_t depth = 0;

  // The member that is open at its start: its first element here, its elements, and its end.
  std::size_t cut = none;
  std::size_t elements = 0;
  std::size_t closed_at = none;
  // A member that opens here and goes on, and its elements here.
  std::size_t opened_at = none;
  std::size_t later_elements = 0;
};

/// None starts after a backslash.
std::vector<Section> sections_of(std::string_view json, std::size_t bytes) {
  std::vector<Section> sections;
  for (std::size_t start = 0; start < json.size();) {
    const std::size_t last = json.find_first_not_of('\\', start + bytes - 1);
    const std::size_t end = last == none ? json.size() : last + 1;
    sections.push_back({.start = start, .size = end - start});
    start = end;
  }
  return sections;
}

void find_cuts(BracketScanner scanner, Section& section) {
  const std::uint64_t flip = section.in_string ? UINT64_MAX : 0;
  std::int64_t depth = section.depth;
  std::size_t elements = 0;
  bool in_first_member = depth >= member_depth;
  bool seeks_cut = in_first_member;

  const auto at_top = [&](std::size_t position, bool opens) {
    if (in_first_member) {
      section.closed_at = position;
      section.elements = elements;
    }
    in_first_member = seeks_cut = false;
    section.opened_at = opens ? position : none;
    elements = 0;
  };

  std::array<Brackets, 64> room;
  std::size_t start = section.start;
  for (auto blocks = scanner.next(room); !blocks.empty(); blocks = scanner.next(room)) {
    for (const Brackets& block : blocks) {
      std::uint64_t brackets = (block.opening | block.closing) & ~(block.quoted ^ flip);
      for (; brackets != 0; brackets &= brackets - 1) {
        // Most brackets are handled without a branch that depends on them.
        const int bit = std::countr_zero(brackets);
        const auto opens = static_cast<std::int64_t>(block.opening >> bit & 1);
        depth += 2 * opens - 1;
        const std::int64_t outside = depth - opens;
        elements += outside == member_depth ? opens : 0;
        if (outside == top) [[unlikely]] {
          at_top(start + bit, opens != 0);
        } else if (seeks_cut && elements != 0) [[unlikely]] {
          section.cut = start + bit;
          seeks_cut = false;
        }
      }
      start += BracketScanner::block_size;
    }
  }
  (in_first_member ? section.elements : section.later_elements) = elements;
}

std::vector<ListOutline> join(std::string_view json, const std::vector<Section>& sections) {
  std::vector<ListOutline> lists;
  ListOutline list;
  const auto close = [&](std::size_t end) {
    list.end = end;
    if (list.pieces.size() > 1 && json[list.pieces[0].start] == '[') lists.push_back(list);
    list = {};
  };
  for (const Section& section : sections) {
    if (!list.pieces.empty()) {
      if (section.cut != none && list.count != 0) list.pieces.push_back({section.cut, list.count});
      list.count += section.elements;
      if (section.closed_at != none) close(section.closed_at + 1);
    }
    if (section.opened_at != none) {
      list = {.pieces = {{section.opened_at, 0}}, .count = section.later_elements};
    }
  }
  close(json.size());
  return lists;
}

}  // namespace

Outline outline_of(std::string_view json, const Executor& executor, const OutlineOptions& options) {
  std::vector<Section> sections = sections_of(json, options.section_bytes);
  const auto for_each_section = [&](const auto& visit) {
    constexpr std::size_t sections_per_task = 8;
    parallel_ranges(executor, sections.size(), sections_per_task,
                    [&](std::size_t begin, std::size_t end) {
                      for (Section& section : std::span(sections).subspan(begin, end - begin)) {
                        const std::string_view text = json.substr(section.start, section.size);
                        visit(BracketScanner(text, options.allow_simd), section);
                      }
                    });
  };

  for_each_section([](BracketScanner text, Section& section) { section.balance = text.balance(); });
  for (std::size_t i = 1; i < sections.size(); ++i) {
    const Section& before = sections[i - 1];
    sections[i].in_string = before.in_string != before.balance.ends_quoted;
    sections[i].depth =
        before.depth + (before.in_string ? before.balance.quoted : before.balance.unquoted);
  }
  for_each_section([](const BracketScanner& text, Section& section) {
    if (section.balance.has_marks) find_cuts(text, section);
  });
  Outline outline{.lists = join(json, sections)};
  for (const Section& section : sections) {
    if (!section.balance.has_marks)
      outline.stretches.push_back({section.start, section.start + section.size});
  }
  return outline;
}

}  // namespace meshkiln::gltf::read
