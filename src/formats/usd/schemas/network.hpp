#pragma once

// What arrives at a shader's input, through the connections of its network.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/usd/schemas/import.hpp"
#include "material/source_material.hpp"

namespace meshkiln::usd {

using Color = std::array<double, 4>;

/// A constant, a map or a primvar.
struct Feed {
  /// A single number fills all four.
  std::optional<Color> constant{};
  SourceMap map{};
  /// The map gives `bias + scale * texel`.
  Color scale{1, 1, 1, 1};
  Color bias{};
  Token primvar = Token::empty;
};

class Network {
 public:
  /// The far end of a chain of connections.
  struct End {
    /// The last value on the way.
    Value value{};
    /// Null unless it ends at a shader's output.
    const Prim* shader = nullptr;
    std::string_view output{};
  };

  /// The maps' UV sets are places in `uv_names`.
  Network(Import& import, std::string_view material, std::vector<std::string>& uv_names)
      : import_(import), material_(material), uv_names_(uv_names) {}

  [[nodiscard]] End follow(const Prim& prim, Name property);
  [[nodiscard]] std::string_view id_of(const Prim& shader) {
    return import_.word(shader, "info:id");
  }
  /// `slot` names the use in warnings.
  [[nodiscard]] Feed feed(const Prim& shader, std::string_view input, std::string_view slot,
                          int depth = 0);

 private:
  End input_of(const Prim& shader, std::string_view input);
  std::optional<Color> constant_of(const Value& value);
  Color constant(const Prim& shader, std::string_view input, Color otherwise);
  std::string_view primvar_name(const Prim& reader);
  void add_map(const Value& file, std::string_view slot, std::string_view uv_name, Feed& feed);
  void read_texture(const End& end, std::string_view slot, Feed& feed);
  std::string_view read_placement(const Prim& texture, UvTransform& transform);
  Wrap wrap_of(const Prim& texture, std::initializer_list<std::string_view> inputs);
  Feed pass_through(const End& end, std::string_view slot, int depth);

  Import& import_;
  std::string_view material_;
  std::vector<std::string>& uv_names_;
};

}  // namespace meshkiln::usd
