#pragma once

#include <string_view>

#include "meshkiln/bytes.hpp"
#include "meshkiln/load_options.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln {

/// "a/b.obj" for "a/b.obj.gz". Any other path stays.
[[nodiscard]] std::string_view without_gz(std::string_view path);

/// What a model's file holds if it is compressed with gzip, or else the file. One that a caller's
/// format claims as it is stays compressed. Fails with `corrupt_data` or `limit_exceeded`.
[[nodiscard]] Result<Bytes> unpack_model(Bytes file, std::string_view path,
                                         const LoadOptions& options);

}  // namespace meshkiln
