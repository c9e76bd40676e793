#include "project/files/digest.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <charconv>

#include "core/platform/mapping.hpp"
#include "core/platform/stamps.hpp"

namespace meshkiln {
namespace {

class RunningDigest {
 public:
  RunningDigest() {
    if (!state_) throw std::bad_alloc();
    XXH3_128bits_reset(state_.get());
  }

  void add(std::span<const std::byte> bytes) {
    XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
  }

  [[nodiscard]] Digest result() const {
    const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
    return {hash.high64, hash.low64};
  }

 private:
  std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(),
                                                                  &XXH3_freeState};
};

}  // namespace

Digest digest_of(std::span<const std::byte> bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

Digest digest_of(std::string_view text) { return digest_of(std::as_bytes(std::span(text))); }

Digest digest_of_pieces(std::span<const Bytes> pieces) {
  RunningDigest digest;
  for (const Bytes& piece : pieces) {
    platform::for_each_part(piece, [&](std::span<const std::byte> part) {
      digest.add(part);
      return true;
    });
  }
  return digest.result();
}

std::optional<Digest> digest_of_file(const std::string& path) {
  RunningDigest digest;
  const auto add = [&](std::span<const std::byte> part) { digest.add(part); };
  return platform::read_in_parts(path, add) ? std::optional(digest.result()) : std::nullopt;
}

std::string to_string(const Digest& digest) {
  return fmt::format("{:016x}{:016x}", digest.high, digest.low);
}

std::optional<Digest> parse_digest(std::string_view text) {
  if (text.size() != 32) return std::nullopt;
  const auto high = parse_hex(text.substr(0, 16));
  const auto low = parse_hex(text.substr(16));
  if (!high || !low) return std::nullopt;
  return Digest{*high, *low};
}

std::optional<std::uint64_t> parse_hex(std::string_view text) {
  std::uint64_t value = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value, 16);
  if (error != std::errc() || end != last || text.size() > 16) return std::nullopt;
  return value;
}

std::uint64_t hash_bytes(std::span<const std::byte> bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

std::uint64_t hash_text(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

}  // namespace meshkiln
