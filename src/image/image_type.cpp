#include "image/image_type.hpp"

#include <array>
#include <utility>

#include "core/paths.hpp"
#include "core/text.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln {
namespace {

using namespace std::string_view_literals;

constexpr std::array<std::string_view, 13> type_names{"unknown", "png", "jpeg", "webp", "ktx2",
                                                      "tga",     "bmp", "psd",  "gif",  "hdr",
                                                      "tiff",    "dds", "exr"};

constexpr std::array<std::pair<std::string_view, ImageType>, 14> signatures{{
    {"\x89PNG\r\n\x1A\n", ImageType::png},
    {"\xFF\xD8\xFF", ImageType::jpeg},
    {"\xABKTX 20\xBB\r\n\x1A\n", ImageType::ktx2},
    {"8BPS", ImageType::psd},
    {"GIF87a", ImageType::gif},
    {"GIF89a", ImageType::gif},
    {"#?RADIANCE", ImageType::hdr},
    {"#?RGBE", ImageType::hdr},
    {"II*\0"sv, ImageType::tiff},
    {"MM\0*"sv, ImageType::tiff},
    {"II+\0"sv, ImageType::tiff},
    {"MM\0+"sv, ImageType::tiff},
    {"DDS \x7C\0\0\0"sv, ImageType::dds},
    {"v/1\x01", ImageType::exr},
}};

bool is_one_of(char byte, std::string_view allowed) {
  return allowed.find(byte) != std::string_view::npos;
}

/// Whether the palette flag, the kind of image and the bits per texel are ones that TGA has.
bool has_tga_header(std::string_view file) {
  return file.size() >= 18 && is_one_of(file[1], "\0\1"sv) &&
         is_one_of(file[2], "\x01\x02\x03\x09\x0A\x0B") &&
         is_one_of(file[16], "\x08\x0F\x10\x18\x20");
}

/// "BM" alone starts many a text; the size of the header that follows is a small number.
bool has_bmp_header(std::string_view file) {
  return file.size() >= 18 && file.starts_with("BM") && file.substr(15, 3) == "\0\0\0"sv;
}

}  // namespace

ImageType image_type_of(std::span<const std::byte> bytes, std::string_view file_name) {
  const std::string_view file = as_text(bytes);
  for (const auto& [signature, type] : signatures) {
    if (file.starts_with(signature)) return type;
  }
  if (file.size() >= 12 && file.starts_with("RIFF") && file.substr(8, 4) == "WEBP") {
    return ImageType::webp;
  }
  if (has_bmp_header(file)) return ImageType::bmp;
  const bool confirmed =
      type_claimed_by(file_name) == ImageType::tga || file.ends_with("TRUEVISION-XFILE.\0"sv);
  return confirmed && has_tga_header(file) ? ImageType::tga : ImageType::unknown;
}

std::string_view name_of(ImageType type) {
  const auto index = static_cast<std::size_t>(type);
  return type_names[index < type_names.size() ? index : 0];
}

ImageType type_claimed_by(std::string_view file_name) {
  const std::string extension = extension_of(file_name);
  if (extension.empty()) return ImageType::unknown;
  if (extension == ".jpg") return ImageType::jpeg;
  if (extension == ".tif") return ImageType::tiff;
  for (std::size_t i = 0; i < type_names.size(); ++i) {
    if (extension.substr(1) == type_names[i]) return static_cast<ImageType>(i);
  }
  return ImageType::unknown;
}

std::string label_of(const Image& image) {
  for (const std::string* label : {&image.path, &image.authored_path, &image.name}) {
    if (!label->empty()) return to_utf8(*label);
  }
  return "embedded image";
}

Diagnostic unknown_type_error(const Image& image) {
  if (image.data.empty()) return fail_to_load(image, "it is empty").value();
  if (as_text(image.data.span()).starts_with("version https://git-lfs")) {
    return fail_to_load(image, "it is a Git LFS pointer; run `git lfs pull`").value();
  }
  const std::string label = label_of(image);
  if (const ImageType claimed = type_claimed_by(label); claimed != ImageType::unknown) {
    return fail_to_load(image, "it does not hold " + std::string(name_of(claimed)) + " data")
        .value();
  }
  const std::string extension = extension_of(label);
  return diagnose(
      UnsupportedImageType{.image = label, .type = extension.empty() ? "unknown" : extension});
}

Failure fail_to_load(const Image& image, std::string reason) {
  return fail(TextureLoadFailed{.image = label_of(image), .reason = std::move(reason)});
}

}  // namespace meshkiln
