#include "project/output/recovery.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "core/paths.hpp"
#include "input/side_file_kinds.hpp"
#include "project/identity/join.hpp"
#include "project/output/profile_record.hpp"
#include "project/sources/bridged.hpp"
#include "project/sources/open_project.hpp"
#include "project/sources/source_search.hpp"

namespace meshkiln {
namespace {

// The file is the tag, then for each source its path, a zero, the size of its sidecar in decimal
// digits, a line feed and the sidecar.
constexpr std::string_view copies_tag = "meshkiln sidecars 1\n";

using Copies = std::map<std::string, Bytes, std::less<>>;

/// As many as are whole.
Copies read_copies(const std::string& folder) {
  const Bytes file =
      DiskFileSystem(ReadMode::copy).read(join_paths(folder, sidecars_file_name)).value_or(Bytes());
  const std::string_view text = as_text(file.span());
  Copies copies;
  if (!text.starts_with(copies_tag)) return copies;
  for (std::size_t at = copies_tag.size(); at < text.size();) {
    const std::size_t path_end = text.find('\0', at);
    const std::size_t size_end = text.find('\n', path_end);
    if (size_end == std::string_view::npos) break;
    std::size_t size = 0;
    std::from_chars(&text[path_end + 1], &text[size_end], size);
    if (size >= text.size() - size_end) break;
    copies.emplace(text.substr(at, path_end - at), file.slice(size_end + 1, size));
    at = size_end + 1 + size;
  }
  return copies;
}

/// A receipt has the IDs and keys of a sidecar, and neither its settings nor its hashes.
void add_receipt(Project& project, const Receipt& receipt, Source& lost) {
  const CookInputs& inputs = receipt.inputs;
  Sidecar& sidecar = lost.sidecar;
  if (sidecar.guid && sidecar.guid != inputs.guid) return;
  sidecar.guid = inputs.guid;
  if (!inputs.texture.empty()) sidecar.importer = image_importer;
  sidecar.aliases.insert(receipt.aliases.begin(), receipt.aliases.end());
  const bool in_order = inputs.texture.empty() && is_unchanged(project.files, inputs);
  for (const PackedAsset& asset : receipt.assets) {
    Entry entry{asset.guid, asset.kind, asset.key};
    const std::string name = asset.key.substr(asset.key.find(':') + 1);
    entry.name = name.substr(0, name.rfind('#'));
    if (!entry.is_labelled()) entry.name = name;
    sidecar.assets.push_back(std::move(entry));
    if (in_order) lost.guids_in_order.push_back(asset.guid);
  }
  sort_entries(sidecar.assets);
  for (const Diagnostic& warning : receipt.warnings) {
    if (warning.code != Code::texture_missing) continue;
    const Json detail = parse_json(to_bytes(warning.detail_json), {}).value_or(Json());
    if (!sidecar.side_files.missing) sidecar.side_files.missing.emplace();
    sidecar.side_files.missing->emplace(string_or_empty(find_member(detail, "path")));
  }
}

/// When a source's GUID was made, in milliseconds since 1970.
std::int64_t time_of(const Guid& guid) {
  std::int64_t time = 0;
  for (std::size_t i = 0; i < 6; ++i) time = time * 256 + guid.bytes[i];
  return time;
}

/// The sidecars of earlier cooks whose GUIDs no source holds, by the path that their source had.
class LostSidecars {
 public:
  LostSidecars(Project& project, const Output& output) : project_(project) {
    for (const Source* source : project.all_sources()) {
      scanned_[source->path] = source;
      hold(source->sidecar);
    }
    const std::vector<const Receipt*> published = output.published();
    const auto catalog = platform::stamp_of(output.on_disk(catalog_file_name));
    for (const Receipt* receipt : published) {
      published_.insert(receipt->inputs.source);
      if (catalog && is_remade(receipt->inputs, *catalog)) remade_.insert(receipt->inputs.source);
    }
    for (const auto& [path, text] : read_copies(output.folder())) {
      if (!lacks_sidecar(path)) continue;
      Result<Sidecar> sidecar = parse_sidecar(text, {});
      if (sidecar && held_.insert(sidecar->guid).second)
        by_path[path].sidecar = std::move(*sidecar);
    }
    std::set<std::pair<std::string, std::string>> seen;
    for (const Receipt* receipt : published) {
      const CookInputs& inputs = receipt->inputs;
      if (held_.contains(inputs.guid) || !lacks_sidecar(inputs.source)) continue;
      if (seen.emplace(inputs.source, inputs.texture).second)
        add_receipt(project, *receipt, by_path[inputs.source]);
    }
  }

  [[nodiscard]] bool was_published(const std::string& path) const {
    return published_.contains(path);
  }

  std::map<std::string, Source> by_path;

 private:
  void hold(const Sidecar& sidecar) {
    held_.insert(sidecar.guid);
    for (const auto& alias : sidecar.aliases) held_.insert(alias.first);
  }

  /// Whether the very file that was cooked has been given new IDs since.
  [[nodiscard]] bool is_remade(const CookInputs& inputs, const platform::FileStamp& catalog) const {
    const auto source = scanned_.find(inputs.source);
    if (held_.contains(inputs.guid) || source == scanned_.end()) return false;
    return source->second->sidecar_state == SidecarState::own &&
           time_of(source->second->sidecar.guid) >= catalog.modified / 1'000'000 &&
           is_unchanged(project_.files, inputs);
  }

  [[nodiscard]] bool lacks_sidecar(const std::string& path) const {
    if (is_outside(path) || project_.hides(path)) return false;
    const auto source = scanned_.find(path);
    if (source == scanned_.end())
      return project_.files.kind(sidecar_path(path)) == FileKind::missing;
    return !source->second->error &&
           (source->second->sidecar_state == SidecarState::none || remade_.contains(path));
  }

  Project& project_;
  std::map<std::string_view, const Source*> scanned_;
  std::set<Guid> held_;
  std::set<std::string_view> published_;
  std::set<std::string_view> remade_;
};

void restore(Source& source, Source lost) {
  if (source.has_ids()) {
    Result<Sidecar> joined = join_sidecars(source.sidecar, lost.sidecar);
    if (!joined) {
      // Only settings can disagree, and the newer ones are meant.
      lost.sidecar.settings.clear();
      joined = join_sidecars(source.sidecar, lost.sidecar);
    }
    lost = {.sidecar = std::move(joined.value())};
  }
  source.sidecar_state = SidecarState::recovered;
  source.sidecar = std::move(lost.sidecar);
  source.guids_in_order = std::move(lost.guids_in_order);
}

Source* source_at(Project& project, const std::string& path, bool is_image) {
  if (is_image) return project.files.kind(path) == FileKind::file ? &project.image(path) : nullptr;
  const auto model = std::ranges::lower_bound(project.models, path, {}, &Source::path);
  return model != project.models.end() && model->path == path ? &*model : nullptr;
}

/// Receipts know the content of images that have no sidecar, such as those in a packed map.
void note_published(Project& project, const Output& output) {
  std::set<std::string_view> seen;
  std::multimap<std::string, std::string> gone;
  for (const Receipt* receipt : output.published()) {
    project.published.insert(receipt->inputs.guid);
    for (const Input& input : receipt->inputs.files) {
      const std::string& path = input.path;
      if (!parse_digest(input.state) || project.images.contains(path)) continue;
      if (!is_named_as(SideFileKind::image, path) || !seen.insert(path).second) continue;
      if (project.renames.contains(path) || is_outside(path)) continue;
      if (project.files.kind(path) == FileKind::missing) gone.emplace(input.state, path);
    }
  }
  if (gone.empty()) return;
  for (const auto& image : project.images) {
    const std::string& path = image.first;
    const auto [first, last] =
        gone.equal_range(project.files.state_now({path, to_string(Digest{})}));
    for (auto old = first; old != last; ++old) {
      std::string& heir = project.renames.try_emplace(old->second, path).first->second;
      const std::string_view folder = folder_of(old->second);
      if (steps_between(folder, path) < steps_between(folder, heir)) heir = path;
    }
  }
}

}  // namespace

void admit_published_strays(Project& project, const Output& output) {
  if (project.strays.empty()) return;
  for (const Receipt* receipt : output.published()) {
    const CookInputs& inputs = receipt->inputs;
    if (!inputs.texture.empty() || !std::ranges::binary_search(project.strays, inputs.source))
      continue;
    project.images.erase(inputs.source);
    admit_stray(project, inputs.source);
  }
}

void recover_sidecars(Project& project, const Output& output, const Executor& executor) {
  admit_published_strays(project, output);
  LostSidecars all(project, output);
  std::vector<Source> just_gone;
  for (auto& [path, lost] : all.by_path) {
    if (Source* source = source_at(project, path, lost.sidecar.importer == image_importer)) {
      restore(*source, std::move(lost));
    } else if (project.files.kind(path) == FileKind::missing) {
      (all.was_published(path) ? just_gone : project.deleted)
          .push_back({path, SidecarState::recovered, std::move(lost.sidecar)});
    }
  }
  adopt_orphans(project, just_gone, executor);
  project.deleted.insert(project.deleted.end(), just_gone.begin(), just_gone.end());
  note_renamed_images(project);
  note_published(project, output);
}

void recover_from_default_output(Project& project, const Executor& executor) {
  const std::string folder = latest_default_output(project.files.root());
  if (!folder.empty()) recover_sidecars(project, Output(folder, executor), executor);
}

void recover_from_other_profile(Project& project, const std::string& own,
                                const Executor& executor) {
  const std::string folder = latest_default_output(project.files.root());
  if (folder.empty() || folder == own) return;
  const Copies copies = read_copies(folder);
  const auto is_new = [](const Source& model) { return model.sidecar_state == SidecarState::none; };
  const auto is_lost = [&](const auto& image) {
    return is_new(image.second) && copies.contains(image.first);
  };
  if (std::ranges::none_of(project.models, is_new) &&
      std::ranges::none_of(project.images, is_lost) && project.strays.empty())
    return;
  recover_sidecars(project, Output(folder, executor), executor);
  // These are about the output that is being cooked.
  project.deleted.clear();
  project.published.clear();
}

Result<void> keep_sidecars(const Project& project, const Output& output) {
  Copies copies = read_copies(output.folder());
  for (const Source* source : project.all_sources()) {
    if (source->sidecar_state == SidecarState::own) copies[source->path] = source->text;
  }
  std::string text(copies_tag);
  for (const auto& [path, sidecar] : copies) {
    text.append(path).append(1, '\0').append(std::to_string(sidecar.size())).append(1, '\n');
    text += as_text(sidecar.span());
  }
  return output.write(sidecars_file_name, std::move(text));
}

}  // namespace meshkiln
