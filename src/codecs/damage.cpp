#include "codecs/damage.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "codecs/gpu_texture.hpp"
#include "codecs/pixels.hpp"
#include "core/try.hpp"
#include "image/fields.hpp"
#include "image/image_size.hpp"
#include "image/image_type.hpp"

namespace meshkiln {
namespace {

// Each of these says what is wrong with a file whose header is sound, or nothing.

constexpr std::string_view is_cut_short = "is cut short";

/// Whether `size` bytes from `at` lie before `end`.
bool fits(std::uint64_t at, std::uint64_t size, std::uint64_t end) {
  return at <= end && size <= end - at;
}

std::string_view png_damage(ImageFields in) {
  // A chunk is its length, its name, its data and the CRC of those two.
  for (std::size_t at = 8;;) {
    const std::size_t size = in.be32(at);
    if (!fits(at, std::uint64_t{12} + size, in.file.size())) return is_cut_short;
    // Decoders skip a damaged chunk whose name starts in lower case.
    const bool is_critical = (in.byte(at + 4) & 0x20U) == 0;
    if (is_critical && libdeflate_crc32(0, &in.file[at + 4], 4 + size) != in.be32(at + 8 + size)) {
      return "has a chunk with a wrong checksum";
    }
    if (in.has(at + 4, "IEND")) return {};
    at += 12 + size;
  }
}

std::string_view jpeg_damage(ImageFields in) {
  bool has_scan = false;
  // Within a scan, 0xFF is followed only by zero or a restart marker, and neither has a length.
  for (std::size_t at = 2; (at = in.file.find('\xFF', at)) != std::string_view::npos;) {
    const std::uint32_t marker = in.byte(++at);
    if (marker == 0xD9) return has_scan ? "" : "has no texels";
    has_scan |= marker == 0xDA;
    const bool has_length = marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD9);
    if (has_length) at += 1 + in.be16(at + 1);
  }
  return is_cut_short;
}

std::string_view webp_damage(ImageFields in) {
  const std::uint64_t end = std::uint64_t{8} + in.le32(4);
  if (end > in.file.size()) return is_cut_short;
  // A chunk is its name, its length, and its data padded to an even length.
  for (std::size_t at = 12; fits(at, 8, end);) {
    const std::size_t size = in.le32(at + 4);
    if (!fits(at + 8, size, end)) return "has a chunk that runs past its end";
    at += 8 + size + size % 2;
  }
  return {};
}

std::string_view ktx2_damage(ImageFields in) {
  const std::size_t end = in.file.size();
  constexpr std::size_t level_index = 80;
  constexpr std::size_t entry_bytes = 24;
  const std::uint64_t levels = std::max(in.le32(40), 1U);
  // Offset and length of the format descriptor, the key-value data and the codec's global data.
  if (!fits(in.le32(48), in.le32(52), end) || !fits(in.le32(56), in.le32(60), end) ||
      !fits(in.le64(64), in.le64(72), end) || !fits(level_index, levels * entry_bytes, end)) {
    return is_cut_short;
  }
  for (std::size_t level = 0; level < levels; ++level) {
    const std::size_t entry = level_index + level * entry_bytes;
    if (!fits(in.le64(entry), in.le64(entry + 8), end)) return is_cut_short;
  }
  return {};
}

std::string_view damage_of(const Image& image, ImageSize size) {
  const ImageFields in{as_text(image.data.span())};
  if (lacks_texels(image, size)) return is_cut_short;
  const std::optional<GpuTexture> texture = gpu_texture_of(image);
  if (texture && texture->is_cut_short(size)) return is_cut_short;
  if (image.type == ImageType::png) return png_damage(in);
  if (image.type == ImageType::jpeg) return jpeg_damage(in);
  if (image.type == ImageType::webp) return webp_damage(in);
  if (image.type == ImageType::ktx2) return ktx2_damage(in);
  // The header says where the runs start, and how many bytes they take.
  if (has_bmp_runs(image) && !fits(in.le32(10), in.le32(34), in.file.size())) return is_cut_short;
  return {};
}

}  // namespace

Result<void> check_undamaged(const Image& image) {
  MESHKILN_TRY(const ImageSize size, image_size(image));
  const std::string_view damage = damage_of(image, size);
  if (damage.empty()) return {};
  return fail_to_load(image,
                      "its " + std::string(name_of(image.type)) + " data " + std::string(damage));
}

}  // namespace meshkiln
