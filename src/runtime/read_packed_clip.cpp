#include <cmath>

#include "runtime/packed_clip.hpp"

namespace meshkiln::runtime {
namespace {

/// Past a fault it gives zeros and empty spans.
class PackedClipReader {
 public:
  PackedClipReader(std::span<const std::uint8_t> layout, std::span<const std::byte> data)
      : layout_(layout), keys_(data) {}

  bool read(ClipAsset& clip) {
    const std::span<const std::byte> floats = take(keys_, std::uint64_t{number()} * sizeof(float));
    floats_ = {reinterpret_cast<const float*>(floats.data()), floats.size() / sizeof(float)};
    times_ = take(floats_, number());
    const std::uint32_t nodes = number();
    clip.nodes = {PathStep{}};
    while (sound_ && clip.nodes.size() < nodes) clip.nodes.push_back(step(clip.nodes.size()));
    const std::uint32_t channels = number();
    clip.packed_channels.reserve(std::min<std::size_t>(channels, layout_.size() / 2));
    while (sound_ && clip.packed_channels.size() < channels) {
      clip.packed_channels.push_back(channel(clip.nodes.size()));
    }
    return sound_ && layout_.empty() && floats_.empty() && keys_.size() == key_padding;
  }

 private:
  bool require(bool holds) {
    sound_ = sound_ && holds;
    return sound_;
  }

  template <class T>
  std::span<const T> take(std::span<const T>& from, std::uint64_t count) {
    if (!require(count <= from.size())) return {};
    const std::span<const T> taken = from.first(static_cast<std::size_t>(count));
    from = from.subspan(taken.size());
    return taken;
  }

  std::uint32_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; require(shift < 32 && !layout_.empty()); shift += 7) {
      const std::uint64_t byte = take(layout_, 1)[0];
      value |= (byte & 127) << shift;
      if (byte < 128) break;
    }
    return require(value <= UINT32_MAX) ? static_cast<std::uint32_t>(value) : 0;
  }

  PathStep step(std::size_t position) {
    const std::uint32_t parent = number();
    const std::uint32_t twin = number();
    const std::span<const std::uint8_t> name = take(layout_, number());
    require(parent < position);
    return {{reinterpret_cast<const char*>(name.data()), name.size()}, parent, twin};
  }

  PackedChannel channel(std::size_t nodes) {
    PackedChannel result{.node = NodeIndex(number()), .key_count = 1, .times = times_};
    const std::uint32_t kind = number();
    const auto form = static_cast<KeyForm>(kind >> 4 & 3);
    result.target = static_cast<ChannelTarget>(kind & 3);
    result.interpolation = static_cast<Interpolation>(kind >> 2 & 3);
    const bool is_weights = result.target == ChannelTarget::weights;
    result.components = result.target == ChannelTarget::rotation ? 4 : 3;
    if (is_weights) result.components = number();
    require(kind < 64 && result.interpolation <= Interpolation::cubic && result.components > 0 &&
            result.node.value != root_node && result.node.value < nodes);
    if (form >= KeyForm::dense) {
      read_keys(form, result);
    } else if (require(result.interpolation != Interpolation::cubic) && form == KeyForm::constant) {
      result.lowest = take(floats_, result.components).data();
    } else if (require(!is_weights)) {
      result.lowest = identity_of(result.target);
    }
    return result;
  }

  void read_keys(KeyForm form, PackedChannel& to) {
    to.key_count = form == KeyForm::sparse ? number() : static_cast<std::uint32_t>(times_.size());
    to.time_bits = static_cast<std::uint8_t>(time_bits_of(form, times_.size()));
    const std::uint32_t exponent = number();
    const std::uint64_t columns =
        std::uint64_t{to.components} * (to.interpolation == Interpolation::cubic ? 3 : 1);
    const std::span<const std::uint8_t> bits = take(layout_, columns);
    const std::uint64_t key_bits = key_bits_of(to.time_bits, bits);
    const auto fits = [](std::uint8_t each) { return each <= most_code_bits; };
    if (!require(to.key_count > 1 && !times_.empty() && exponent >= 1 && exponent <= 254 &&
                 key_bits <= UINT32_MAX && std::ranges::all_of(bits, fits))) {
      return;
    }
    to.key_bits = static_cast<std::uint32_t>(key_bits);
    to.step = std::ldexp(1.0f, static_cast<int>(exponent) - step_exponent_bias);
    to.bits = bits.data();
    to.lowest = take(floats_, columns).data();
    to.keys = take(keys_, (key_bits * to.key_count + 7) / 8).data();
  }

  // What is left of each.
  std::span<const std::uint8_t> layout_;
  std::span<const float> floats_;
  std::span<const std::byte> keys_;

  std::span<const float> times_;
  bool sound_ = true;
};

}  // namespace

bool read_packed_clip(std::span<const std::uint8_t> layout, std::span<const std::byte> data,
                      ClipAsset& clip) {
  return PackedClipReader(layout, data).read(clip);
}

}  // namespace meshkiln::runtime
