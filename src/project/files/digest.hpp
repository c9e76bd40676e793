#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "meshkiln/bytes.hpp"

namespace meshkiln {

/// An XXH3-128 hash. It tells files apart, and is no defence against someone who forges one.
struct Digest {
  std::uint64_t high = 0;
  std::uint64_t low = 0;
  friend bool operator==(const Digest&, const Digest&) = default;
};

[[nodiscard]] Digest digest_of(std::span<const std::byte> bytes);
[[nodiscard]] Digest digest_of(std::string_view text);
/// Of the pieces one after another. A mapped one does not stay in memory.
[[nodiscard]] Digest digest_of_pieces(std::span<const Bytes> pieces);
/// It holds little of the file at a time. Empty if that cannot be read.
[[nodiscard]] std::optional<Digest> digest_of_file(const std::string& path);

/// 32 hex digits, as `xxhsum -H2` prints them.
[[nodiscard]] std::string to_string(const Digest& digest);
[[nodiscard]] std::optional<Digest> parse_digest(std::string_view text);

/// Empty unless `text` is 1 to 16 hex digits.
[[nodiscard]] std::optional<std::uint64_t> parse_hex(std::string_view text);

// Sidecars store what is built from the following, so their results must never change.

[[nodiscard]] std::uint64_t hash_bytes(std::span<const std::byte> bytes);
[[nodiscard]] std::uint64_t hash_text(std::string_view text);

/// Folds `value` into `hash`, with the finaliser of SplitMix64. The order matters; add the results
/// where it must not.
[[nodiscard]] constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  std::uint64_t x = (hash + 1) * 0x9e3779b97f4a7c15U + value;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

template <class... More>
[[nodiscard]] constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value,
                                          std::uint64_t next, More... more) {
  return mix(mix(hash, value), next, more...);
}

}  // namespace meshkiln
