#pragma once

// A catalog and its packs in one file. See docs/bundles.md.

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "meshkiln/file_system.hpp"
#include "meshkiln/limits.hpp"

namespace meshkiln::runtime {

inline constexpr std::array<char, 8> bundle_magic{'M', 'K', 'B', 'N', 'D', 'L', '\r', '\n'};
inline constexpr std::uint32_t bundle_version = 1;
inline constexpr std::string_view bundle_catalog_name = "catalog.json";

struct BundleHeader {
  std::array<char, 8> magic = bundle_magic;
  std::uint32_t version = bundle_version;
  std::uint32_t member_count = 0;
  std::uint64_t file_size = 0;
  /// The index ends the file: a `BundleRecord` for each member, and then their names.
  std::uint64_t index_size = 0;
  std::array<std::uint64_t, 3> reserved{};
  std::uint64_t checksum = 0;
};
static_assert(sizeof(BundleHeader) == 64);

enum class BundleMethod : std::uint32_t { stored, zstd };

/// Members follow each other, so none can overlap another.
struct BundleRecord {
  /// In the file, without the padding.
  std::uint64_t stored_size = 0;
  std::uint64_t size = 0;
  /// Of the stored bytes and their padding.
  std::uint64_t checksum = 0;
  BundleMethod method = BundleMethod::stored;
  std::uint32_t name_size = 0;
};
static_assert(sizeof(BundleRecord) == 32);

/// Covers the index, and the header up to its own checksum.
[[nodiscard]] std::uint64_t index_checksum(const BundleHeader& header,
                                           std::span<const std::byte> index);

/// Whether a file starts as a bundle does.
[[nodiscard]] bool is_bundle(std::span<const std::byte> file);

/// A bundle as a folder, which has the path of the file.
class Bundle final : public FileSystem {
 public:
  /// Checks the header and the index. Fails with `pack_damaged` or `pack_too_new`.
  [[nodiscard]] static Result<Bundle> open(const Bytes& file, std::string path,
                                           const Limits& limits);

  [[nodiscard]] std::string catalog_path() const;

  /// A stored pack is a part of the file, and has checksums of its own. Anything else is verified
  /// first. Also fails with `pack_damaged` or `limit_exceeded`.
  [[nodiscard]] Result<Bytes> read(const std::string& path) const override;
  [[nodiscard]] FileKind kind(const std::string& path) const override;
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override;

  /// Hashes a member as it is stored. With `open`, doing so for all covers each byte of the file.
  [[nodiscard]] Result<void> verify(const std::string& path) const;

 private:
  struct Member {
    BundleRecord record;
    /// With the padding.
    Bytes bytes;
  };

  Bundle(std::string path, const Limits& limits) : path_(std::move(path)), limits_(limits) {}
  [[nodiscard]] Result<void> read_index(std::uint32_t count, std::span<const std::byte> index,
                                        Bytes data);
  [[nodiscard]] Result<const Member*> find(const std::string& path) const;

  std::string path_;
  Limits limits_;
  /// By name.
  std::map<std::string, Member, std::less<>> members_;
};

}  // namespace meshkiln::runtime
