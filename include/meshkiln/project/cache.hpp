#pragma once

// Sharing cooked packs between checkouts and machines. See docs/build-systems.md.

#include <chrono>
#include <filesystem>
#include <string>

namespace meshkiln {

/// A cache that is down, slow, full or corrupt costs a cook one `cache_unavailable` warning.
struct CacheOptions {
  /// A folder, or the http:// or https:// URL of a Bazel remote cache. Empty means no cache.
  /// No diagnostic repeats a name and password in the URL.
  std::string location{};
  /// Takes packs from the cache, and adds none.
  bool read_only = false;
  /// Sent as a bearer token, unless empty. No diagnostic repeats it.
  std::string token{};
  /// A PEM file of certificates to trust. Empty means the system's.
  std::filesystem::path ca_file{};
  /// How long the cache may hold a cook up before the cook goes on without it.
  std::chrono::milliseconds timeout{5000};
  /// For HTTP basic authentication, each where the URL has none. Without a password in either
  /// place,
  /// `~/.netrc` is searched for the host. A `token` overrides them all. No diagnostic repeats them.
  std::string user{};
  std::string password{};
};

}  // namespace meshkiln
