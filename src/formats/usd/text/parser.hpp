#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "core/budget.hpp"
#include "formats/usd/text/scanner.hpp"
#include "formats/usd/text/text_layer.hpp"

namespace meshkiln::usd {

/// Fills a text layer with its specs. Fields get the names that the crate format has for them.
class TextParser {
 public:
  explicit TextParser(TextLayer& layer)
      : layer_(layer), paths_(layer.paths()), in_(layer, layer.text_, 0) {}

  void parse();

 private:
  // The structure, in parser.cpp. `spec` is the number of what is being read.
  void check_header();
  void check_depth(std::size_t depth);
  void parse_statement(std::uint32_t spec, std::size_t depth);
  void parse_prim(std::uint32_t parent, Specifier specifier, std::size_t depth);
  void parse_body(std::uint32_t spec, std::size_t depth);
  void parse_variant_set(std::uint32_t prim, std::size_t depth);
  void parse_property(std::uint32_t prim, Edit edit);
  void parse_attribute_value(std::uint32_t spec, Edit edit, Type type, bool is_array);
  std::uint32_t add_member(std::uint32_t parent, Token name, PathKind kind);
  void add_field(std::uint32_t spec, Token name, Rep value);
  void sort_fields();

  // Metadata and values, in metadata.cpp.
  Edit parse_edit();
  void parse_metadata(std::uint32_t spec);
  void parse_metadata_entry(std::uint32_t spec);
  void parse_list(std::uint32_t spec, Token name, Edit edit);
  Rep parse_relocates(std::uint32_t spec);
  ListItem parse_list_item(Path anchor);
  TimeMap parse_layer_offset();
  Rep parse_value(Type type, bool is_array);
  Rep parse_untyped_value();
  Rep parse_dictionary(std::size_t depth);
  Rep parse_time_samples(Type type, bool is_array);
  bool take_array_mark();

  TextLayer& layer_;
  Paths& paths_;
  Scanner in_;
  Poller poller_{std::size_t{1} << 18};
  /// Each with its spec. A property may be spread over several statements.
  std::vector<std::pair<std::uint32_t, Field>> fields_;
  /// The place of a list, by its spec and name.
  IdTable lists_;
};

}  // namespace meshkiln::usd
