#include "project/cook/recovery.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "core/paths.hpp"
#include "project/cook/ownership.hpp"
#include "project/identity/join.hpp"
#include "project/identity/moves.hpp"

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
}

/// When a source's GUID was made, in milliseconds since 1970.
std::int64_t time_of(const Guid& guid) {
  std::int64_t time = 0;
  for (std::size_t i = 0; i < 6; ++i) time = time * 256 + guid.bytes[i];
  return time;
}

/// The sidecars of the last cook whose GUIDs no source holds, by the path that their source had.
std::map<std::string, Source> lost_sidecars(Project& project, const Output& output, bool joins) {
  const auto catalog = platform::stamp_of(output.on_disk(catalog_file_name));
  const auto is_remade = [&](const Source& source) {
    return joins && catalog && source.standing == Standing::own &&
           time_of(source.sidecar.guid) >= catalog->modified / 1'000'000;
  };
  std::set<Guid> held;
  std::set<std::string_view> with_sidecar;
  for (const Source* source : project.all_sources()) {
    if ((source->has_ids() && !is_remade(*source)) || source->error)
      with_sidecar.insert(source->path);
    held.insert(source->sidecar.guid);
    for (const auto& alias : source->sidecar.aliases) held.insert(alias.first);
  }
  const auto is_in_sight = [&](const std::string& path) {
    return !with_sidecar.contains(path) && !project.hides(path);
  };
  std::map<std::string, Source> lost;
  for (const auto& [path, text] : read_copies(output.folder())) {
    if (!is_in_sight(path)) continue;
    Result<Sidecar> sidecar = parse_sidecar(text, {});
    if (!sidecar || !held.insert(sidecar->guid).second) continue;
    lost[path].sidecar = std::move(*sidecar);
  }
  std::set<std::string> cooked;
  for (const Receipt* receipt : output.published()) {
    const CookInputs& inputs = receipt->inputs;
    if (held.contains(inputs.guid) || !is_in_sight(inputs.source)) continue;
    if (!cooked.insert(inputs.source + '\0' + inputs.texture).second) continue;
    add_receipt(project, *receipt, lost[inputs.source]);
  }
  return lost;
}

void restore(Source& source, Source lost) {
  if (source.has_ids()) {
    Result<Sidecar> joined = join_sidecars(source.sidecar, lost.sidecar);
    if (!joined) return;
    lost = {.sidecar = std::move(*joined)};
  }
  source.standing = Standing::recovered;
  source.sidecar = std::move(lost.sidecar);
  source.guids_in_order = std::move(lost.guids_in_order);
}

Source* source_at(Project& project, const std::string& path, bool is_image) {
  if (is_image) return project.files.kind(path) == FileKind::file ? &project.image(path) : nullptr;
  const auto model = std::ranges::lower_bound(project.models, path, {}, &Source::path);
  return model != project.models.end() && model->path == path ? &*model : nullptr;
}

}  // namespace

void recover_sidecars(Project& project, const Output& output, bool joins,
                      const Executor& executor) {
  std::vector<Source> homeless;
  for (auto& [path, lost] : lost_sidecars(project, output, joins)) {
    Source* source = source_at(project, path, lost.sidecar.importer == image_importer);
    if (source == nullptr) {
      homeless.push_back({path, Standing::recovered, std::move(lost.sidecar)});
    } else if (source->standing != Standing::copied && !source->error) {
      restore(*source, std::move(lost));
    }
  }
  // Their sources may have moved. Those that nobody takes were deleted, and are no orphans.
  std::swap(project.orphans, homeless);
  adopt_orphans(project, executor);
  project.orphans = std::move(homeless);
}

void recover_from_default_output(Project& project, const Executor& executor) {
  const std::string folder = project.files.on_disk(default_output_name);
  const std::string root = DiskFileSystem().resolve(project.files.root());
  const std::string owner = owner_of(folder);
  const bool at_home = DiskFileSystem().resolve(folder) == join_paths(root, default_output_name);
  if (owner.empty() ? at_home : owner == root) {
    recover_sidecars(project, Output(folder, executor), false, executor);
  }
}

Result<void> keep_sidecars(const Project& project, const Output& output,
                           std::span<const Receipt* const> published) {
  const Copies earlier = read_copies(output.folder());
  Copies copies;
  for (const Source* source : project.all_sources()) {
    if (source->standing == Standing::own) copies.emplace(source->path, source->text);
  }
  for (const Receipt* receipt : published) {
    const auto copy = earlier.find(receipt->inputs.source);
    if (copy != earlier.end()) copies.insert(*copy);
  }
  std::string text(copies_tag);
  for (const auto& [path, sidecar] : copies) {
    text.append(path).append(1, '\0').append(std::to_string(sidecar.size())).append(1, '\n');
    text += as_text(sidecar.span());
  }
  return output.write(sidecars_file_name, std::move(text));
}

}  // namespace meshkiln
