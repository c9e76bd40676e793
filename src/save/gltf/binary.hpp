#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/json_writer.hpp"
#include "scene/stream_key.hpp"

namespace meshkiln::gltf {

/// The bytes that bring `size` to a multiple of four.
[[nodiscard]] constexpr std::size_t padding_after(std::size_t size) { return (4 - size % 4) % 4; }

/// What an accessor is for. glTF lets each serve one purpose only.
enum class Use : std::uint8_t {
  vertices,
  positions,
  /// A morph target's, which are stored sparsely where most are zero.
  offsets,
  position_offsets,
  indices,
  key_times,
  key_values,
  inverse_binds,
  instances,
};

/// Lays out the one buffer, with its views and accessors. Large streams that are stored as glTF
/// wants them are shared, not copied, and whatever is added twice is stored once.
class Binary {
 public:
  /// Returns the accessor's index. glTF must allow the stream's format for this use.
  std::size_t add(const Stream& stream, Use use);
  /// An accessor of `count` zero vectors, which takes no bytes.
  std::size_t add_zero_offsets(std::size_t count);
  /// Returns the buffer view's index.
  std::size_t add_image(const Bytes& data);

  /// Writes the members "accessors" and "bufferViews", unless they are empty.
  void describe(JsonWriter& json) const;

  /// A multiple of four.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::vector<Bytes> take_pieces();

 private:
  struct BufferView {
    std::size_t offset = 0;
    std::size_t length = 0;
    /// These two are left out if zero.
    std::size_t stride = 0;
    std::uint32_t target = 0;
  };

  struct Sparse {
    std::size_t count = 0;
    std::size_t indices_view = 0;
    std::size_t values_view = 0;
  };

  struct Accessor {
    /// Held so that its key stays unique.
    Stream source{};
    std::optional<std::size_t> view{};
    std::optional<Sparse> sparse{};
    std::vector<float> min{};
    std::vector<float> max{};
  };

  std::size_t add_view(const Bytes& bytes, std::size_t stride = 0, std::uint32_t target = 0);
  std::size_t add_dense(const Stream& stream, Use use);
  bool store_sparsely(Accessor& accessor);
  void flush_small_pieces();
  static void describe(JsonWriter& json, const Accessor& accessor);

  std::vector<Accessor> accessors_;
  std::vector<BufferView> views_;
  std::map<std::pair<StreamKey, Use>, std::size_t> known_streams_;
  std::map<std::pair<const std::byte*, std::size_t>, std::size_t> known_images_;
  std::vector<Bytes> pieces_;
  std::string small_pieces_;
  std::size_t size_ = 0;
};

}  // namespace meshkiln::gltf
