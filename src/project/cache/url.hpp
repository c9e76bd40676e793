#pragma once

#include <string>
#include <string_view>

#include "meshkiln/result.hpp"

namespace meshkiln::cache {

struct Url {
  /// Without a slash at the end. It may hold a password.
  std::string whole{};
  /// The same without a name and password.
  std::string shown{};
  bool is_loopback = false;
  bool has_user = false;
  bool has_password = false;
};

/// Whether it starts with a scheme and "://".
[[nodiscard]] inline bool is_url(std::string_view location) {
  // One letter is a drive.
  const std::size_t end = location.find("://");
  return end != std::string_view::npos && end > 1 && location.find('/') > end;
}

/// Adds `user` and `password` where the URL has none and they are not empty.
///
/// `http_libraries()` must have loaded. Fails with `invalid_argument`, which does not repeat the
/// URL.
[[nodiscard]] Result<Url> parse_url(const std::string& location, const std::string& user = {},
                                    const std::string& password = {});

}  // namespace meshkiln::cache
