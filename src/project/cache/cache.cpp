#include "project/cache/cache.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/budget.hpp"
#include "core/guard.hpp"
#include "core/paths.hpp"
#include "core/platform/files.hpp"
#include "core/platform/stamps.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/runtime/pack.hpp"
#include "project/cache/url.hpp"

namespace meshkiln::cache {
namespace {

constexpr const char* pack_path = "pack";
constexpr const char* receipt_path = "receipt.json";

// They bound the memory that a cache can make a cook take. Nothing larger is shared.
constexpr std::uint64_t largest_receipt = std::uint64_t{16} << 20;
constexpr std::uint64_t largest_pack = std::uint64_t{2} << 30;

/// Limits are in no fingerprint, but an image beyond them can become a placeholder in a pack.
/// `memory_bytes` changes no pack, and its default differs between machines.
std::string key_prefix(Limits limits) {
  limits.memory_bytes = 0;
  using Numbers = std::array<std::uint64_t, sizeof(Limits) / sizeof(std::uint64_t)>;
  std::string text = "meshkiln cache 1";
  for (const std::uint64_t limit : std::bit_cast<Numbers>(limits)) {
    text += " " + std::to_string(limit);
  }
  return text;
}

Fault unsound(const std::string& how) { return damaged("an entry", how); }

bool is_described_by(const runtime::Pack& pack, const Receipt& receipt) {
  const auto is_packed = [&](const PackedAsset& asset) {
    const runtime::PackEntry* packed = pack.find(asset.guid);
    return packed != nullptr && packed->kind == asset.kind && packed->key == asset.key &&
           std::ranges::equal(packed->refs, asset.refs);
  };
  return digest_of(pack.bytes().span()) == receipt.digest && pack.source() == receipt.inputs.guid &&
         pack.shared_needs() == receipt.shared && pack.assets().size() == receipt.assets.size() &&
         std::ranges::all_of(receipt.assets, is_packed);
}

/// Empty unless the entry has each shared pack of the receipt.
std::optional<std::vector<BlobId>> shared_blobs(const ActionResult& files, const Receipt& receipt) {
  std::vector<BlobId> blobs;
  for (const ContentId& id : receipt.shared) {
    const auto file = files.find(runtime::shared_pack_name(id));
    if (file == files.end() || file->second.size > largest_pack) return std::nullopt;
    blobs.push_back(file->second);
  }
  return blobs;
}

/// Otherwise a pack could take over the GUID of another source's asset.
bool has_own_ids(const Receipt& receipt, const Sidecar& sidecar) {
  std::vector<std::pair<Guid, AssetKind>> own;
  for (const Entry& entry : sidecar.assets) {
    const std::string& texture = receipt.inputs.texture;
    if (texture.empty() || entry.key == texture) own.emplace_back(entry.guid, entry.kind);
  }
  std::vector<std::pair<Guid, AssetKind>> claimed;
  for (const PackedAsset& asset : receipt.assets) claimed.emplace_back(asset.guid, asset.kind);
  std::ranges::sort(own);
  std::ranges::sort(claimed);
  return own == claimed;
}

}  // namespace

Result<std::unique_ptr<Cache>> Cache::open(const CacheOptions& options, const Limits& limits) {
  using namespace std::chrono_literals;
  if (options.location.empty()) return nullptr;
  if (options.timeout < 1ms || options.timeout > 24h) {
    return fail(InvalidArgument{"the cache's timeout",
                                std::to_string(options.timeout.count()) + " ms",
                                "from a millisecond to a day"});
  }
  if (!is_url(options.location)) {
    // A colon after more than a drive letter is a port or a password, which must not be printed.
    const std::size_t colon = options.location.find(':');
    if (colon > 1 && colon < options.location.find('/')) {
      return fail(InvalidArgument{"the cache", "an address without a scheme",
                                  "a folder, or a URL that starts with http:// or https://"});
    }
    return std::make_unique<Cache>(open_folder_store(options), options, limits);
  }
  MESHKILN_TRY(std::unique_ptr<Store> store, open_http_store(options));
  return std::make_unique<Cache>(std::move(store), options, limits);
}

Cache::Cache(std::unique_ptr<Store> store, const CacheOptions& options, const Limits& limits)
    : connection_(std::move(store), options), key_prefix_(key_prefix(limits)) {}

std::string Cache::exact_key(const std::string& name) const {
  return key_prefix_ + " exact " + name;
}

std::string Cache::latest_key(CookInputs inputs) const {
  inputs.files.clear();
  inputs.textures.clear();
  inputs.refused = 0;
  return key_prefix_ + " latest " + inputs.output_name();
}

bool Cache::has_room_for(std::uint64_t bytes) {
  const Budget* budget = Budget::current();
  if (budget == nullptr || bytes <= budget->room()) return true;
  connection_.note(
      {Loss::one_file, "a pack is too large to pass through the cache within memory_bytes",
       "raise it with --limit memory_bytes=VALUE; the source was cooked here, and not shared"});
  return false;
}

std::optional<Record> Cache::read_entry(const std::string& key) {
  const Budget::Entry uncounted(nullptr);
  const std::optional<ActionResult> files = connection_.get_entry(key);
  if (!files) return std::nullopt;
  const auto pack = files->find(pack_path);
  const auto described = files->find(receipt_path);
  if (pack == files->end() || pack->second.size > largest_pack || described == files->end() ||
      described->second.size > largest_receipt) {
    connection_.note(unsound("does not name a pack and a receipt"));
    return std::nullopt;
  }
  const std::optional<Bytes> text = connection_.get_blob(described->second);
  if (!text) return std::nullopt;
  Result<Receipt> receipt = guarded([&] { return parse_receipt(*text, receipt_path); });
  if (receipt && (key == exact_key(receipt->name) || key == latest_key(receipt->inputs))) {
    if (auto shared = shared_blobs(*files, *receipt)) {
      return Record{std::move(*receipt), pack->second, std::move(*shared)};
    }
    connection_.note(unsound("does not name the shared packs of its receipt"));
    return std::nullopt;
  }
  connection_.note(unsound("has no receipt for the inputs that it is filed under"));
  return std::nullopt;
}

std::optional<Record> Cache::find(const std::string& name) { return read_entry(exact_key(name)); }

std::optional<Record> Cache::find_latest(const CookInputs& inputs) {
  return read_entry(latest_key(inputs));
}

std::optional<Bytes> Cache::download(const BlobId& blob) {
  // What arrives over a network is copied as it grows.
  if (!has_room_for(2 * blob.size)) return std::nullopt;
  std::shared_ptr<void> memory = count_memory(2 * blob.size);
  const Budget::Entry counted_above(nullptr);
  const std::optional<Bytes> bytes = connection_.get_blob(blob);
  if (!bytes) return std::nullopt;
  return Bytes(bytes->span(), std::make_shared<std::pair<Bytes, std::shared_ptr<void>>>(
                                  *bytes, std::move(memory)));
}

std::optional<WrittenPack> Cache::fetch(const Record& entry, const Sidecar& sidecar,
                                        SharedPacks& shared) {
  const Receipt& receipt = entry.receipt;
  const std::optional<Bytes> bytes = download(entry.pack);
  if (!bytes) return std::nullopt;
  const Result<runtime::Pack> pack = runtime::Pack::open(*bytes);
  if (!pack || !pack->verify() || !is_described_by(*pack, receipt) ||
      !has_own_ids(receipt, sidecar)) {
    connection_.note(unsound("has a pack that does not fit its receipt or its source"));
    return std::nullopt;
  }
  for (std::size_t i = 0; i < entry.shared.size(); ++i) {
    const auto get = [&]() -> Result<std::vector<Bytes>> {
      const std::optional<Bytes> data = download(entry.shared[i]);
      if (data && check_shared_pack(*data, {}, receipt.shared[i])) return std::vector{*data};
      if (data) connection_.note(unsound("has a shared pack that does not fit its name"));
      return fail(Code::cache_unavailable, "the cache lacks a shared pack");
    };
    if (!shared.provide(receipt.shared[i], get)) return std::nullopt;
  }
  return WrittenPack{.pieces = {*bytes}, .assets = receipt.assets, .shared = receipt.shared};
}

std::optional<BlobId> Cache::upload(const std::string& file,
                                    const std::function<bool(const Bytes&)>& is_sound) {
  const std::uint64_t size = platform::stamp_of(file).value_or(platform::FileStamp()).size;
  if (size > largest_pack || !has_room_for(size)) return std::nullopt;
  const std::shared_ptr<void> memory = count_memory(size);
  const Budget::Entry counted_above(nullptr);
  const Result<Bytes> bytes = guarded([&] { return platform::read_file(file, false); });
  return bytes && is_sound(*bytes) ? connection_.put_blob(*bytes) : std::nullopt;
}

std::optional<BlobId> Cache::upload_shared(const std::string& file, const ContentId& id) {
  std::unique_lock all(mutex_);
  Upload& own = uploads_[id];
  all.unlock();
  const std::scoped_lock lock(own.mutex);
  if (own.tried) return own.blob;
  own.blob = upload(
      file, [&](const Bytes& bytes) { return check_shared_pack(bytes, file, id).has_value(); });
  own.tried = true;
  return own.blob;
}

void Cache::share(const Receipt& receipt, const std::string& pack_file) {
  const bool torn = std::ranges::count(receipt.inputs.files, "changing", &Input::state) != 0;
  if (torn || !connection_.writes()) return;
  const Bytes text = to_bytes(to_string(receipt));
  if (text.size() > largest_receipt) return;

  // Blobs go first, so that no entry names one that is not there yet.
  ActionResult entry;
  const auto add = [&](std::string name, const std::optional<BlobId>& blob) {
    if (blob) entry[std::move(name)] = *blob;
    return blob.has_value();
  };
  for (const ContentId& id : receipt.shared) {
    const std::string name = runtime::shared_pack_name(id);
    if (!add(name, upload_shared(join_paths(folder_of(pack_file), name), id))) return;
  }
  const auto is_recorded = [&](const Bytes& pack) {
    return digest_of(pack.span()) == receipt.digest;
  };
  if (!add(pack_path, upload(pack_file, is_recorded))) return;
  const Budget::Entry uncounted(nullptr);
  if (!add(receipt_path, connection_.put_blob(text))) return;
  connection_.put_entry(exact_key(receipt.name), entry);
  if (receipt.inputs.texture.empty()) connection_.put_entry(latest_key(receipt.inputs), entry);
}

void Cache::offer(const Receipt& receipt, const std::string& pack_file) {
  if (connection_.writes() && !connection_.has_entry(exact_key(receipt.name))) {
    share(receipt, pack_file);
  }
}

void Cache::add_warning(std::vector<Diagnostic>& warnings) const {
  if (auto warning = connection_.warning()) warnings.push_back(std::move(*warning));
}

}  // namespace meshkiln::cache
