#pragma once

#include <mutex>
#include <string_view>
#include <vector>

#include "core/buffer.hpp"
#include "formats/usd/layer/layer.hpp"

namespace meshkiln::usd {

/// A layer in the `.usda` syntax. Numbers and words stay in the text until they are asked for.
class TextLayer final : public Layer {
 public:
  /// The bytes are UTF-8 without a byte order mark.
  explicit TextLayer(LayerSource source);

  [[nodiscard]] Location where(std::uint64_t offset) const override;
  [[nodiscard]] Array<float> floats(Rep value) const override;
  [[nodiscard]] std::vector<double> doubles(Rep value) const override;
  [[nodiscard]] Array<std::uint32_t> indices(Rep value) const override;
  [[nodiscard]] std::size_t rough_size(Rep value) const override;
  [[nodiscard]] std::vector<Token> words(Rep value) const override;
  [[nodiscard]] ListEdits list(Rep value) const override;
  [[nodiscard]] std::vector<Field> entries(Rep value) const override;
  [[nodiscard]] std::vector<TimeSample> samples(Rep value) const override;

 private:
  friend class TextParser;

  struct Range {
    std::size_t begin;
    std::size_t end;
  };

  template <class T>
  [[nodiscard]] Buffer<T> numbers_as(Rep value) const;

  std::string_view text_;
  // A value's payload is its place in one of these.
  std::vector<Range> ranges_;
  std::vector<ListEdits> lists_;
  std::vector<std::vector<Field>> dictionaries_;
  std::vector<std::vector<TimeSample>> samples_;

  /// Where each line but the first starts, once a place has been asked for.
  mutable std::vector<std::size_t> line_starts_;
  mutable std::mutex lines_mutex_;
};

}  // namespace meshkiln::usd
