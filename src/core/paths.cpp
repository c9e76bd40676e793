#include "core/paths.hpp"

#include <algorithm>
#include <vector>

#include "core/text.hpp"

namespace meshkiln {
namespace {

/// Where the extension's dot is in a file name, or its length. A leading dot starts no extension.
std::size_t extension_start(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return dot == std::string_view::npos || dot == 0 ? name.size() : dot;
}

bool starts_with_drive(std::string_view path) {
  const bool letter = !path.empty() && (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z';
  return letter && path.substr(1).starts_with(":/");
}

}  // namespace

std::string_view folder_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return {};
  return path.substr(0, std::max(slash, root_of(path).size()));
}

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view stem_of(std::string_view path) {
  const std::string_view name = file_name_of(path);
  return name.substr(0, extension_start(name));
}

std::string extension_of(std::string_view path) {
  const std::string_view name = file_name_of(path);
  return lowercase(name.substr(extension_start(name)));
}

std::string_view root_of(std::string_view path) {
#ifdef _WIN32
  if (starts_with_drive(path)) return path.substr(0, 3);
  if (path.starts_with("//") && path.find_first_not_of('/') == 2) {
    const std::size_t share = path.find('/', 2);
    return path.substr(0, share == std::string_view::npos ? share : path.find('/', share + 1));
  }
#endif
  return path.substr(0, path.starts_with('/') ? 1 : 0);
}

bool is_absolute(std::string_view path) { return path.starts_with('/') || starts_with_drive(path); }

std::string join_paths(std::string_view folder, std::string_view path) {
  if (folder.empty() || is_absolute(path)) return std::string(path);
  std::string joined(folder);
  if (!joined.ends_with('/')) joined += '/';
  return joined.append(path);
}

std::string normalize_path(std::string_view path) {
  std::string normal(root_of(path));
  const bool rooted = !normal.empty();
  path.remove_prefix(normal.size());
  std::vector<std::string_view> parts;
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(path.size(), part.size() + 1));
    if (part.empty() || part == ".") continue;
    if (part == ".." && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (part != ".." || !rooted) {
      parts.push_back(part);
    }
  }
  for (const std::string_view part : parts) {
    if (!normal.empty() && !normal.ends_with('/')) normal += '/';
    normal += part;
  }
  return normal;
}

std::string without_host(std::string_view path) {
  while (path.starts_with("//")) path.remove_prefix(1);
  return normalize_path(path);
}

std::string relative_path(std::string_view folder, std::string_view path) {
  const std::string target = join_paths(normalize_path(path), "");
  std::string shared = join_paths(normalize_path(folder), "");
  if (root_of(shared) != root_of(target)) return normalize_path(target);
  std::string way;
  for (; !target.starts_with(shared); way += "../") {
    shared.resize(shared.rfind('/', shared.size() - 2) + 1);
  }
  return normalize_path(way + target.substr(shared.size()));
}

std::string from_windows_path(std::string path) {
  std::ranges::replace(path, '\\', '/');
  if (path.starts_with("//?/UNC/")) return path.erase(2, 6);
  if (path.starts_with("//?/") && starts_with_drive(path.substr(4))) return path.erase(0, 4);
  return path;
}

}  // namespace meshkiln
