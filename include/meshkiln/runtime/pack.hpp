#pragma once

// One pack file and its table of contents. Games load assets through `Registry` instead.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/bytes.hpp"
#include "meshkiln/guid.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln::runtime {

/// The newest version of the format that this release reads, and the one that it writes.
inline constexpr std::uint32_t pack_version = 2;

/// A 128-bit hash of an asset's data, whatever its GUID, name or source. It is the same on every
/// machine, but may change between releases.
struct ContentId {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  /// False for nil, which says nothing of the data.
  explicit operator bool() const { return (high | low) != 0; }
  friend bool operator==(const ContentId&, const ContentId&) = default;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied "< 0" for a pointer.
  friend auto operator<=>(const ContentId&, const ContentId&) = default;
};

/// 32 hex digits.
[[nodiscard]] MESHKILN_API std::string to_string(const ContentId& id);

/// The name of the file that holds this data for all packs beside it.
[[nodiscard]] MESHKILN_API std::string shared_pack_name(const ContentId& id);

/// What every asset has. The views point into its pack.
struct AssetInfo {
  Guid guid{};
  AssetKind kind = AssetKind::mesh;
  /// Such as "mesh:Door".
  std::string_view key{};
  /// As the author wrote it. May be empty.
  std::string_view name{};
  /// The author's custom properties as JSON text, or empty.
  std::string_view extras{};
  /// The assets that it names: sorted, each once.
  std::span<const Guid> refs{};
  /// Equal for textures or clips that are the same but for their names, and for meshes with the
  /// same buffers. Nil for the other kinds.
  ContentId content{};
};

/// A line of a pack's table of contents.
struct PackEntry : AssetInfo {
  /// A FlatBuffer that describes the asset.
  std::span<const std::byte> body{};
  /// Its blobs, and their XXH3-64.
  std::span<const std::byte> data{};
  std::uint64_t checksum = 0;
  /// Whether its data is in the file `shared_pack_name(content)`. `data` is then empty, and so is
  /// the `body` of a texture or clip.
  bool shared = false;
};

class MESHKILN_API Pack {
 public:
  /// Checks the header and the tables, and touches no blob. `path` is for messages. The bytes are
  /// used in place if they start at a multiple of 16, and copied otherwise.
  ///
  /// Fails with `pack_damaged` or `pack_too_new`.
  [[nodiscard]] static Result<Pack> open(Bytes bytes, std::string path = {});

  [[nodiscard]] const Bytes& bytes() const { return bytes_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  /// The GUID of the file that it was cooked from.
  [[nodiscard]] const Guid& source() const { return source_; }
  /// Nil if it holds no scene.
  [[nodiscard]] const Guid& default_scene() const { return default_scene_; }
  /// By kind, and then in the source's order.
  [[nodiscard]] std::span<const PackEntry> assets() const { return assets_; }
  /// Null if there is none.
  [[nodiscard]] const PackEntry* find(const Guid& guid) const;
  /// The `content` of its `shared` assets: sorted, each once. Each names a file that it needs.
  [[nodiscard]] std::vector<ContentId> shared_needs() const;
  /// What a shared pack holds in place of assets, without GUID, key or name. Null for any other.
  [[nodiscard]] const PackEntry* shared_data() const {
    return shared_data_ ? &*shared_data_ : nullptr;
  }

  /// Hashes every blob. With `open`, this covers each byte of the file. Fails with `pack_damaged`.
  [[nodiscard]] Result<void> verify() const;
  /// The same for the blobs of one of `assets()`.
  [[nodiscard]] Result<void> verify(const PackEntry& asset) const;

 private:
  Pack() = default;
  [[nodiscard]] Result<void> read_contents(std::span<const std::byte> tables,
                                           std::span<const std::byte> data);

  Bytes bytes_;
  std::string path_;
  Guid source_;
  Guid default_scene_;
  std::vector<PackEntry> assets_;
  std::optional<PackEntry> shared_data_;
  /// Positions in `assets_`.
  std::vector<std::uint32_t> by_guid_;
};

}  // namespace meshkiln::runtime

template <>
struct std::hash<meshkiln::runtime::ContentId> {
  std::size_t operator()(const meshkiln::runtime::ContentId& id) const noexcept {
    return std::hash<std::uint64_t>()(id.low);
  }
};
