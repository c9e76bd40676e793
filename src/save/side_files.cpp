#include "save/side_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "image/image_type.hpp"
#include "meshkiln/file_system.hpp"

namespace meshkiln {
namespace {

/// Leaves room for a second part, a number and a temporary suffix within 255 bytes.
constexpr std::size_t max_part_bytes = 80;

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

/// `text` as part of a file name: each run of other characters becomes one underscore.
std::string name_part(std::string_view text, bool keep_non_ascii, std::string_view fallback) {
  std::string part;
  for (const char c : text) {
    if (is_plain(c) || (keep_non_ascii && !is_ascii(c))) {
      // A leading dash would read as an option of an MTL statement.
      if (c != '-' || !part.empty()) part += c;
    } else if (!part.empty() && part.back() != '_') {
      part += '_';
    }
  }
  part.resize(std::min(part.size(), max_part_bytes));
  while (!part.empty() && (part.back() == '_' || !is_utf8(part))) part.pop_back();
  return part.empty() ? std::string(fallback) : part;
}

std::string image_part(const Image& image) {
  std::string path = image.authored_path.empty() ? image.name : image.authored_path;
  std::ranges::replace(path, '\\', '/');
  return name_part(stem_of(path), false, "image");
}

std::string numbered(const std::string& stem, std::size_t number, std::string_view extension) {
  return number == 1 ? stem + std::string(extension)
                     : fmt::format("{}-{}{}", stem, number, extension);
}

/// Whether a model with this stem could have given a file this name. A list that was copied from
/// another model, or forged, proves nothing about other files.
bool is_named_after(std::string_view name, std::string_view stem) {
  if (!lowercase(name).starts_with(lowercase(stem))) return false;
  const bool is_image = type_claimed_by(name) != ImageType::unknown;
  if (!is_image && side_file_kind(name) == SideFileKind::image) return false;
  const std::string_view rest = name.substr(stem.size());
  return rest.find_first_of("._-") == 0 && std::ranges::count(rest, '.') == 1 &&
         std::ranges::all_of(rest, [](char c) { return is_plain(c) || c == '.'; });
}

/// Also true of a link that leads nowhere.
bool is_occupied(const std::string& path) {
  return platform::kind_at(path) != FileKind::missing || platform::is_link(path);
}

}  // namespace

SideFiles::SideFiles(std::string model_path, InputFiles inputs)
    : model_path_(std::move(model_path)),
      stem_(name_part(stem_of(model_path_), true, "model")),
      inputs_(std::move(inputs)),
      folder_(DiskFileSystem().list(std::string(folder_of(model_path_)))) {
  std::ranges::sort(folder_);
  for (const std::string& name : folder_) spellings_.try_emplace(lowercase(name), name);
  for (const auto& [name, checksum] : read_side_file_list(model_path_)) {
    if (!is_named_after(name, stem_) || !has_checksum(path_of(name), checksum)) continue;
    ours_.emplace(name, checksum);
    spellings_[lowercase(name)] = name;
  }
}

std::string SideFiles::add_companion(std::string_view extension, std::vector<Bytes> pieces) {
  std::string name = add(stem_, extension, std::move(pieces));
  std::rotate(added_.begin(), added_.end() - 1, added_.end());
  return name;
}

std::string SideFiles::add_image(const Image& image) {
  const std::string label = image_part(image);
  const std::string_view type = image.type == ImageType::jpeg ? "jpg" : name_of(image.type);
  return add(label.starts_with(stem_ + "_") ? label : stem_ + "_" + label, "." + std::string(type),
             {image.data});
}

const SideFileList& SideFiles::close() {
  // One that has to stay is still listed, so that it can be used again or removed once it is free.
  for (const auto& [name, checksum] : ours_) {
    if (taken_.contains(lowercase(name))) continue;
    if (is_read_only(path_of(name)) || is_needed_by_others(name)) {
      list_.emplace(name, checksum);
    } else {
      obsolete_.push_back(name);
    }
  }
  return list_;
}

Result<void> SideFiles::write(std::vector<Bytes> model_pieces, bool force, Saved& saved) && {
  std::vector<OutputFile> files{{.path = model_path_, .pieces = std::move(model_pieces)}};
  saved.files.push_back(to_native(model_path_));
  for (Added& added : added_) {
    saved.files.push_back(to_native(added.file.path));
    if (added.is_kept) {
      saved.kept.push_back(saved.files.back());
    } else {
      if (!force) MESHKILN_CHECK(check_overwrite(added.file.path, inputs_));
      files.push_back(std::move(added.file));
    }
  }
  MESHKILN_CHECK(write_files(files));
  for (const std::string& name : obsolete_) {
    const std::string path = path_of(name);
    if (platform::remove_entry(path)) saved.removed.push_back(to_native(path));
  }
  return {};
}

std::string SideFiles::add(const std::string& stem, std::string_view extension,
                           std::vector<Bytes> pieces) {
  const std::string checksum = checksum_of(pieces);
  // Resuming the count keeps thousands of images with one name from being quadratic.
  std::size_t& number = last_numbers_[lowercase(numbered(stem, 1, extension))];
  while (true) {
    std::string name = numbered(stem, ++number, extension);
    const std::string folded = lowercase(name);
    if (taken_.contains(folded)) continue;
    // Where letter case counts today, the folder may yet be checked out where it does not.
    if (const auto there = spellings_.find(folded); there != spellings_.end()) name = there->second;
    const Action action = action_for(name, checksum);
    if (action == Action::avoid) continue;

    // A file that merely has the right bytes may be the artist's only copy, and is not listed.
    if (action == Action::write || ours_.contains(name)) list_.emplace(name, checksum);
    taken_.insert(folded);
    added_.push_back({{path_of(name), std::move(pieces)}, action == Action::keep});
    return name;
  }
}

std::string SideFiles::path_of(std::string_view name) const {
  return join_paths(folder_of(model_path_), name);
}

SideFiles::Action SideFiles::action_for(const std::string& name, const std::string& checksum) {
  const std::string path = path_of(name);
  if (!is_occupied(path)) return Action::write;
  const auto own = ours_.find(name);
  if (own == ours_.end()) return has_checksum(path, checksum) ? Action::keep : Action::avoid;
  if (own->second != checksum) return is_needed_by_others(name) ? Action::avoid : Action::write;
  // Written again if it may be, since a build system expects its outputs to be new.
  return is_read_only(path) || inputs_.find(path) != nullptr ? Action::keep : Action::write;
}

// NOLINTBEGIN(misc-no-recursion): only an image asks about a library, which asks about nothing.
bool SideFiles::is_needed_by_others(const std::string& name) {
  return inputs_.find(path_of(name)) != nullptr ||
         used_by_others(side_file_kind(name)).contains(lowercase(name));
}

const std::set<std::string>& SideFiles::used_by_others(SideFileKind kind) {
  const auto [entry, is_new] = used_by_others_.try_emplace(kind);
  if (!is_new) return entry->second;
  for (const std::string& name : folder_) {
    if (!can_use(name, kind) || name == file_name_of(model_path_)) continue;
    // Our own material library goes with the model, unless something else holds on to it.
    if (ours_.contains(name) && !is_needed_by_others(name)) continue;
    std::set<std::string> used = side_files_named_in(path_of(name), stem_);
    if (!used.empty() && !leads_to_model(name)) entry->second.merge(used);
  }
  return entry->second;
}
// NOLINTEND(misc-no-recursion)

bool SideFiles::leads_to_model(const std::string& name) const {
  // A link in the model's place is replaced, and what it led to stays a model of its own.
  if (platform::is_link(model_path_)) return false;
  const DiskFileSystem disk;
  return disk.resolve(path_of(name)) == disk.resolve(model_path_);
}

}  // namespace meshkiln
