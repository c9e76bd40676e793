#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "core/json_writer.hpp"
#include "save/gltf/packed_views.hpp"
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
  // Only where views are packed:
  /// The input of the octahedral filter, and of the quaternion filter.
  directions,
  rotations,
  /// Those of lines and points.
  line_indices,
};

/// Lays out the one buffer, with its views and accessors. Large streams that are stored as glTF
/// wants them are shared, not copied, and whatever is added twice is stored once.
class Binary {
 public:
  /// With `packs`, accessors share views of EXT_meshopt_compression, and equal contents are stored
  /// once wherever they lie.
  explicit Binary(bool packs) : packs_(packs) {}

  /// Returns the accessor's index. glTF must allow the stream's format for this use. Each element
  /// is most like the one `period` before it.
  std::size_t add(const Stream& stream, Use use, std::size_t period = 1);
  /// An accessor of `count` zero vectors, which takes no bytes.
  std::size_t add_zero_offsets(std::size_t count);
  /// Returns the buffer view's index.
  std::size_t add_image(const Bytes& data);

  /// Compresses the packed views, after the last `add`. Returns the size of the buffer that a
  /// reader unpacks them into, or zero if there are none.
  std::size_t pack();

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
    /// Makes `offset` one in the unpacked buffer. The contents wait in `pieces` until `pack`.
    std::optional<PackLayout> layout{};
    std::vector<Bytes> pieces{};
    std::size_t packed_offset = 0;
    std::size_t packed_length = 0;
  };

  struct Slice {
    std::size_t view = 0;
    std::size_t offset = 0;
  };

  struct Sparse {
    std::size_t count = 0;
    Slice indices{};
    Slice values{};
  };

  struct Accessor {
    /// Held so that its key stays unique.
    Stream source{};
    std::optional<Slice> dense{};
    std::optional<Sparse> sparse{};
    std::vector<float> min{};
    std::vector<float> max{};
  };

  std::size_t add_view(const Bytes& bytes, std::uint32_t target = 0);
  void append(const Bytes& bytes);
  Slice add_elements(Bytes bytes, PackLayout layout, ComponentType type);
  Slice add_dense(const Stream& stream, Use use, std::size_t period);
  bool store_sparsely(Accessor& accessor);
  void flush_small_pieces();
  static void describe(JsonWriter& json, const Slice& slice);
  static void describe(JsonWriter& json, const Accessor& accessor);
  static void describe(JsonWriter& json, const BufferView& view);

  bool packs_;
  std::vector<Accessor> accessors_;
  std::vector<BufferView> views_;
  std::map<std::pair<StreamKey, Use>, std::size_t> known_streams_;
  std::map<std::pair<const std::byte*, std::size_t>, std::size_t> known_images_;
  /// The keys point into `compared_`, and into the scene's images.
  std::map<std::tuple<Use, ComponentType, std::uint8_t, bool, std::string_view>, std::size_t>
      known_contents_;
  std::map<std::string_view, std::size_t> known_image_contents_;
  std::vector<Bytes> compared_;
  std::map<PackLayout, std::size_t> packed_views_;
  std::vector<Bytes> pieces_;
  std::string small_pieces_;
  std::size_t size_ = 0;
};

}  // namespace meshkiln::gltf
