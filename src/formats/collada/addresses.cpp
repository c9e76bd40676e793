#include "formats/collada/addresses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/text.hpp"

namespace meshkiln::collada {
namespace {

/// A path without its member or indices, and the number that those select.
struct Selection {
  std::string_view path;
  std::optional<std::size_t> number{};
};

/// Removes a trailing "(3)".
std::optional<std::size_t> take_index(std::string_view& path) {
  const std::size_t open = path.rfind('(');
  std::uint32_t index = 0;
  if (open == std::string_view::npos || !path.ends_with(')') ||
      std::from_chars(&path[open + 1], &path.back(), index).ptr != &path.back()) {
    return std::nullopt;
  }
  path = path.substr(0, open);
  return index;
}

Selection split_selection(std::string_view path) {
  if (const std::optional<std::size_t> last = take_index(path)) {
    // Exporters give a matrix's column first, and the file lists it row by row.
    const std::optional<std::size_t> column = take_index(path);
    return {path, column ? 4 * *last + *column : *last};
  }
  constexpr std::array<std::string_view, 4> members{".X", ".Y", ".Z", ".ANGLE"};
  for (std::size_t i = 0; i < members.size(); ++i) {
    const std::size_t size = std::min(path.size(), members[i].size());
    if (equal_ignoring_case(path.substr(path.size() - size), members[i])) {
      return {path.substr(0, path.size() - size), i};
    }
  }
  return {path};
}

/// An ID, which may hold slashes itself, or an ID and the SIDs of nodes below it.
std::optional<std::size_t> find_node(std::string_view path, const Hierarchy& hierarchy,
                                     const Document& document) {
  if (const Element node = document.find(path, "node")) return hierarchy.prototype_of(node);
  if (hierarchy.placements().empty()) return std::nullopt;
  std::optional<std::size_t> found;
  const std::string_view top = path.substr(0, path.find('/'));
  for (const Hierarchy::Key key : {Hierarchy::Key::id, Hierarchy::Key::sid, Hierarchy::Key::name}) {
    if (!found) found = hierarchy.find_around(key, top, 0);
  }
  for (std::size_t slash = path.find('/'); found && slash != std::string_view::npos;
       slash = path.find('/')) {
    path.remove_prefix(slash + 1);
    found = hierarchy.find_below(Hierarchy::Key::sid, path.substr(0, path.find('/')), *found);
  }
  return found ? std::optional(hierarchy.placements()[*found].prototype) : std::nullopt;
}

}  // namespace

std::optional<Address> address_of(Element channel, const Hierarchy& hierarchy,
                                  const MorphUsers& morph_users, Log& log) {
  const Document& document = log.document();
  const std::string_view target = attribute_of(channel, "target");
  const Selection selection = split_selection(target);
  const std::size_t slash = selection.path.rfind('/');

  for (const Element source : {document.find(selection.path, "source"),
                               document.find(selection.path, "float_array").parent()}) {
    if (source && morph_users.contains(source)) {
      return Address{.weights = source, .number = selection.number};
    }
  }
  const std::optional<std::size_t> node =
      slash == std::string_view::npos ? std::nullopt
                                      : find_node(target.substr(0, slash), hierarchy, document);
  if (!node) {
    log.dropped(channel, fmt::format("the animation of '{}'", to_utf8(target)));
    return std::nullopt;
  }
  const Prototype& prototype = hierarchy.prototypes()[*node];
  std::span<const Step> steps = prototype.steps;
  // Blender 2.7 saves an object as a matrix, and still animates the steps that it was made from.
  std::vector<Step> extended;
  if (steps.size() == 1 && steps[0].kind == StepKind::matrix) {
    extended.push_back(steps[0]);
    std::ranges::copy(blender_steps(prototype.rest.outer), std::back_inserter(extended));
    steps = extended;
  }
  for (const Selection& reading : {Selection{target}, selection}) {
    const auto step = std::ranges::find(steps, reading.path.substr(slash + 1), &Step::sid);
    if (step == steps.end()) continue;
    return Address{
        *node, static_cast<std::size_t>(step - steps.begin()), step->kind, {}, reading.number};
  }
  log.dropped(channel,
              fmt::format("the animation of a node's '{}'", to_utf8(target.substr(slash + 1))));
  return std::nullopt;
}

}  // namespace meshkiln::collada
