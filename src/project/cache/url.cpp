#include "project/cache/url.hpp"

#include "core/text.hpp"
#include "meshkiln/details.hpp"
#include "project/cache/http_libraries.hpp"

namespace meshkiln::cache {
namespace {

/// Empty if the URL has no such part.
std::string part_of(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  http_libraries()->url_get(url, part, &text, 0);
  const std::unique_ptr<char, decltype(&curl_free)> owner(text, http_libraries()->release);
  return text != nullptr ? text : "";
}

bool is_loopback(std::string_view host) {
  const bool numeric = host.find_first_not_of("0123456789.") == std::string_view::npos;
  return host == "[::1]" || equal_ignoring_case(host, "localhost") ||
         (numeric && host.starts_with("127."));
}

}  // namespace

Result<Url> parse_url(const std::string& location, const std::string& user,
                      const std::string& password) {
  const HttpLibraries& api = *http_libraries();
  const std::shared_ptr<CURLU> handle(api.url(), api.url_cleanup);
  CURLU* url = handle.get();
  const bool parsed =
      api.url_set(url, CURLUPART_URL, location.c_str(), CURLU_PATH_AS_IS) == CURLUE_OK;
  const std::string scheme = part_of(url, CURLUPART_SCHEME);
  // A "/", "?" or "#" in a password would make its start pass for a port, and the rest for a path.
  if (!parsed || (scheme != "http" && scheme != "https") ||
      location.find_first_of("?#") != std::string::npos ||
      part_of(url, CURLUPART_PATH).find('@') != std::string::npos) {
    return fail(InvalidArgument{"the cache", "a URL of this form",
                                "a folder, or http[s]://[NAME:PASSWORD@]HOST[:PORT][/PATH] with "
                                "each part percent-encoded"});
  }
  const auto text = [&] {
    const std::string whole = part_of(url, CURLUPART_URL);
    return whole.substr(0, whole.find_last_not_of('/') + 1);
  };
  const auto fill_in = [&](CURLUPart part, const std::string& value) {
    if (!part_of(url, part).empty()) return true;
    return !value.empty() && api.url_set(url, part, value.c_str(), CURLU_URLENCODE) == CURLUE_OK;
  };
  Url result{.is_loopback = is_loopback(part_of(url, CURLUPART_HOST)),
             .has_user = fill_in(CURLUPART_USER, user),
             .has_password = fill_in(CURLUPART_PASSWORD, password)};
  result.whole = text();
  api.url_set(url, CURLUPART_USER, nullptr, 0);
  api.url_set(url, CURLUPART_PASSWORD, nullptr, 0);
  result.shown = text();
  return result;
}

}  // namespace meshkiln::cache
