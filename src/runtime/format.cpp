#include "runtime/format.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <new>

#include "runtime/schema.hpp"
#include "scene/material_table.hpp"

namespace meshkiln::runtime {
namespace {

/// Enumerations are stored by a plain cast, so one that grows must grow in the schema too.
template <class Stored, class Native>
constexpr bool ends_with(Native last) {
  return static_cast<int>(Stored::MAX) == static_cast<int>(last);
}

static_assert(ends_with<fb::AssetKind>(all_asset_kinds.back()));
static_assert(ends_with<fb::Semantic>(Semantic::custom));
static_assert(ends_with<fb::Encoding>(Encoding::uint32));
static_assert(ends_with<fb::ComponentType>(ComponentType::f32));
static_assert(ends_with<fb::Pass>(Pass::transmission));
static_assert(ends_with<fb::Property>(property_count - 1));
static_assert(ends_with<fb::TextureSlot>(TextureSlot::thickness));
static_assert(ends_with<fb::Wrap>(Wrap::mirror));
static_assert(ends_with<fb::Filter>(Filter::linear));
static_assert(ends_with<fb::MipFilter>(MipFilter::linear));
static_assert(ends_with<fb::TextureFormat>(TextureFormat::astc_12x12));
static_assert(ends_with<fb::Projection>(Projection::orthographic));
static_assert(ends_with<fb::LightType>(LightType::spot));
static_assert(ends_with<fb::ChannelTarget>(ChannelTarget::pointer));
static_assert(ends_with<fb::Interpolation>(Interpolation::cubic));

const MaterialFactor& factor_of(std::size_t property) {
  return *std::ranges::find(material_factors(), property, &MaterialFactor::property);
}

}  // namespace

std::uint64_t header_checksum(const PackHeader& header, std::span<const std::byte> tables) {
  const std::uint64_t seed = XXH3_64bits(&header, offsetof(PackHeader, checksum));
  return XXH3_64bits_withSeed(tables.data(), tables.size(), seed);
}

std::uint64_t data_checksum(std::span<const Bytes> pieces) {
  if (pieces.empty()) return XXH3_64bits(nullptr, 0);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_64bits_reset(state.get());
  for (const Bytes& piece : pieces) XXH3_64bits_update(state.get(), piece.data(), piece.size());
  return XXH3_64bits_digest(state.get());
}

std::uint64_t mip_size(TextureFormat format, std::uint32_t width, std::uint32_t height) {
  if (format == TextureFormat::rgba8) return std::uint64_t{4} * width * height;
  const std::uint64_t block = format == TextureFormat::bc1 || format == TextureFormat::bc4 ? 8 : 16;
  constexpr std::array<std::uint64_t, 6> astc_sides{4, 5, 6, 8, 10, 12};
  const int astc = static_cast<int>(format) - static_cast<int>(TextureFormat::astc_4x4);
  const std::uint64_t side = astc < 0 ? 4 : astc_sides[static_cast<std::size_t>(astc)];
  return block * ((width + side - 1) / side) * ((height + side - 1) / side);
}

Vec4 get_property(const Material& material, std::size_t property) {
  const auto name = static_cast<fb::Property>(property);
  if (name == fb::Property::alpha_mode) return {static_cast<float>(material.alpha_mode)};
  if (name == fb::Property::double_sided) return {material.double_sided ? 1.0f : 0.0f};
  if (name == fb::Property::unlit) return {material.unlit ? 1.0f : 0.0f};
  std::array<float, 4> value{};
  std::ranges::copy(components_of(material, factor_of(property)), value.begin());
  return std::bit_cast<Vec4>(value);
}

void set_property(Material& material, std::size_t property, Vec4 value) {
  const auto name = static_cast<fb::Property>(property);
  if (name == fb::Property::alpha_mode) {
    material.alpha_mode = AlphaMode::opaque;
    for (const AlphaMode mode : {AlphaMode::mask, AlphaMode::blend}) {
      if (value == Vec4{static_cast<float>(mode)}) material.alpha_mode = mode;
    }
  } else if (name == fb::Property::double_sided) {
    material.double_sided = value.x != 0;
  } else if (name == fb::Property::unlit) {
    material.unlit = value.x != 0;
  } else {
    const std::span<float> components = components_of(material, factor_of(property));
    const auto stored = std::bit_cast<std::array<float, 4>>(value);
    std::copy_n(stored.begin(), components.size(), components.begin());
  }
}

}  // namespace meshkiln::runtime
