#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "formats/usd/crate/cursor.hpp"
#include "formats/usd/layer/layer.hpp"

namespace meshkiln::usd {

inline constexpr std::string_view crate_signature = "PXR-USDC";

/// A layer in the binary `.usdc` syntax. Arrays that are not compressed are used where they lie.
class CrateLayer final : public Layer {
 public:
  /// The bytes start with the signature.
  explicit CrateLayer(LayerSource source);

  [[nodiscard]] Location where(std::uint64_t offset) const override;
  [[nodiscard]] Array<float> floats(Rep value) const override;
  [[nodiscard]] std::vector<double> doubles(Rep value) const override;
  [[nodiscard]] Array<std::uint32_t> indices(Rep value) const override;
  [[nodiscard]] std::uint64_t repeats(Rep value, std::int8_t each) const override;
  [[nodiscard]] std::size_t rough_size(Rep value) const override;
  [[nodiscard]] std::vector<Token> words(Rep value) const override;
  [[nodiscard]] ListEdits list(Rep value) const override;
  [[nodiscard]] std::vector<Field> entries(Rep value) const override;
  [[nodiscard]] std::vector<TimeSample> samples(Rep value) const override;

 private:
  /// Numbers of one type, in a row.
  struct Stored {
    Type scalar = Type::unknown;
    Bytes bytes{};
  };

  // The tables, in sections.cpp.
  [[nodiscard]] Cursor section(std::string_view name, std::string_view what) const;
  [[nodiscard]] bool has_packed_tables() const { return minor_ >= 4; }
  void read_tokens();
  void read_strings();
  [[nodiscard]] std::vector<Field> read_fields() const;
  void read_field_sets();
  void read_paths();
  void read_specs();
  void add_stored_spec(const Cursor& in, std::uint32_t path, std::uint32_t set, std::uint32_t kind);
  [[nodiscard]] Token token_at(std::uint64_t index, const Cursor& in) const;
  [[nodiscard]] Token string_at(std::uint64_t index, const Cursor& in) const;
  [[nodiscard]] Path path_at(std::uint64_t index, const Cursor& in) const;

  // Numbers, in numbers.cpp.
  /// At the value, or at the start of the file for one that has no place.
  [[nodiscard]] Cursor cursor_at(Rep value) const;
  std::uint64_t read_array_size(Cursor& in) const;
  [[nodiscard]] Stored stored_numbers(Rep value) const;
  [[nodiscard]] Bytes slice(Cursor& in, std::uint64_t count, std::size_t size) const;
  [[nodiscard]] Stored unpack_reals(Cursor& in, Type scalar, std::uint64_t count) const;

  // The other values, in values.cpp.
  [[nodiscard]] ListItem read_list_item(Cursor& in, Type type) const;

  /// The middle number of the version. Version 0.0.1 pads some records.
  unsigned minor_ = 0;
  std::uint64_t contents_offset_ = 0;
  std::vector<Token> tokens_;
  std::vector<Token> strings_;
  std::vector<Path> paths_;
  /// For each of the layer's fields, how many follow in its set, itself included.
  std::vector<std::uint32_t> set_sizes_;
};

}  // namespace meshkiln::usd
