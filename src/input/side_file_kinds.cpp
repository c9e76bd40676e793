#include "input/side_file_kinds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/words.hpp"
#include "image/image_type.hpp"
#include "input/allowed_roots.hpp"

namespace meshkiln {
namespace {

/// Those that the glTF specification gives. A buffer has no signature.
constexpr auto buffer_extensions = std::to_array<std::string_view>({".bin", ".glbin", ".glbuf"});

/// Besides those of `ImageType`. The scene holds such a file for the caller's own decoder.
constexpr auto other_image_extensions = std::to_array<std::string_view>(
    {".astc", ".avif", ".basis", ".crn", ".heic", ".iff", ".jfif", ".jp2", ".jpe", ".jxl",
     ".ktx",  ".lbm",  ".pbm",   ".pcx", ".pfm",  ".pgm", ".pic",  ".pnm", ".ppm", ".psb",
     ".pvr",  ".rgb",  ".rla",   ".sgi", ".svg",  ".tx",  ".vtf",  ".xcf"});

bool starts_with_a_material(const Bytes& bytes) {
  const std::string head = text_head(bytes.span());
  for (std::string_view rest = head; !rest.empty();) {
    std::string_view line = take_line(rest);
    const std::string_view keyword = take_word(line);
    if (!keyword.empty() && !keyword.starts_with('#'))
      return equal_ignoring_case(keyword, "newmtl");
  }
  return false;
}

}  // namespace

bool is_named_as(SideFileKind kind, std::string_view path) {
  using enum SideFileKind;
  const std::string extension = extension_of(path);
  const bool is_buffer = std::ranges::count(buffer_extensions, extension) != 0;
  // Some OBJ files hold their own materials.
  const bool is_library = extension == ".mtl" || extension == ".obj";
  const bool is_image = type_claimed_by(path) != ImageType::unknown ||
                        std::ranges::count(other_image_extensions, extension) != 0;
  if (kind == buffer) return is_buffer;
  if (kind == material_library) return is_library;
  if (kind == image) return is_image;
  return is_buffer || is_library || is_image;
}

bool starts_as(SideFileKind kind, const Bytes& bytes, const std::string& path) {
  using enum SideFileKind;
  return ((kind == any || kind == image) && is_image_file(bytes, path)) ||
         ((kind == any || kind == material_library) && starts_with_a_material(bytes));
}

Failure refuse_kind(SideFileKind kind, std::string_view path, std::string_view real_path) {
  struct Wording {
    const char* noun;
    const char* remedy;
  };
  // In the order of `SideFileKind`.
  constexpr std::array<Wording, 4> wordings{{
      {"a buffer, material library, model or image", "give it the extension of its type"},
      {"a buffer", "give it the extension .bin"},
      {"a material library", "give it the extension .mtl"},
      {"an image", "save it as a PNG or JPEG file"},
  }};
  const Wording& wording = wordings[static_cast<std::size_t>(kind)];
  // A link that keeps the name adds nothing to the fault.
  const std::string_view target = file_name_of(real_path);
  const bool is_renamed = file_name_of(path) != target;
  const std::string link = is_renamed ? ", a link to '" + to_utf8(target) + "'," : "";
  Failure failure = fail(Code::side_file_refused, fmt::format("'{}'{} is not recognisably {}",
                                                              to_utf8(path), link, wording.noun));
  failure.value().hint = fmt::format("if {} belongs to the model, {} and name that in the model",
                                     is_renamed ? "the link's target" : "it", wording.remedy);
  return failure;
}

}  // namespace meshkiln
