#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/usd/layer/id_table.hpp"
#include "formats/usd/layer/tokens.hpp"

namespace meshkiln::usd {

/// An absolute path, such as `/Car{color=red}Door.points`.
enum class Path : std::uint32_t { none, root };

/// What a path ends in. The name of a variant is its whole text, as in "{color=red}".
enum class PathKind : std::uint8_t { prim, property, variant };

/// The paths of all layers of a stage, as one tree.
class Paths {
 public:
  struct Entry {
    Path parent;
    Token name;
    /// The same path without its variants.
    Path plain;
    /// The names in the plain path.
    std::uint32_t depth;
    PathKind kind;
  };

  Paths();

  [[nodiscard]] const Entry& operator[](Path path) const {
    return entries_[static_cast<std::size_t>(path)];
  }

  Path add(Path parent, Token name, PathKind kind = PathKind::prim);
  Path add_variant(Path prim, std::string_view set, std::string_view variant);
  /// None if no layer has it.
  [[nodiscard]] Path find(Path parent, Token name, PathKind kind) const;
  void reserve(std::size_t more);
  /// The number of the next new path.
  [[nodiscard]] std::size_t size() const { return entries_.size(); }

  /// Reads a path that may be relative to `anchor`. "" is none. Empty if it is malformed.
  [[nodiscard]] std::optional<Path> parse(std::string_view text, Path anchor);
  /// As valid UTF-8.
  [[nodiscard]] std::string text_of(Path path) const;

  // These take plain paths.
  [[nodiscard]] bool starts_with(Path path, Path prefix) const;
  /// `path`, which starts with `from`, with `to` in its place.
  [[nodiscard]] Path moved(Path path, Path from, Path to);

  Tokens tokens;

 private:
  std::vector<Entry> entries_;
  IdTable ids_;
};

}  // namespace meshkiln::usd
