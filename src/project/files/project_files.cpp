#include "project/files/project_files.hpp"

#include <algorithm>
#include <array>

#include "core/budget.hpp"
#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "core/platform/shared.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "input/allowed_roots.hpp"
#include "input/format_table.hpp"
#include "project/files/scan.hpp"

namespace meshkiln {
namespace {

std::string state_of(FileKind kind) {
  constexpr std::array<const char*, 4> names{"missing", "file", "folder", "other"};
  return names[static_cast<std::size_t>(kind)];
}

std::string state_of(const Result<ProjectFiles::Contents>& contents) {
  if (contents) return to_string(contents->digest);
  return contents.error().code == Code::file_not_found ? "missing" : "unreadable";
}

bool was_opened(std::string_view state) { return state == "unreadable" || parse_digest(state); }

}  // namespace

bool is_outside(std::string_view path) {
  return is_absolute(path) || (normalize_path(path) + "/").starts_with("../");
}

bool is_temporary(std::string_view name) { return name.starts_with('.') && name.ends_with(".tmp"); }

std::string ProjectFiles::on_disk(std::string_view path) const { return join_paths(root_, path); }

Diagnostic ProjectFiles::located(Diagnostic diagnostic, std::string_view source) const {
  diagnostic.where.file = on_disk(diagnostic.where.file.empty() ? source : diagnostic.where.file);
  return diagnostic;
}

std::string ProjectFiles::real_path(const std::string& path) {
  const std::string folder(folder_of(path));
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = real_folders_.try_emplace(folder);
  if (is_new) {
    const std::string real = platform::real_path(on_disk(folder));
    const std::string root = platform::real_path(root_);
    entry->second =
        real.empty() || root.empty() ? normalize_path(folder) : relative_path(root, real);
  }
  return join_paths(entry->second, file_name_of(path));
}

Result<Bytes> ProjectFiles::read(const std::string& path) const {
  const std::string file = on_disk(path);
  Result<Bytes> bytes =
      check_limit("file_bytes", disk_.size(file).value_or(0), file_bytes_).and_then([&] {
        return disk_.read(file);
      });
  if (!bytes) bytes.error().where.file = path;
  return bytes;
}

Result<ProjectFiles::Contents> ProjectFiles::read_and_hash(const std::string& path) {
  if (is_misspelled(path)) return platform::no_such_file(path);
  // Both come before the read, so that a write during it or after it shows in the next stamp.
  const std::optional<platform::FileStamp> stamp = platform::stamp_of(on_disk(path));
  const bool settled = stamp && Stamps::has_settled(*stamp);
  MESHKILN_TRY(Bytes bytes, read(path));
  const Digest digest = digest_of(bytes.span());
  if (settled) stamps_.remember(path, *stamp, digest);
  return Contents{std::move(bytes), digest};
}

FileKind ProjectFiles::kind(const std::string& path) const { return disk_.kind(on_disk(path)); }

bool ProjectFiles::is_misspelled(std::string_view path) const {
  if (!platform::names_ignore_case || is_absolute(path)) return false;
  for (; !path.empty(); path = folder_of(path)) {
    const std::string_view name = file_name_of(path);
    const bool is_name = !name.empty() && name != "." && name != "..";
    if (is_name && platform::stored_name(on_disk(path)) != name) return true;
  }
  return false;
}

std::vector<std::string> ProjectFiles::side_files_in(const std::string& folder) const {
  std::vector<std::string> names = disk_.list(on_disk(folder));
  const LoadOptions built_in;
  std::erase_if(names, [&](const std::string& name) {
    return name.starts_with('.') || name.ends_with(sidecar_suffix) ||
           format_by_extension(name, built_in) != nullptr;
  });
  return names;
}

const FolderIndex& ProjectFiles::index(const std::string& folder) {
  const std::scoped_lock lock(mutex_);
  const auto known = indices_.find(folder);
  return (known != indices_.end() ? known : indices_.emplace(folder, side_files_in(folder)).first)
      ->second;
}

std::string_view ProjectFiles::Tree::top_of(std::string_view folder) const {
  if (is_outside(folder)) return {};
  while (!folder.empty() && !with_project_file.contains(folder)) folder = folder_of(folder);
  return folder;
}

const ProjectFiles::Tree& ProjectFiles::tree() {
  const std::scoped_lock lock(tree_mutex_);
  if (tree_) return *tree_;
  Scan scan = scan_folder(root_, {}).value_or(Scan{});
  Tree found{.folders = std::move(scan.folders)};
  found.folders.emplace_back();
  for (const std::string& path : scan.files) {
    found.names.add(path);
    if (file_name_of(path) == project_file_name) found.with_project_file.emplace(folder_of(path));
    if (!path.ends_with(sidecar_suffix)) continue;
    std::string source = path.substr(0, path.size() - sidecar_suffix.size());
    if (!std::ranges::binary_search(scan.files, source)) found.gone.push_back(std::move(source));
  }
  return tree_.emplace(std::move(found));
}

std::vector<std::string> ProjectFiles::find(const std::string& folder, std::string_view name,
                                            NameMatch match) {
  if (match != NameMatch::nearest) return index(folder).find(name, match);
  return tree().names.nearest(folder, name, tree().top_of(folder));
}

std::vector<std::string> ProjectFiles::folders_around(const std::string& folder) {
  std::vector<std::string> folders = tree().folders;
  const std::string_view top = tree().top_of(folder);
  std::erase_if(folders, [&](const std::string& other) { return !lies_in(other, top); });
  return folders;
}

std::string ProjectFiles::state_now(const Input& input) {
  if (is_misspelled(input.path)) return state_of(FileKind::missing);
  if (!was_opened(input.state)) return state_of(kind(input.path));
  if (const auto stamp = platform::stamp_of(on_disk(input.path))) {
    if (const auto digest = stamps_.recall(input.path, *stamp)) return to_string(*digest);
    const bool settled = Stamps::has_settled(*stamp);
    const auto digest =
        stamp->size <= file_bytes_ ? digest_of_file(on_disk(input.path)) : std::nullopt;
    if (!digest) return "unreadable";
    if (settled) stamps_.remember(input.path, *stamp, *digest);
    return to_string(*digest);
  }
  return state_of(read_and_hash(input.path));
}

void Recorder::record(const std::string& path, std::string state) const {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = inputs_.try_emplace(path, state);
  std::string& known = entry->second;
  if (is_new || known == state) return;
  // Opening says more than asking what is there, and does not contradict it.
  const auto is_there = [](const std::string& s) {
    return s == "file" || s == "folder" || s == "other";
  };
  if (was_opened(known) && is_there(state)) return;
  known = is_there(known) && was_opened(state) ? std::move(state) : "changing";
}

void Recorder::check_against(const Recorder& again) const {
  for (const Input& input : inputs()) {
    const std::scoped_lock lock(again.mutex_);
    const auto other = again.inputs_.find(input.path);
    if (other != again.inputs_.end() && was_opened(input.state)) record(input.path, other->second);
  }
}

Result<Bytes> Recorder::read(const std::string& path) const {
  const Result<ProjectFiles::Contents> contents = files_.read_and_hash(path);
  record(path, state_of(contents));
  // In a copy of the project, an absolute path still names this file, but the pack stands for the
  // copy's.
  if (is_absolute(path)) {
    const std::string own = files_.real_path(path);
    if (!is_outside(own)) record(own, state_of(contents));
  }
  if (!contents) return fail(contents.error());
  return contents->bytes;
}

FileKind Recorder::kind(const std::string& path) const {
  const FileKind kind = files_.is_misspelled(path) ? FileKind::missing : files_.kind(path);
  record(path, state_of(kind));
  return kind;
}

std::vector<std::string> Recorder::list(const std::string& folder) const {
  return find(folder, "", NameMatch::prefix);
}

std::string Recorder::resolve(const std::string& path) const {
  return DiskFileSystem().resolve(files_.on_disk(path));
}

std::optional<std::uint64_t> Recorder::size(const std::string& path) const {
  return DiskFileSystem().size(files_.on_disk(path));
}

std::vector<std::string> Recorder::find(const std::string& folder, std::string_view name,
                                        NameMatch match) const {
  Search search{folder, to_utf8(name), match, files_.find(folder, name, match)};
  const std::scoped_lock lock(mutex_);
  return searches_.try_emplace({folder, search.name, match}, search).first->second.found;
}

std::vector<Input> Recorder::inputs() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Input> inputs;
  for (const auto& [path, state] : inputs_) inputs.push_back({path, state});
  return inputs;
}

std::vector<Search> Recorder::searches() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Search> searches;
  for (const auto& item : searches_) searches.push_back(item.second);
  return searches;
}

}  // namespace meshkiln
