#include "project/output/output.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/output_file.hpp"
#include "core/parallel.hpp"
#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "core/platform/files.hpp"
#include "core/try.hpp"

namespace meshkiln {
namespace {

constexpr std::size_t receipts_per_task = 32;

/// No source has such a path.
std::string stamp_key(const Receipt& receipt) { return "//" + receipt.name; }

bool is_own_temporary(std::string_view name) {
  if (!is_temporary(name)) return false;
  // Between the leading dot and ".PID-N.tmp" stands the target's name.
  const std::string_view target = stem_of(stem_of(name.substr(1)));
  return is_output_file(target, pack_suffix) || is_output_file(target, receipt_suffix) ||
         target == catalog_file_name || target == stamps_file_name || target == owner_file_name ||
         target == sidecars_file_name || target == excluded_file_name ||
         target == profile_file_name;
}

}  // namespace

Output::Output(std::string folder, const Executor& executor)
    : folder_(std::move(folder)), catalog_(read_catalog(on_disk(catalog_file_name))) {
  std::vector<std::string> names = DiskFileSystem().list(folder_);
  std::erase_if(names,
                [](const std::string& name) { return !is_output_file(name, receipt_suffix); });
  std::vector<std::optional<Receipt>> found(names.size());
  parallel_ranges(executor, names.size(), receipts_per_task, [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) {
      const Result<Bytes> bytes = platform::read_file(on_disk(names[i]), false);
      if (!bytes) continue;
      Result<Receipt> receipt = parse_receipt(*bytes, names[i]);
      if (receipt && receipt->receipt_file() == names[i]) found[i] = std::move(*receipt);
    }
  });
  for (std::optional<Receipt>& receipt : found) {
    if (receipt) receipts_.emplace(std::string(receipt->name), std::move(*receipt));
  }
  for (const auto& item : receipts_) by_source_.emplace(item.second.inputs.guid, &item.second);
}

std::string Output::on_disk(std::string_view name) const { return join_paths(folder_, name); }

const Receipt* Output::find(const std::string& name) const {
  const auto found = receipts_.find(name);
  return found != receipts_.end() ? &found->second : nullptr;
}

std::vector<const Receipt*> Output::receipts_of(const Guid& source,
                                                std::string_view texture) const {
  std::vector<const Receipt*> receipts;
  for (auto [at, end] = by_source_.equal_range(source); at != end; ++at) {
    if (at->second->inputs.texture == texture) receipts.push_back(at->second);
  }
  return receipts;
}

std::vector<const Receipt*> Output::published() const {
  std::set<std::string_view> named;
  if (catalog_) {
    for (const CatalogPack& pack : *catalog_) named.insert(pack.receipt);
  }
  std::vector<const Receipt*> receipts;
  for (const auto& item : receipts_) {
    if (!catalog_ || named.contains(item.second.receipt_file())) receipts.push_back(&item.second);
  }
  return receipts;
}

bool Output::is_intact(const Receipt& receipt, Stamps& stamps) const {
  for (const ContentId& id : receipt.shared) {
    if (!check_shared_pack(folder_, id, stamps)) return false;
  }
  const std::string path = on_disk(receipt.pack_file());
  const std::optional<platform::FileStamp> stamp = platform::stamp_of(path);
  if (!stamp) return false;
  if (const auto known = stamps.recall(stamp_key(receipt), *stamp)) return *known == receipt.digest;
  if (digest_of_file(path) != receipt.digest) return false;
  stamps.remember(stamp_key(receipt), *stamp, receipt.digest);
  return true;
}

Result<Receipt> Output::store(Receipt receipt, WrittenPack pack, Stamps& stamps) const {
  receipt.digest = digest_of_pieces(pack.pieces);
  receipt.assets = std::move(pack.assets);
  receipt.shared = std::move(pack.shared);
  receipt.name = receipt.inputs.output_name();
  const std::array<OutputFile, 2> files{
      {{on_disk(receipt.receipt_file()), {to_bytes(to_string(receipt))}},
       {on_disk(receipt.pack_file()), std::move(pack.pieces)}}};
  MESHKILN_CHECK(write_files(files));
  if (const auto stamp = platform::stamp_of(files[1].path)) {
    stamps.remember(stamp_key(receipt), *stamp, receipt.digest);
  }
  return receipt;
}

Result<void> Output::write(std::string_view name, std::string text) const {
  const Result<Bytes> present = platform::read_file(on_disk(name), false);
  if (present && as_text(present->span()) == text) return {};
  const OutputFile file{on_disk(name), {to_bytes(std::move(text))}};
  return write_files({&file, 1});
}

void Output::load_stamps(Stamps& stamps) const {
  if (const auto saved = platform::read_file(on_disk(stamps_file_name), false)) stamps.load(*saved);
}

void Output::save_stamps(const Stamps& stamps) const {
  if (auto saved = stamps.save()) static_cast<void>(write(stamps_file_name, std::move(*saved)));
}

std::size_t Output::prune(std::span<const Receipt* const> kept) const {
  std::vector<std::string_view> names;
  std::set<ContentId> needed;
  for (const Receipt* receipt : kept) {
    names.emplace_back(receipt->name);
    needed.insert(receipt->shared.begin(), receipt->shared.end());
  }
  std::ranges::sort(names);
  const auto is_spare = [&](std::string_view name, std::string_view suffix) {
    return is_output_file(name, suffix) &&
           !std::ranges::binary_search(names, name.substr(0, name.size() - suffix.size()));
  };
  std::size_t packs = 0;
  for (const std::string& name : DiskFileSystem().list(folder_)) {
    const std::optional<ContentId> shared = parse_shared_pack_name(name);
    if (shared && needed.contains(*shared)) continue;
    const bool pack = is_spare(name, pack_suffix);
    if (!pack && !is_spare(name, receipt_suffix) && !is_own_temporary(name)) continue;
    if (platform::remove_entry(on_disk(name)) && pack && !shared) ++packs;
  }
  return packs;
}

}  // namespace meshkiln
