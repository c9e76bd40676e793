#include "formats/usd/layer/layer.hpp"

#include <algorithm>
#include <cmath>

#include "core/budget.hpp"

namespace meshkiln::usd {
namespace {

bool is_arc_field(const Field& field) {
  static constexpr std::array names{"references"_t, "payload"_t, "inheritPaths"_t, "specializes"_t,
                                    "variantSetNames"_t};
  return std::ranges::find(names, field.name) != names.end();
}

}  // namespace

std::uint32_t Layer::spec_at(Path path) const {
  const auto number = static_cast<std::size_t>(path);
  if (number < first_own_path_) return at_older_paths_.find(number);
  const std::size_t own = number - first_own_path_;
  return own < at_own_paths_.size() ? at_own_paths_[own] : IdTable::absent;
}

const Spec* Layer::find(Path path) const {
  const std::uint32_t index = spec_at(path);
  return index == IdTable::absent ? nullptr : &specs_[index];
}

const Spec* Layer::find_property(const Spec& prim, Token name) const {
  constexpr std::size_t most_to_scan = 32;
  const std::span<const Member> properties = members(prim, PathKind::property);
  if (properties.size() > most_to_scan)
    return find(paths().find(prim.path, name, PathKind::property));
  for (const Member& member : properties) {
    if (member.name == name) return &specs_[member.spec];
  }
  return nullptr;
}

Token Layer::word(Rep value) const {
  if (!value) return Token::empty;
  const std::vector<Token> all = words(value);
  return all.empty() ? Token::empty : all.front();
}

double Layer::number(Rep value, double otherwise) const {
  if (!value) return otherwise;
  const std::vector<double> all = doubles(value);
  return all.empty() || !std::isfinite(all.front()) ? otherwise : all.front();
}

std::uint32_t Layer::add_spec(Path path, std::uint64_t offset) {
  constexpr std::size_t batch = 1024;
  const auto next = static_cast<std::uint32_t>(specs_.size());
  if (const std::uint32_t index = spec_at(path); index != IdTable::absent) return index;
  if (const auto number = static_cast<std::size_t>(path); number < first_own_path_) {
    at_older_paths_.find_or_add(number, next);
  } else {
    at_own_paths_.resize(paths().size() - first_own_path_, IdTable::absent);
    at_own_paths_[number - first_own_path_] = next;
  }
  specs_.push_back({.path = path, .offset = offset});
  if (specs_.size() % batch == 0) {
    reserve_memory(2 * batch * sizeof(Spec));
    checkpoint();
  }
  return next;
}

void Layer::link_specs() {
  // Each list's size is counted in the place of its end, which then moves up as it is filled.
  std::vector<std::uint32_t*> ends(specs_.size());
  for (std::size_t i = 0; i < specs_.size(); ++i) {
    const Paths::Entry& entry = paths()[specs_[i].path];
    specs_[i].has_arcs =
        entry.kind != PathKind::property && std::ranges::any_of(fields(specs_[i]), is_arc_field);
    const std::uint32_t parent = spec_at(entry.parent);
    if (parent == IdTable::absent) continue;
    ends[i] = &specs_[parent].members[static_cast<std::size_t>(entry.kind) + 1];
    ++*ends[i];
  }
  std::uint32_t total = 0;
  for (Spec& spec : specs_) {
    for (std::uint32_t& bound : spec.members) total += std::exchange(bound, total);
  }
  members_.resize(total);
  for (std::uint32_t i = 0; i < specs_.size(); ++i) {
    if (ends[i] != nullptr) members_[(*ends[i])++] = {paths()[specs_[i].path].name, i};
  }
}

}  // namespace meshkiln::usd
