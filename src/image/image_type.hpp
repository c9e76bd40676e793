#pragma once

#include <string>
#include <string_view>

#include "meshkiln/result.hpp"
#include "meshkiln/texture.hpp"

namespace meshkiln {

/// The type that a file name's extension stands for.
[[nodiscard]] ImageType type_claimed_by(std::string_view file_name);

/// Whether `decode_image` takes this type. For KTX2, that depends on the file.
[[nodiscard]] constexpr bool can_decode(ImageType type) {
  return type != ImageType::unknown && type != ImageType::ktx2;
}

/// What to call an image in a message.
[[nodiscard]] std::string label_of(const Image& image);

/// Why an image has no known type: it is damaged, or of a type that is not supported.
[[nodiscard]] Diagnostic unknown_type_error(const Image& image);

/// Fails with `texture_load_failed`.
[[nodiscard]] Failure fail_to_load(const Image& image, std::string reason);

}  // namespace meshkiln
