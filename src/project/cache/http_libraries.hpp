#pragma once

// libcurl brings some thirty libraries along. Linking it would slow every start of every program
// that links meshkiln::project, so it is loaded when an HTTP cache is first opened.

#include <curl/curl.h>
#include <openssl/evp.h>

#include "project/cache/store.hpp"

namespace meshkiln::cache {

struct HttpLibraries {
  decltype(&curl_global_init) global_init = nullptr;
  decltype(&curl_easy_init) easy_init = nullptr;
  decltype(&curl_easy_cleanup) easy_cleanup = nullptr;
  decltype(&curl_easy_reset) easy_reset = nullptr;
  decltype(&curl_easy_setopt) easy_setopt = nullptr;
  decltype(&curl_easy_perform) easy_perform = nullptr;
  decltype(&curl_easy_getinfo) easy_getinfo = nullptr;
  decltype(&curl_easy_strerror) easy_strerror = nullptr;
  decltype(&curl_slist_append) slist_append = nullptr;
  decltype(&curl_slist_free_all) slist_free_all = nullptr;
  decltype(&curl_url) url = nullptr;
  decltype(&curl_url_cleanup) url_cleanup = nullptr;
  decltype(&curl_url_get) url_get = nullptr;
  decltype(&curl_url_set) url_set = nullptr;
  decltype(&curl_free) release = nullptr;

  decltype(&EVP_Digest) digest = nullptr;
  decltype(&EVP_sha256) sha256 = nullptr;
};

/// Loads and initialises them on the first call, for good. Any thread may call.
[[nodiscard]] const Answer<HttpLibraries>& http_libraries();

}  // namespace meshkiln::cache
