#pragma once

// The slow paths for vertex data that breaks the specification in ways that viewers tolerate.

#include <functional>
#include <map>
#include <tuple>

#include "formats/gltf/read/assembly.hpp"

namespace meshkiln::gltf::read {

[[nodiscard]] bool exceeds_unit_range(const Stream& stream);

/// The stream must hold floats.
[[nodiscard]] Stream with_zeros_for_non_finite(const Stream& stream);

/// The joints as unsigned shorts, with 0 for each that the skin lacks.
[[nodiscard]] Stream with_known_joints(Stream joints, std::size_t joint_count);

/// The weights with 0 for each joint that the skin lacks. The same stream if that changes none.
[[nodiscard]] Stream on_known_joints(const Stream& weights, Stream joints, std::size_t joint_count);

/// Makes each repaired copy once, however many primitives share its source.
class Repairs {
 public:
  enum class Kind : std::uint8_t { non_finite, tangent_size, joints, weights };

  /// What a copy depends on.
  struct Key {
    Kind kind;
    std::uint32_t accessor;
    /// For joints and weights: the address of the weights, and the size of the skin.
    std::uintptr_t weights = 0;
    std::size_t joints = 0;

    bool operator<(const Key& other) const {
      return std::tie(kind, accessor, weights, joints) <
             std::tie(other.kind, other.accessor, other.weights, other.joints);
    }
  };

  explicit Repairs(const Assembly& file) : file_(file) {}

  /// What `make` returns, which takes `bytes`. A stream without a key is not shared.
  /// Stops with `limit_exceeded`, also if the copies have become many and repairing all accessors
  /// would.
  [[nodiscard]] Stream copy(const std::optional<Key>& key, std::uint64_t bytes,
                            const std::function<Stream()>& make);

 private:
  const Assembly& file_;
  std::uint64_t copied_bytes_ = 0;
  bool has_looked_ahead_ = false;
  std::map<Key, Stream> copies_;
};

}  // namespace meshkiln::gltf::read
