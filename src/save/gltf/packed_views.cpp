#include "save/gltf/packed_views.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <mutex>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "meshkiln/stream.hpp"

namespace meshkiln::gltf {
namespace {

/// The exponent of the lowest bit that is set in a number other than zero.
int lowest_bit_of(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return static_cast<int>((bits >> 23U) & 255U) - 150 + std::countr_zero(bits | (1U << 23U));
}

/// meshoptimizer keeps the version that it writes in a global, and its defaults are not the
/// extension's.
std::mutex codec_version_mutex;

Bytes pack_indices(const Bytes& data, const PackLayout& layout) {
  const StreamFormat format =
      layout.stride == 2 ? format_of<std::uint16_t> : format_of<std::uint32_t>;
  const auto indices =
      Stream{data, format, data.size() / layout.stride, layout.stride}.to_array<std::uint32_t>();
  const std::size_t vertices = std::size_t{std::ranges::max(indices)} + 1;
  const bool are_triangles = layout.mode == PackMode::triangles;
  Buffer<unsigned char> out(are_triangles
                                ? meshopt_encodeIndexBufferBound(indices.size(), vertices)
                                : meshopt_encodeIndexSequenceBound(indices.size(), vertices));
  const std::lock_guard lock(codec_version_mutex);
  meshopt_encodeIndexVersion(1);
  out.truncate(
      are_triangles
          ? meshopt_encodeIndexBuffer(out.data(), out.size(), indices.data(), indices.size())
          : meshopt_encodeIndexSequence(out.data(), out.size(), indices.data(), indices.size()));
  return std::move(out).share().bytes();
}

}  // namespace

std::string_view spelling_of(PackMode mode) {
  return std::array{"ATTRIBUTES", "TRIANGLES", "INDICES"}[static_cast<std::size_t>(mode)];
}

std::string_view spelling_of(PackFilter filter) {
  return std::array{"NONE", "OCTAHEDRAL", "QUATERNION",
                    "EXPONENTIAL"}[static_cast<std::size_t>(filter)];
}

std::optional<Bytes> with_shared_exponents(const Bytes& floats, std::size_t width) {
  constexpr int most_exponent = 100;
  constexpr double most_mantissa = (1 << 23) - 1;
  const View<float> values(floats.data(), format_of<float>, floats.size() / 4, 4);
  Buffer<std::uint32_t> words(values.size());
  for (std::size_t column = 0; column < width; ++column) {
    int exponent = most_exponent;
    for (std::size_t i = column; i < values.size(); i += width) {
      if (const float value = values[i]; value != 0) {
        exponent = std::min(exponent, lowest_bit_of(value));
      }
    }
    if (exponent < -most_exponent) return std::nullopt;
    if (exponent == most_exponent) exponent = 0;  // As a rule, a column of zeros.
    const double scale = std::ldexp(1.0, -exponent);
    for (std::size_t i = column; i < values.size(); i += width) {
      const double mantissa = values[i] * scale;
      if (!(std::abs(mantissa) <= most_mantissa)) return std::nullopt;
      words[i] = (static_cast<std::uint32_t>(static_cast<std::int32_t>(mantissa)) & 0xFFFFFFU) |
                 (static_cast<std::uint32_t>(exponent) << 24U);
    }
  }
  return std::move(words).share().bytes();
}

Bytes pack_view(std::span<const Bytes> pieces, const PackLayout& layout) {
  checkpoint();
  std::size_t size = 0;
  for (const Bytes& piece : pieces) size += piece.size();
  Buffer<std::byte> data(size);
  std::byte* next = data.data();
  for (const Bytes& piece : pieces) next = std::copy(piece.begin(), piece.end(), next);
  if (layout.mode != PackMode::attributes) return pack_indices(std::move(data).share(), layout);

  const std::size_t count = size / layout.stride;
  Buffer<unsigned char> out(meshopt_encodeVertexBufferBound(count, layout.stride));
  const std::lock_guard lock(codec_version_mutex);
  meshopt_encodeVertexVersion(0);
  out.truncate(
      meshopt_encodeVertexBuffer(out.data(), out.size(), data.data(), count, layout.stride));
  return std::move(out).share().bytes();
}

}  // namespace meshkiln::gltf
