#include "project/pack/shared_packs.hpp"

#include <algorithm>

#include "core/output_file.hpp"
#include "core/paths.hpp"
#include "core/platform/files.hpp"
#include "core/try.hpp"
#include "runtime/format.hpp"
#include "runtime/shared_data.hpp"

namespace meshkiln {
namespace {

/// No source has such a path.
std::string shared_stamp_key(const ContentId& id) { return "//" + runtime::shared_pack_name(id); }

}  // namespace

std::optional<ContentId> parse_shared_pack_name(std::string_view name) {
  if (!name.starts_with(runtime::shared_pack_prefix)) return std::nullopt;
  const auto digest = parse_digest(stem_of(name.substr(runtime::shared_pack_prefix.size())));
  if (!digest) return std::nullopt;
  const ContentId id{digest->high, digest->low};
  return name == runtime::shared_pack_name(id) ? std::optional(id) : std::nullopt;
}

Result<void> check_shared_pack(const Bytes& bytes, const std::string& path, const ContentId& id) {
  MESHKILN_TRY(const runtime::Pack pack, runtime::open_shared_pack(bytes, path, id));
  return pack.verify();
}

Result<void> check_shared_pack(const std::string& folder, const ContentId& id, Stamps& stamps) {
  const std::string path = join_paths(folder, runtime::shared_pack_name(id));
  const std::optional<platform::FileStamp> stamp = platform::stamp_of(path);
  if (stamp && stamps.recall(shared_stamp_key(id), *stamp)) return {};
  MESHKILN_TRY(const Bytes bytes, platform::read_file(path, true));
  MESHKILN_CHECK(check_shared_pack(bytes, path, id));
  if (stamp) stamps.remember(shared_stamp_key(id), *stamp, {});
  return {};
}

Result<void> SharedPacks::provide(const ContentId& id,
                                  const std::function<Result<std::vector<Bytes>>()>& make) {
  std::unique_lock all(mutex_);
  std::mutex& own = writing_[id];
  all.unlock();
  const std::scoped_lock lock(own);
  if (check_shared_pack(folder_, id, stamps_)) return {};
  MESHKILN_TRY(std::vector<Bytes> pieces, make());
  const OutputFile file{join_paths(folder_, runtime::shared_pack_name(id)), std::move(pieces)};
  MESHKILN_CHECK(write_files({&file, 1}));
  if (const auto stamp = platform::stamp_of(file.path)) {
    stamps_.remember(shared_stamp_key(id), *stamp, {});
  }
  return {};
}

SharedPacks::Texture& SharedPacks::texture(const Digest& source, const TextureOptions& options) {
  const std::scoped_lock lock(mutex_);
  std::list<Texture>& encodings = textures_[to_string(source)];
  const auto same = std::ranges::find(encodings, options, &Texture::options);
  if (same != encodings.end()) return *same;
  Texture& added = encodings.emplace_back();
  added.options = options;
  return added;
}

}  // namespace meshkiln
