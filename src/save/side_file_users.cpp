#include "save/side_file_users.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "core/text.hpp"
#include "image/fields.hpp"
#include "save/file_pieces.hpp"

namespace meshkiln {
namespace {

/// No name that is looked for is longer, even as a URI.
constexpr std::size_t longest_name = 512;

/// How much of a file can hold references, given its first bytes. Exporters put `mtllib` and PLY's
/// comments first, and a folder of scans is too much to read for each conversion.
std::uint64_t referring_bytes(const std::string& extension, std::string_view head) {
  if (extension == ".obj" || extension == ".ply") return head.size();
  if (extension == ".glb") return std::uint64_t{20} + ImageFields{head}.le32(12);  // The JSON.
  return UINT64_MAX;
}

/// The file name that `text` starts with, or nothing. In a binary file any byte may follow it, so
/// its length comes from the extensions that side files have.
std::string_view leading_name(std::string_view text) {
  const std::size_t dot = text.substr(0, longest_name).find('.');
  if (dot == std::string_view::npos) return {};
  const std::string_view extension = text.substr(dot + 1, 4);
  const bool is_long = extension == "webp" || extension == "ktx2" || extension == "tiff";
  return text.substr(0, dot + (is_long ? 5 : 4));
}

/// Whether `name`, after the text `before`, ends the path of another file than that in `folder`.
/// A path that leads nowhere does not count: the search for textures falls back on its name.
bool lies_elsewhere(std::string_view folder, std::string_view before, std::string_view name) {
  if (!before.ends_with('/') && !before.ends_with('\\')) return false;
  before.remove_prefix(before.size() - std::min(before.size(), longest_name));
  before.remove_prefix(before.find_last_of(std::string_view(" \t\r\n\">\0", 7)) + 1);
  std::string path = percent_decode(before).append(name);
  std::ranges::replace(path, '\\', '/');
  if (!is_utf8(path)) return false;
  const std::string named = join_paths(folder, path.starts_with("//") ? without_host(path) : path);
  return platform::kind_at(named) != FileKind::missing &&
         !platform::are_one_file(named, join_paths(folder, name));
}

/// Adds the names that start from `first` to before `last`.
void add_names_in(std::string_view text, std::size_t first, std::size_t last,
                  std::string_view folder, const std::string& start, std::set<std::string>& names) {
  const std::string folded = lowercase(text);
  for (std::size_t at = folded.find(start, first); at < last; at = folded.find(start, at + 1)) {
    if (at != 0 && is_plain(text[at - 1])) continue;
    const std::size_t size = leading_name(std::string_view(folded).substr(at)).size();
    const std::string name = percent_decode(text.substr(at, size));
    if (size == 0 || !is_utf8(name) || lies_elsewhere(folder, text.substr(0, at), name)) continue;
    names.insert(lowercase(name));
  }
}

}  // namespace

std::string uri_of(std::string_view file_name) {
  std::string uri;
  for (const char c : file_name) {
    if (is_plain(c) || c == '.') {
      uri += c;
    } else {
      uri += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return uri;
}

SideFileKind side_file_kind(std::string_view name) {
  const std::string extension = extension_of(name);
  if (extension == ".mtl") return SideFileKind::material_library;
  return extension == ".bin" ? SideFileKind::buffer : SideFileKind::image;
}

bool can_use(std::string_view name, SideFileKind kind) {
  const std::string extension = extension_of(name);
  if (kind == SideFileKind::material_library) return extension == ".obj";
  if (extension == ".gltf" || extension == ".glb") return true;
  return kind == SideFileKind::image &&
         (extension == ".mtl" || extension == ".dae" || extension == ".fbx" || extension == ".ply");
}

std::set<std::string> side_files_named_in(const std::string& path, std::string_view stem) {
  const std::set<std::string> starts{lowercase(stem), lowercase(uri_of(stem))};
  std::set<std::string> names;
  // A window on the file, of which the part before `searched` is only context.
  std::string text;
  std::size_t searched = 0;
  const auto search = [&](std::size_t last) {
    for (const std::string& start : starts) {
      add_names_in(text, searched, last, folder_of(path), start, names);
    }
  };

  std::uint64_t done = 0;
  std::uint64_t wanted = 0;
  read_in_pieces(path, [&](std::string_view piece) {
    if (done == 0) wanted = referring_bytes(extension_of(path), piece);
    done += piece.size();
    text += piece;
    if (text.size() > 2 * longest_name) {
      search(text.size() - longest_name);
      text.erase(0, text.size() - 2 * longest_name);
      searched = longest_name;
    }
    return done < wanted;
  });
  search(text.size());
  return names;
}

}  // namespace meshkiln
