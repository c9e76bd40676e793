#include "input/allowed_roots.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "core/paths.hpp"
#include "core/text.hpp"
#include "image/image_size.hpp"

namespace meshkiln {
namespace {

using namespace std::string_view_literals;

/// Names that modelling tools and stores give to a folder of textures, and that people do not give
/// to their photographs.
constexpr std::array texture_folders{"textures"sv, "texture"sv,   "tex"sv,
                                     "maps"sv,     "materials"sv, "sourceimages"sv};
constexpr std::array ways_up{"..", "../.."};

/// DDS, TIFF in both byte orders, OpenEXR and KTX 1, which count whatever follows the signature.
constexpr std::array bare_signatures{"DDS \x7C\0\0\0"sv, "II*\0"sv, "MM\0*"sv, "v/1\x01"sv,
                                     "\xABKTX 11\xBB"sv};

/// The part of `path` below `folder`, if it lies there.
std::optional<std::string_view> part_below(std::string_view path, std::string_view folder) {
  if (!path.starts_with(folder) || (folder.empty() && is_absolute(path))) return {};
  path.remove_prefix(folder.size());
  if (!folder.empty() && !folder.ends_with('/') && !path.empty()) {
    if (!path.starts_with('/')) return {};
    path.remove_prefix(1);
  }
  if (path == ".." || path.starts_with("../")) return {};
  return path;
}

/// A normalised path up to its last part whose name starts with a dot. Empty if there is none.
std::string_view up_to_last_hidden(std::string_view path) {
  for (; path != root_of(path); path = folder_of(path)) {
    const std::string_view name = file_name_of(path);
    if (name.starts_with('.') && name != "..") return path;
  }
  return {};
}

bool is_texture_folder(std::string_view up, std::string_view name) {
  // As in a KMZ. With a capital, it is where French desktops keep photographs.
  if (name == "images") return up == ways_up.front();
  return std::ranges::count(texture_folders, lowercase(name)) != 0;
}

bool starts_with_texture_folder(std::string_view up, std::string_view path) {
  const std::size_t slash = path.find('/');
  return slash != std::string_view::npos && is_texture_folder(up, path.substr(0, slash));
}

}  // namespace

AllowedRoots::AllowedRoots(const FileSystem& files, std::string_view model_path,
                           const LoadOptions& options)
    : files_(files), model_folder_(folder_of(model_path)) {
  const auto add = [&](const std::string& folder) {
    roots_.push_back(normalize_path(files.resolve(folder)));
    named_roots_.push_back(normalize_path(folder));
  };
  add(model_folder_);
  for (const std::string& folder : options.allowed_roots) add(folder);
  for (std::string folder : options.search_paths) {
    std::ranges::replace(folder, '\\', '/');
    add(folder);
  }
  for (const char* up : ways_up) {
    parents_.emplace_back(up, normalize_path(join_paths(roots_.front(), up)));
    // If a link leads to the model's folder, "up" has two meanings.
    if (roots_.front() == named_roots_.front() && is_absolute(roots_.front())) continue;
    parents_.emplace_back(
        up, normalize_path(files.resolve(normalize_path(join_paths(model_folder_, up)))));
  }
}

Destination AllowedRoots::follow(const std::string& path) const {
  Destination found{.path = normalize_path(files_.resolve(path))};
  if (!found.path.empty()) found.reach = reach_of_resolved(found.path);
  if (found.reach > Reach::hidden && names_hidden_place(path)) found.reach = Reach::hidden;
  return found;
}

std::vector<std::string> AllowedRoots::folders(const ListFolder& list) const {
  std::vector<std::string> found{named_roots_.front()};
  for (const char* up : ways_up) {
    const std::string parent = normalize_path(join_paths(model_folder_, up));
    for (const std::string& name : list(parent)) {
      if (!is_texture_folder(up, name)) continue;
      // It may be a link to a place that is not allowed.
      std::string folder = join_paths(parent, name);
      if (reach_of(join_paths(folder, "image")) >= Reach::images)
        found.push_back(std::move(folder));
    }
  }
  found.insert(found.end(), named_roots_.begin() + 1, named_roots_.end());
  return found;
}

Reach AllowedRoots::reach_of_resolved(const std::string& resolved) const {
  Reach best = Reach::nothing;
  const auto offer = [&](std::string_view below, Reach reach) {
    best = std::max(best, up_to_last_hidden(below).empty() ? reach : Reach::hidden);
  };
  for (const std::string& root : roots_) {
    if (const auto below = part_below(resolved, root)) offer(*below, Reach::anything);
  }
  if (best == Reach::anything) return best;
  for (const auto& [up, parent] : parents_) {
    const std::string_view below = part_below(resolved, parent).value_or("");
    if (starts_with_texture_folder(up, below)) offer(below, Reach::images);
  }
  return best;
}

/// A hidden link may lead to a file that is not hidden. Hidden folders on the way to a root are the
/// caller's choice, and do not count.
bool AllowedRoots::names_hidden_place(const std::string& path) const {
  const std::string named = normalize_path(path);
  const std::string_view hidden = up_to_last_hidden(named);
  if (hidden.empty()) return false;
  const std::string place = normalize_path(
      join_paths(files_.resolve(std::string(folder_of(hidden))), file_name_of(hidden)));
  return std::ranges::none_of(named_roots_,
                              [&](const std::string& root) { return lies_in(root, hidden); }) &&
         std::ranges::none_of(roots_,
                              [&](const std::string& root) { return lies_in(root, place); });
}

bool lies_in(std::string_view path, std::string_view folder) {
  return part_below(path, folder).has_value();
}

bool is_image_file(const Bytes& bytes, const std::string& path) {
  const auto starts = [&](std::string_view signature) {
    return as_text(bytes.span()).starts_with(signature);
  };
  return std::ranges::any_of(bare_signatures, starts) ||
         image_size({.type = image_type_of(bytes.span(), path), .data = bytes}).has_value();
}

}  // namespace meshkiln
