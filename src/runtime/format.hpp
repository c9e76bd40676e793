#pragma once

// What the pack's reader and writer agree on, besides the schema. See docs/pack-format.md.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "meshkiln/runtime/material.hpp"

namespace meshkiln::runtime {

static_assert(std::endian::native == std::endian::little, "packs are used in place");

/// The last two bytes show a transfer that rewrote line ends.
inline constexpr std::array<char, 8> pack_magic{'M', 'K', 'P', 'A', 'C', 'K', '\r', '\n'};
inline constexpr std::size_t blob_alignment = 64;
/// No source's pack starts so, since the stem of its name has no hyphen.
inline constexpr std::string_view shared_pack_prefix = "shared-data-";

struct PackHeader {
  std::array<char, 8> magic = pack_magic;
  std::uint32_t version = pack_version;
  /// With the padding that aligns the first blob.
  std::uint32_t tables_size = 0;
  std::uint64_t file_size = 0;
  std::uint64_t checksum = 0;
};
static_assert(sizeof(PackHeader) == 32);

/// Covers the tables, and the header up to its own checksum.
[[nodiscard]] std::uint64_t header_checksum(const PackHeader& header,
                                            std::span<const std::byte> tables);

/// Of the pieces, one after another.
[[nodiscard]] std::uint64_t data_checksum(std::span<const Bytes> pieces);

/// The bytes of one mip. `format` is not KTX2.
[[nodiscard]] std::uint64_t mip_size(TextureFormat format, std::uint32_t width,
                                     std::uint32_t height);

/// A material's values, numbered as the schema's `Property`, in the form that it stores.
inline constexpr std::size_t property_count = 29;
[[nodiscard]] Vec4 get_property(const Material& material, std::size_t property);
void set_property(Material& material, std::size_t property, Vec4 value);

}  // namespace meshkiln::runtime
