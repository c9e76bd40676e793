#include "project/cache/http_libraries.hpp"

#include <openssl/opensslv.h>

#include "core/platform/process.hpp"

namespace meshkiln::cache {
namespace {

template <class Function>
bool resolve(platform::Library library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(platform::find_function(library, name));
  return function != nullptr;
}

bool load_curl(HttpLibraries& api) {
  const platform::Library curl = platform::load_library("curl", 4);
  return curl != nullptr && resolve(curl, "curl_global_init", api.global_init) &&
         resolve(curl, "curl_easy_init", api.easy_init) &&
         resolve(curl, "curl_easy_cleanup", api.easy_cleanup) &&
         resolve(curl, "curl_easy_reset", api.easy_reset) &&
         resolve(curl, "curl_easy_setopt", api.easy_setopt) &&
         resolve(curl, "curl_easy_perform", api.easy_perform) &&
         resolve(curl, "curl_easy_getinfo", api.easy_getinfo) &&
         resolve(curl, "curl_easy_strerror", api.easy_strerror) &&
         resolve(curl, "curl_slist_append", api.slist_append) &&
         resolve(curl, "curl_slist_free_all", api.slist_free_all) &&
         resolve(curl, "curl_url", api.url) && resolve(curl, "curl_url_cleanup", api.url_cleanup) &&
         resolve(curl, "curl_url_get", api.url_get) && resolve(curl, "curl_url_set", api.url_set) &&
         resolve(curl, "curl_free", api.release) &&
         api.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

bool load_crypto(HttpLibraries& api) {
  const platform::Library crypto = platform::load_library("crypto", OPENSSL_SHLIB_VERSION);
  return crypto != nullptr && resolve(crypto, "EVP_Digest", api.digest) &&
         resolve(crypto, "EVP_sha256", api.sha256);
}

Answer<HttpLibraries> load_libraries() {
  HttpLibraries api;
  if (load_curl(api) && load_crypto(api)) return api;
  return tl::unexpected(
      Fault{Loss::everything, "libcurl or OpenSSL's libcrypto cannot be loaded",
            "install libcurl 4 and libcrypto " + std::to_string(OPENSSL_SHLIB_VERSION)});
}

}  // namespace

const Answer<HttpLibraries>& http_libraries() {
  static const Answer<HttpLibraries> libraries = load_libraries();
  return libraries;
}

}  // namespace meshkiln::cache
