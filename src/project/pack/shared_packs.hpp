#pragma once

// Large data goes into files that are named after it, so that each is stored once in a folder
// whoever cooks it, and in whatever order. See docs/pack-format.md.

#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "meshkiln/project/pack_options.hpp"
#include "meshkiln/runtime/pack.hpp"
#include "project/files/stamps.hpp"

namespace meshkiln {

using runtime::ContentId;

/// The reverse of `runtime::shared_pack_name`.
[[nodiscard]] std::optional<ContentId> parse_shared_pack_name(std::string_view name);

/// Checks every byte of the shared pack of `id`. `path` is for messages.
[[nodiscard]] Result<void> check_shared_pack(const Bytes& bytes, const std::string& path,
                                             const ContentId& id);
/// The same for the one in a folder, which is not read if its stamp is known.
[[nodiscard]] Result<void> check_shared_pack(const std::string& folder, const ContentId& id,
                                             Stamps& stamps);

/// Adds shared packs to a folder during one cook or merge. Any thread may call. Whoever holds one
/// of its locks is running, so waiting for it cannot stall an executor.
class SharedPacks {
 public:
  /// `stamps` must outlive it.
  SharedPacks(std::string folder, Stamps& stamps) : folder_(std::move(folder)), stamps_(stamps) {}

  /// Writes the pieces that `make` gives, unless the folder has that pack and it is sound.
  [[nodiscard]] Result<void> provide(const ContentId& id,
                                     const std::function<Result<std::vector<Bytes>>()>& make);

  /// What has become of one picture under one choice of options.
  struct Texture {
    TextureOptions options{};
    /// Held while it is encoded.
    std::mutex mutex{};
    /// Set once it is in the folder.
    ContentId content{};
  };

  /// `source` covers all else that the encoding depends on.
  [[nodiscard]] Texture& texture(const Digest& source, const TextureOptions& options);

 private:
  std::string folder_;
  Stamps& stamps_;
  std::mutex mutex_;
  std::map<ContentId, std::mutex> writing_;
  std::map<std::string, std::list<Texture>> textures_;
};

}  // namespace meshkiln
