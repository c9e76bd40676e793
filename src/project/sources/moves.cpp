#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/paths.hpp"
#include "core/share_memory.hpp"
#include "core/try.hpp"
#include "meshkiln/project/details.hpp"
#include "project/identity/match.hpp"
#include "project/identity/migration.hpp"
#include "project/identity/reconcile.hpp"
#include "project/sources/load_source.hpp"
#include "project/sources/open_project.hpp"

namespace meshkiln {
namespace {

/// What a file is known by, on either side of a move. Materials do not count, since a model often
/// moves ahead of its textures.
struct Fingerprint {
  Source* source = nullptr;
  std::set<std::uint64_t> contents{};
  /// The sum over the names of its meshes and clips.
  std::uint64_t names = 0;
  bool taken = false;

  void add(AssetKind kind, const std::string& name, std::uint64_t content) {
    if (kind != AssetKind::mesh && kind != AssetKind::clip) return;
    contents.insert(content);
    if (!name.empty()) names += hash_text(name);
  }

  [[nodiscard]] std::uint64_t content() const {
    std::uint64_t hash = 0;
    for (const std::uint64_t part : contents) hash = mix(hash, part);
    return hash;
  }
  [[nodiscard]] std::uint64_t stem() const { return hash_text(fold_name(stem_of(source->path))); }
};

/// The values by which a file can match. It matches another that has any of them.
using Marks = std::vector<std::uint64_t>;

Marks if_known(std::uint64_t evidence, std::uint64_t more = 0) {
  return evidence == 0 ? Marks() : Marks{mix(evidence, more)};
}

class Adoption {
 public:
  Adoption(const Project& project, std::vector<Fingerprint> orphans,
           std::vector<Fingerprint> sources)
      : project_(project), orphans_(std::move(orphans)), sources_(std::move(sources)) {}

  /// Pairs the files that are alone on both sides with a mark and that `accepts`. Returns the other
  /// groups.
  template <class MarksOf, class Accepts>
  std::vector<MatchGroup> pair(const MarksOf& marks_of, const Accepts& accepts) {
    std::map<std::uint64_t, MatchGroup> groups;
    const auto gather = [&](const std::vector<Fingerprint>& side, auto list) {
      for (std::size_t i = 0; i < side.size(); ++i) {
        if (side[i].taken) continue;
        for (const std::uint64_t mark : marks_of(side[i])) (groups[mark].*list).push_back(i);
      }
    };
    gather(orphans_, &MatchGroup::entries);
    gather(sources_, &MatchGroup::assets);
    std::vector<MatchGroup> ambiguous_groups;
    for (auto& item : groups) {
      MatchGroup& group = item.second;
      if (group.entries.empty() || group.assets.empty()) continue;
      Fingerprint& orphan = orphans_[group.entries[0]];
      Fingerprint& source = sources_[group.assets[0]];
      if (group.entries.size() + group.assets.size() > 2) {
        ambiguous_groups.push_back(std::move(group));
      } else if (!orphan.taken && !source.taken && accepts(orphan, source)) {
        adopt(orphan, source);
      }
    }
    return ambiguous_groups;
  }

  template <class MarksOf>
  std::vector<MatchGroup> pair(const MarksOf& marks_of) {
    return pair(marks_of, [](const Fingerprint&, const Fingerprint&) { return true; });
  }

  void refuse(const MatchGroup& tie) {
    const Source& orphan = *orphans_[tie.entries[0]].source;
    // There is no file to move, so the candidates count as new, and the cook names the lost IDs.
    if (orphan.sidecar_state == SidecarState::recovered) return;
    const bool image = orphan.sidecar.importer == image_importer;
    const auto typed = [&](const Source& source) {
      return shell_word(project_.files.on_disk(sidecar_path(source.path)));
    };
    KeyConflict conflict{
        .key = orphan.path,
        .command = fmt::format("mv {} {}", typed(orphan), typed(*sources_[tie.assets[0]].source))};
    for (const std::size_t i : tie.entries) {
      conflict.guids.push_back(orphans_[i].source->sidecar.guid);
      orphans_[i].taken = true;
    }
    for (const std::size_t i : tie.assets) {
      conflict.conflicts.push_back(
          {image ? AssetKind::texture : AssetKind::scene, sources_[i].source->path, 0});
    }
    const Diagnostic error = diagnose(AmbiguousSourceKey{std::move(conflict)});
    for (const std::size_t i : tie.assets) {
      sources_[i].source->error = error;
      sources_[i].taken = true;
    }
  }

 private:
  static void adopt(Fingerprint& orphan, Fingerprint& source) {
    orphan.taken = source.taken = true;
    const bool on_disk = orphan.source->sidecar_state == SidecarState::own;
    source.source->sidecar_state = on_disk ? SidecarState::adopted : SidecarState::recovered;
    source.source->origin = orphan.source->path;
    if (on_disk) source.source->text = orphan.source->text;
    source.source->sidecar = std::move(orphan.source->sidecar);
    orphan.source->sidecar_state = SidecarState::none;
  }

  const Project& project_;
  std::vector<Fingerprint> orphans_;
  std::vector<Fingerprint> sources_;
};

bool mostly_alike(const Fingerprint& a, const Fingerprint& b) {
  const auto shared = std::ranges::count_if(
      a.contents, [&](std::uint64_t content) { return b.contents.contains(content); });
  return static_cast<std::size_t>(shared) * 2 >= std::max(a.contents.size(), b.contents.size());
}

void match_files(Adoption adoption) {
  // On Windows and macOS this is the same file.
  adoption.pair(
      [](const Fingerprint& file) { return Marks{hash_text(fold_name(file.source->path))}; });
  adoption.pair([](const Fingerprint& file) { return if_known(file.content(), file.stem()); });
  for (const MatchGroup& tie :
       adoption.pair([](const Fingerprint& file) { return if_known(file.content()); })) {
    adoption.refuse(tie);
  }
  // Edited as well: saved in another format, moved under its name, or with most parts untouched.
  adoption.pair([](const Fingerprint& file) {
    return file.contents.empty() ? Marks()
                                 : if_known(file.stem(), hash_text(folder_of(file.source->path)));
  });
  adoption.pair([](const Fingerprint& file) { return if_known(file.names, file.stem()); });
  adoption.pair(
      [](const Fingerprint& file) { return Marks(file.contents.begin(), file.contents.end()); },
      mostly_alike);
}

void study_model(Project& project, Fingerprint& fingerprint, const std::vector<Entry>& stored) {
  const std::string& path = fingerprint.source->path;
  const auto describe = [&](Reading reading) -> Result<Described> {
    const Recorder files(project.files);
    const LoadOptions options = options_for(
        reading, read_settings(project.defaults.settings_of(path), {}).value_or(Settings{}).load);
    // NOLINTNEXTLINE(misc-const-correctness): the load uses it.
    SourceSearch search(project, *fingerprint.source, files);
    MESHKILN_TRY(const Model model,
                 load_in_project(project, search, options, files, serial_executor()));
    return describe_model(model, list_assets(model.scene));
  };
  Result<Described> described = describe(Reading::for_fingerprints);
  if (!described) return;
  // Materials are no part of a file's fingerprint.
  described->materials_corrected = false;
  keep_stored_fingerprints(*described, stored, [&] { return describe(Reading::as_release_0_1); });
  checkpoint();
  for (const SourceAsset& asset : described->assets) {
    fingerprint.add(asset.kind, asset.name, asset.traits.content);
  }
}

void study_image(Project& project, Fingerprint& fingerprint) {
  const Result<Bytes> bytes = project.files.read(fingerprint.source->path);
  if (bytes) fingerprint.contents = {image_file_content(*bytes)};
}

void adopt_kind(Project& project, std::vector<Source>& left, const std::vector<Source*>& sources,
                bool images, const Executor& executor) {
  std::vector<Fingerprint> orphans;
  std::vector<Entry> stored;
  for (Source& orphan : left) {
    if (!orphan.has_ids() || (orphan.sidecar.importer == image_importer) != images) continue;
    Fingerprint& fingerprint = orphans.emplace_back(Fingerprint{&orphan});
    for (const Entry& entry : orphan.sidecar.assets) {
      stored.push_back(entry);
      if (images) fingerprint.contents = {entry.traits.content};
      fingerprint.add(entry.kind, entry.name, entry.traits.content);
    }
  }
  if (orphans.empty()) return;
  std::vector<Fingerprint> bare;
  for (Source* source : sources) {
    if (source->sidecar_state == SidecarState::none && !source->error) bare.push_back({source});
  }
  const Limits& limits = project.options.limits;
  // A file that cannot be studied matches nothing, and fails when it is imported.
  static_cast<void>(share_memory(limits.memory_bytes, executor, bare.size(), [&](std::size_t i) {
    images ? study_image(project, bare[i]) : study_model(project, bare[i], stored);
  }));
  match_files(Adoption(project, std::move(orphans), std::move(bare)));
}

}  // namespace

std::uint64_t image_file_content(const Bytes& file) { return hash_bytes(file.span()); }

void adopt_orphans(Project& project, std::vector<Source>& orphans, const Executor& executor) {
  if (orphans.empty()) return;
  std::vector<Source*> models;
  for (Source& model : project.models) models.push_back(&model);
  adopt_kind(project, orphans, models, false, executor);
  std::vector<Source*> images;
  for (auto& image : project.images) images.push_back(&image.second);
  adopt_kind(project, orphans, images, true, executor);
  std::erase_if(orphans, [](const Source& orphan) { return !orphan.has_ids(); });
}

}  // namespace meshkiln
