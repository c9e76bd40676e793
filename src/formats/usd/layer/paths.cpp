#include "formats/usd/layer/paths.hpp"

#include <algorithm>

#include "core/budget.hpp"
#include "core/text.hpp"

namespace meshkiln::usd {
namespace {

std::uint64_t path_key(Path parent, Token name, PathKind kind) {
  return static_cast<std::uint64_t>(parent) << 34 | static_cast<std::uint64_t>(name) << 2 |
         static_cast<std::uint64_t>(kind);
}

}  // namespace

Paths::Paths()
    : entries_{{Path::none, Token::empty, Path::none, 0, PathKind::prim},
               {Path::none, Token::empty, Path::root, 0, PathKind::prim}} {}

Path Paths::add(Path parent, Token name, PathKind kind) {
  constexpr std::size_t batch = 4096;
  const auto next = static_cast<std::uint32_t>(entries_.size());
  const Path path{ids_.find_or_add(path_key(parent, name, kind), next)};
  if (path != Path{next}) return path;
  if (next % batch == 0) reserve_memory(2 * batch * sizeof(Entry));
  const Entry above = (*this)[parent];
  if (kind == PathKind::variant) {
    entries_.push_back({parent, name, above.plain, above.depth, kind});
    return path;
  }
  entries_.push_back({parent, name, path, above.depth + 1, kind});
  if (above.plain != parent) {
    const Path plain = add(above.plain, name, kind);
    entries_[next].plain = plain;
  }
  return path;
}

Path Paths::add_variant(Path prim, std::string_view set, std::string_view variant) {
  std::string name = "{";
  name.append(set).append("=").append(variant).append("}");
  return add(prim, tokens.intern(name), PathKind::variant);
}

Path Paths::find(Path parent, Token name, PathKind kind) const {
  const std::uint32_t id = ids_.find(path_key(parent, name, kind));
  return id == IdTable::absent ? Path::none : Path{id};
}

void Paths::reserve(std::size_t more) { ids_.reserve(entries_.size() + more); }

std::optional<Path> Paths::parse(std::string_view text, Path anchor) {
  if (text.empty()) return Path::none;
  Path path = text.starts_with('/') ? Path::root : anchor;
  while (!text.empty() && path != Path::none) {
    std::size_t length = 1;
    if (text.starts_with("..")) {
      path = (*this)[path].parent;
      length = 2;
    } else if (text[0] == '.' && text.size() > 1 && text[1] != '/') {
      return add(path, tokens.intern(text.substr(1)), PathKind::property);
    } else if (text[0] == '{') {
      length = text.find('}') + 1;
      if (length == 0) return std::nullopt;
      path = add(path, tokens.intern(text.substr(0, length)), PathKind::variant);
    } else if (text[0] != '/' && text[0] != '.') {
      length = std::min(text.find_first_of("/.{"), text.size());
      path = add(path, tokens.intern(text.substr(0, length)));
    }
    text.remove_prefix(length);
  }
  return path == Path::none ? std::nullopt : std::optional(path);
}

std::string Paths::text_of(Path path) const {
  constexpr std::size_t longest = 1000;
  if (path == Path::root) return "/";
  std::string text;
  for (; path > Path::root && text.size() < longest; path = (*this)[path].parent) {
    const Entry& entry = (*this)[path];
    text.insert(0, tokens[entry.name].substr(0, longest));
    if (entry.kind == PathKind::property) text.insert(0, 1, '.');
    if (entry.kind == PathKind::prim && (*this)[entry.parent].kind != PathKind::variant)
      text.insert(0, 1, '/');
  }
  return to_utf8(text);
}

bool Paths::starts_with(Path path, Path prefix) const {
  const std::uint32_t depth = (*this)[prefix].depth;
  while ((*this)[path].depth > depth) path = (*this)[path].parent;
  return path == prefix;
}

Path Paths::moved(Path path, Path from, Path to) {
  if (path == from) return to;
  if (from == to) return path;
  std::vector<Path> tail;
  for (; path != from; path = (*this)[path].parent) tail.push_back(path);
  for (; !tail.empty(); tail.pop_back())
    to = add(to, (*this)[tail.back()].name, (*this)[tail.back()].kind);
  return to;
}

}  // namespace meshkiln::usd
