#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <unordered_set>

#include "core/guard.hpp"
#include "core/native_path.hpp"
#include "core/parallel.hpp"
#include "core/paths.hpp"
#include "core/platform/files.hpp"
#include "core/try.hpp"
#include "core/words.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/project/parts.hpp"
#include "meshkiln/runtime/details.hpp"
#include "project/cook/places.hpp"
#include "project/output/catalog.hpp"
#include "project/output/last_good.hpp"
#include "project/output/output.hpp"
#include "project/output/ownership.hpp"
#include "project/output/profile_record.hpp"
#include "project/sources/parent_loops.hpp"

namespace meshkiln {
namespace {

/// A pack in a part.
struct Piece {
  Receipt receipt{};
  std::string folder{};
};

Result<std::vector<Piece>> read_part(const std::string& folder) {
  Result<std::vector<CatalogPack>> catalog = read_catalog(join_paths(folder, catalog_file_name));
  if (!catalog) {
    catalog.error().hint = "name folders that a cook has written";
    return fail(std::move(catalog.error()));
  }
  std::vector<Piece> pieces;
  for (const CatalogPack& pack : *catalog) {
    const std::string file = join_paths(folder, file_name_of(pack.receipt));
    MESHKILN_TRY(const Bytes text, platform::read_file(file, false));
    MESHKILN_TRY(Receipt receipt, parse_receipt(text, file));
    pieces.push_back({std::move(receipt), folder});
  }
  return pieces;
}

Failure conflict(const Guid& guid, const Piece& first, const Piece& second) {
  const std::string& source = first.receipt.inputs.source;
  Diagnostic error = diagnose(DuplicateGuid{guid, source}, {.file = second.folder});
  if (source == second.receipt.inputs.source) {
    error.message = fmt::format("it and {} hold different cooks of {}", first.folder, source);
    error.hint = "cook all parts from the same files, with the same release";
  } else {
    error.message = fmt::format("{} has the GUID {}, and so has {}", second.receipt.inputs.source,
                                to_string(guid), source);
    error.hint = "run meshkiln import on the project, which gives a copy new IDs";
  }
  return fail(std::move(error));
}

/// Each pack once, although an image file's is in the part of every model that uses it.
Result<std::vector<const Piece*>> distinct_pieces(const std::vector<std::vector<Piece>>& parts) {
  std::vector<const Piece*> pieces;
  std::map<std::string_view, const Piece*> by_name;
  std::map<Guid, const Piece*> owners;
  for (const std::vector<Piece>& part : parts) {
    for (const Piece& piece : part) {
      if (!by_name.emplace(piece.receipt.name, &piece).second) continue;
      pieces.push_back(&piece);
      for (const PackedAsset& asset : piece.receipt.assets) {
        const auto [owner, is_new] = owners.emplace(asset.guid, &piece);
        if (!is_new && !differ_only_in_cutoff(owner->second->receipt.inputs, piece.receipt.inputs))
          return conflict(asset.guid, *owner->second, piece);
      }
    }
  }
  return pieces;
}

Result<void> check_parents(const std::vector<const Piece*>& pieces) {
  // A material's refs are its textures and its parent.
  std::map<Guid, const Piece*> materials;
  Aliases aliases;
  for (const Piece* piece : pieces) {
    aliases.insert(piece->receipt.aliases.begin(), piece->receipt.aliases.end());
    for (const PackedAsset& asset : piece->receipt.assets) {
      if (asset.kind == AssetKind::material) materials[asset.guid] = piece;
    }
  }
  std::map<Guid, Guid> parents;
  for (const Piece* piece : pieces) {
    for (const PackedAsset& asset : piece->receipt.assets) {
      for (const Guid& ref : asset.refs) {
        const Guid id = resolve_alias(aliases, ref);
        if (asset.kind == AssetKind::material && materials.contains(id)) parents[asset.guid] = id;
      }
    }
  }
  const std::vector<Guid> looped = materials_in_loops(parents);
  if (looped.empty()) return {};
  return fail(parent_loop(looped[0], materials[looped[0]]->receipt.inputs.source));
}

/// The one profile that all parts were cooked for.
Result<std::string> common_profile(std::span<const std::filesystem::path> folders) {
  const auto in_words = [](const std::string& profile) {
    return profile.empty() ? "no profile" : "the profile " + profile;
  };
  const std::string first = folders.empty() ? "" : profile_of(from_native(folders[0]));
  for (const std::filesystem::path& folder : folders) {
    const std::string profile = profile_of(from_native(folder));
    if (profile == first) continue;
    return fail(InvalidArgument{"a part", "one for " + in_words(profile),
                                fmt::format("one for {}, as {} is", in_words(first),
                                            from_native(folders[0]))},
                {.file = from_native(folder)});
  }
  return first;
}

/// The IDs of the excluded models among the parts.
std::unordered_set<Guid> excluded_ids(std::span<const std::filesystem::path> folders) {
  std::unordered_set<Guid> ids;
  for (const std::filesystem::path& folder : folders) {
    const Bytes file =
        platform::read_file(from_native(folder / excluded_file_name), false).value_or(Bytes());
    for (std::string_view rest = as_text(file.span()); !rest.empty();) {
      if (const std::optional<Guid> guid = parse_guid(take_line(rest))) ids.insert(*guid);
    }
  }
  return ids;
}

Claim claim_for(const std::vector<const Piece*>& pieces, const std::unordered_set<Guid>& excluded) {
  if (pieces.empty()) {
    return {.guids = excluded,
            .empty = "there is nothing to merge",
            .empty_hint = "check the list of parts"};
  }
  Claim claim{.root = owner_of(pieces.front()->folder), .guids = excluded};
  for (const Piece* piece : pieces) {
    claim.guids.insert(piece->receipt.inputs.guid);
    for (const PackedAsset& asset : piece->receipt.assets) claim.guids.insert(asset.guid);
    for (const auto& alias : piece->receipt.aliases) claim.guids.insert(alias.first);
  }
  return claim;
}

Result<std::vector<Bytes>> read_shared_piece(const Piece& piece, const ContentId& id) {
  const std::string file = join_paths(piece.folder, runtime::shared_pack_name(id));
  Result<Bytes> bytes = platform::read_file(file, true);
  Result<void> sound = bytes ? check_shared_pack(*bytes, file, id) : fail(bytes.error());
  if (sound) return std::vector{std::move(*bytes)};
  sound.error().hint = "cook its model again";
  return fail(std::move(sound.error()));
}

/// False if the output had it already.
Result<bool> copy_piece(const Piece& piece, const Output& output, SharedPacks& shared,
                        Stamps& stamps) {
  const Receipt& receipt = piece.receipt;
  const Receipt* present = output.find(receipt.name);
  if (present != nullptr && to_string(*present) == to_string(receipt) &&
      output.is_intact(receipt, stamps)) {
    return false;
  }
  const std::string file = join_paths(piece.folder, receipt.pack_file());
  MESHKILN_TRY(const Bytes pack, platform::read_file(file, true));
  if (digest_of_pieces({&pack, 1}) != receipt.digest) {
    Diagnostic error =
        diagnose(runtime::PackDamaged{"its digest is not the recorded one"}, {.file = file});
    error.hint = "cook its model again";
    return fail(std::move(error));
  }
  for (const ContentId& id : receipt.shared) {
    MESHKILN_CHECK(shared.provide(id, [&] { return read_shared_piece(piece, id); }));
  }
  MESHKILN_CHECK(output.store(
      receipt, {.pieces = {pack}, .assets = receipt.assets, .shared = receipt.shared}, stamps));
  return true;
}

Result<MergeReport> merge_folders(std::span<const std::filesystem::path> folders,
                                  const MergeOptions& options) {
  if (options.out.empty()) return fail(InvalidArgument{"the output folder", "left out", "named"});
  const Executor& executor = executor_or_default(options.executor);
  std::vector<std::vector<Piece>> parts(folders.size());
  MESHKILN_CHECK(parallel_try(executor, parts.size(), [&](std::size_t i) -> Result<void> {
    if (folders[i].empty()) return fail(Code::empty_path, "a part's path is empty");
    MESHKILN_TRY(parts[i], read_part(from_native(folders[i])));
    return {};
  }));
  MESHKILN_TRY(const std::string profile, common_profile(folders));
  MESHKILN_TRY(const std::vector<const Piece*> pieces, distinct_pieces(parts));
  MESHKILN_CHECK(check_parents(pieces));

  MESHKILN_TRY(const platform::FolderLock lock, claim_output(from_native(options.out), {}));
  const Output output(from_native(options.out), executor);
  const std::unordered_set<Guid> excluded = excluded_ids(folders);
  const Claim claim = claim_for(pieces, excluded);
  MESHKILN_CHECK(check_claim(output, claim));
  MESHKILN_CHECK(record_owner(output, claim));
  Stamps stamps;
  output.load_stamps(stamps);
  SharedPacks shared(output.folder(), stamps);
  std::atomic<std::size_t> copied = 0;
  MESHKILN_CHECK(parallel_try(executor, pieces.size(), [&](std::size_t i) {
    return copy_piece(*pieces[i], output, shared, stamps).map([&](bool did) {
      copied += did ? 1 : 0;
    });
  }));

  std::vector<const Receipt*> receipts;
  receipts.reserve(pieces.size());
  for (const Piece* piece : pieces) receipts.push_back(&piece->receipt);
  MESHKILN_CHECK(output.write(catalog_file_name, catalog_text(receipts)));
  MESHKILN_CHECK(record_profile(output, profile));
  output.save_stamps(stamps);
  std::vector<Diagnostic> warnings = find_retired(output, receipts, excluded);
  for (Diagnostic& dangling : find_dangling(receipts)) warnings.push_back(std::move(dangling));
  return MergeReport{.catalog = to_native(output.on_disk(catalog_file_name)),
                     .packs = receipts.size(),
                     .copied = copied,
                     .pruned = output.prune(receipts),
                     .warnings = std::move(warnings)};
}

}  // namespace

Result<MergeReport> merge_parts(std::span<const std::filesystem::path> parts,
                                const MergeOptions& options) {
  return guarded([&] { return merge_folders(parts, options); });
}

}  // namespace meshkiln
