#include "input/file_search.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/budget.hpp"
#include "core/code_page.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "image/image_type.hpp"
#include "input/gzip.hpp"
#include "input/lies_beside.hpp"
#include "input/shared_listings.hpp"

namespace meshkiln {
namespace {

/// No file system takes longer paths, and the bound keeps the work for each path small.
constexpr std::size_t max_path_bytes = 4096;
/// How many of a foreign path's last folders may have been copied along with the model.
constexpr std::size_t max_kept_folders = 3;
/// Links can make the spellings of a path multiply with each part.
constexpr std::size_t max_case_variants = 8;

void add_once(std::vector<std::string>& list, std::string text) {
  if (std::ranges::find(list, text) == list.end()) list.push_back(std::move(text));
}

std::string with_forward_slashes(std::string_view path) {
  std::string result(path);
  std::ranges::replace(result, '\\', '/');
  return result;
}

std::string_view without_file_scheme(std::string_view path) {
  if (!equal_ignoring_case(path.substr(0, 5), "file:")) return path;
  path.remove_prefix(5);
  if (path.starts_with("//")) path.remove_prefix(2);
  if (path.starts_with("localhost/")) path.remove_prefix(9);
  const bool slash_before_drive = path.size() > 2 && path[0] == '/' && path[2] == ':';
  return path.substr(slash_before_drive ? 1 : 0);
}

/// The paths that the author may have meant, the most literal first.
std::vector<std::string> spellings_of(std::string_view authored_path) {
  const std::string slashed = with_forward_slashes(without_quotes(trim(authored_path)));
  const std::string_view path = without_file_scheme(slashed);
  std::vector<std::string> spellings;
  add_once(spellings, without_host(path));
  add_once(spellings, without_host(with_forward_slashes(percent_decode(path))));
  std::erase_if(spellings, [](const std::string& spelling) {
    return spelling.empty() || spelling.size() > max_path_bytes ||
           spelling.find('\0') != std::string::npos;
  });
  return spellings;
}

/// The file names to seek, the most literal first. A folder's path has none.
std::vector<std::string> names_to_seek(std::string_view authored_path, std::string_view encoding) {
  const std::string decoded = percent_decode(without_quotes(trim(authored_path)));
  if (decoded.ends_with('/') || decoded.ends_with('\\')) return {};
  std::vector<std::string> names;
  for (const std::string& spelling : spellings_of(authored_path)) {
    const std::string_view name = file_name_of(spelling);
    add_once(names, std::string(name));
    for (std::string& other : other_spellings(name, encoding)) add_once(names, std::move(other));
  }
  return names;
}

std::vector<std::string_view> parts_of(std::string_view path) {
  std::vector<std::string_view> parts;
  while (!path.empty()) {
    const std::size_t end = std::min(path.find('/'), path.size());
    if (end != 0) parts.push_back(path.substr(0, end));
    path.remove_prefix(std::min(end + 1, path.size()));
  }
  return parts;
}

/// Where a file tends to end up, relative to a folder, once its authored path no longer holds.
std::vector<std::string> guesses_for(std::string_view path, const std::string& model_stem) {
  const std::vector<std::string_view> parts = parts_of(path);
  std::vector<std::string> guesses;
  std::string tail;
  while (guesses.size() < std::min(parts.size(), max_kept_folders + 1)) {
    const std::string_view part = parts[parts.size() - 1 - guesses.size()];
    if (part == ".." || part.ends_with(':')) break;
    tail.insert(0, std::string(part) + (tail.empty() ? "" : "/"));
    guesses.insert(guesses.begin(), tail);
  }
  if (guesses.empty()) return guesses;

  const std::string name = guesses.back();
  guesses.push_back("textures/" + name);
  guesses.push_back(model_stem + ".fbm/" + name);
  return guesses;
}

}  // namespace

std::string_view without_quotes(std::string_view text) {
  const bool quoted =
      text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return quoted ? trim(text.substr(1, text.size() - 2)) : text;
}

FileSearch::FileSearch(const ReadContext& context)
    : context_(context),
      files_(context.files()),
      model_folder_(folder_of(context.path())),
      model_stem_(stem_of(without_gz(context.path()))) {
  for (const std::string& path : context.options().search_paths) {
    search_paths_.push_back(with_forward_slashes(path));
  }
}

FoundFile FileSearch::find(std::string_view authored_path, std::string_view folder) {
  checkpoint();
  const auto [known, is_new] =
      found_.try_emplace({std::string(authored_path), std::string(folder)});
  if (is_new) known->second = try_places(authored_path, folder);
  return known->second;
}

FoundFile FileSearch::try_places(std::string_view authored_path, std::string_view folder) {
  std::vector<std::string> folders;
  if (!folder.empty()) folders.emplace_back(folder);
  add_once(folders, model_folder_);
  for (const std::string& path : search_paths_) add_once(folders, path);

  FoundFile found;
  const auto try_all = [&](const std::vector<std::string>& paths) {
    for (const std::string& base : folders) {
      for (const std::string& path : paths) {
        if (try_place(base, path, found)) return true;
      }
    }
    return false;
  };

  const std::vector<std::string> spellings = spellings_of(authored_path);
  if (try_all(spellings)) return found;
  for (const std::string& spelling : spellings) {
    if (try_all(guesses_for(spelling, model_stem_))) return found;
  }
  // Downloads often hold "source" and "textures" side by side.
  for (const std::string& spelling : spellings) {
    if (try_place(model_folder_, join_paths("../textures", file_name_of(spelling)), found)) break;
  }
  return found;
}

FoundFile FileSearch::find_anywhere(std::string_view authored_path, std::string_view folder) {
  FoundFile guessed = find(authored_path, folder);
  if (guessed.is_allowed) return guessed;

  const std::string start = normalize_path(folder.empty() ? model_folder_ : folder);
  FoundFile found{.path = {}, .tried = guessed.tried};
  const std::vector<std::string> names = names_to_seek(authored_path, context_.options().encoding);
  for (const std::string& name : names) {
    choose(nearest(start, name), authored_path, found);
    if (!found.path.empty() || !found.rivals.empty()) break;
  }
  if (project_ != nullptr) project_->review(authored_path, start, names, found);
  found.is_allowed = !found.path.empty() && looks_allowed(found.path);
  found.substituted = found.is_allowed && found.path != guessed.path;
  return found.is_allowed || guessed.path.empty() ? std::move(found) : std::move(guessed);
}

std::vector<std::string> FileSearch::nearest(const std::string& folder, std::string_view name) {
  if (!nearby_) {
    const ListFolder list = [&](const std::string& path) {
      return names_in(path, "", NameMatch::prefix);
    };
    // A project's index has all but the entries of a source that is an archive.
    std::vector<std::string> tops;
    if (project_ == nullptr) {
      tops = roots().folders(list);
    } else if (lies_in(model_folder_, project_->source())) {
      tops = {project_->source()};
    }
    const FindFolders find_folders = [&](const std::string& path) {
      const bool is_indexed = dynamic_cast<const IndexedFileSystem*>(&files_) != nullptr;
      return is_indexed ? nullptr : listing_of(path).folders();
    };
    nearby_.emplace(files_, tops, list, find_folders);
  }
  std::vector<std::string> paths = nearby_->nearest(folder, name);
  return paths.empty() && project_ != nullptr ? project_->nearest(folder, name) : std::move(paths);
}

/// Among files that are equally near, the folders of the authored path decide, or nothing does.
void FileSearch::choose(std::vector<std::string> paths, std::string_view authored_path,
                        FoundFile& found) {
  const auto is_allowed = [&](const std::string& path) { return looks_allowed(path); };
  if (paths.size() > 1 && std::ranges::any_of(paths, is_allowed)) {
    std::erase_if(paths, std::not_fn(is_allowed));
  }
  // The last spelling has its escapes decoded.
  keep_likeliest(paths, spellings_of(authored_path).back());
  std::erase_if(paths,
                [&](const std::string& path) { return files_.kind(path) != FileKind::file; });
  if (paths.empty()) return;
  if (paths.size() == 1 || !is_allowed(paths[0]) || are_alike(paths)) {
    found.path = std::move(paths[0]);
  } else {
    found.rivals = std::move(paths);
  }
}

bool FileSearch::are_alike(const std::vector<std::string>& paths) {
  const auto [entry, is_new] = alike_.try_emplace(paths);
  if (!is_new) return entry->second;
  const Result<Bytes> first = context_.read_side_file(paths[0]);
  const auto is_same = [&](const std::string& path) {
    const Result<Bytes> other = context_.read_side_file(path);
    return other && as_text(other->span()) == as_text(first->span());
  };
  return entry->second = first && std::all_of(paths.begin() + 1, paths.end(), is_same);
}

std::vector<std::string> FileSearch::beside_model(std::string_view prefix) {
  std::vector<std::string> paths;
  for (const std::string& name : names_in(model_folder_, prefix, NameMatch::prefix)) {
    paths.push_back(normalize_path(join_paths(model_folder_, name)));
  }
  return paths;
}

std::vector<std::string> FileSearch::names_in(const std::string& folder, std::string_view name,
                                              NameMatch match) {
  if (const auto* indexed = dynamic_cast<const IndexedFileSystem*>(&files_)) {
    return indexed->find(normalize_path(folder), name, match);
  }
  return listing_of(folder).find(name, match);
}

FolderListing& FileSearch::listing_of(const std::string& folder) {
  const std::string key = normalize_path(folder);
  std::shared_ptr<FolderListing>& listing = listings_[key];
  if (!listing) listing = SharedListings::of(files_, key);
  return *listing;
}

std::vector<std::string> FileSearch::entries_named(const std::vector<std::string>& folders,
                                                   std::string_view name) {
  std::vector<std::string> paths;
  for (const std::string& folder : folders) {
    if (name == "..") {
      paths.push_back(join_paths(folder, name));
      continue;
    }
    std::vector<std::string> entries = names_in(folder, name, NameMatch::whole);
    for (const std::string& other : other_spellings(name, context_.options().encoding)) {
      if (entries.empty()) entries = names_in(folder, other, NameMatch::whole);
    }
    for (const std::string& entry : entries) {
      if (paths.size() < max_case_variants) paths.push_back(join_paths(folder, entry));
    }
  }
  return paths;
}

std::string FileSearch::find_ignoring_case(const std::string& folder, std::string_view path) {
  std::vector<std::string> matches{folder};
  if (is_absolute(path)) {
    const std::size_t root = path.find('/') + 1;
    matches = {std::string(path.substr(0, root))};
    path.remove_prefix(root);
  }
  for (const std::string_view part : parts_of(path)) matches = entries_named(matches, part);
  for (const std::string& match : matches) {
    std::string place = normalize_path(match);
    if (files_.kind(place) == FileKind::file) return place;
  }
  return {};
}

bool FileSearch::try_place(const std::string& folder, const std::string& path, FoundFile& found) {
  const std::string joined = join_paths(folder, path);
  const std::string place = normalize_path(joined);
  if (std::ranges::find(found.tried, place) != found.tried.end()) return false;
  found.tried.push_back(place);

  const FileKind kind = files_.kind(place);
  std::string file;
  if (kind == FileKind::file || kind == FileKind::other) {
    file = place;
  } else if (joined != place && files_.kind(joined) == FileKind::file) {
    file = joined;  // ".." out of a linked folder leads elsewhere than its spelling says.
  } else {
    file = find_ignoring_case(folder, path);
  }
  const bool usable = !file.empty() && kind != FileKind::other && looks_allowed(file);
  if (usable || found.path.empty()) found.path = std::move(file);
  return found.is_allowed = usable;
}

const AllowedRoots& FileSearch::roots() {
  if (!roots_) roots_.emplace(files_, context_.path(), context_.options());
  return *roots_;
}

/// The name only ranks the candidates. What decides is the content, when the file is read.
bool FileSearch::looks_allowed(const std::string& path) {
  if (lies_beside(files_, path, context_.path())) return true;
  const Reach reach = roots().reach_of(path);
  return reach == Reach::anything ||
         (reach == Reach::images && type_claimed_by(path) != ImageType::unknown);
}

}  // namespace meshkiln
