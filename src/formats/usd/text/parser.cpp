#include "formats/usd/text/parser.hpp"

#include "core/text.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::usd {

void TextParser::parse() {
  check_header();
  const std::uint32_t root = layer_.add_spec(Path::root, 0);
  parse_metadata(root);
  while (!in_.is_at_end()) parse_statement(root, 0);
  sort_fields();
}

void TextParser::check_header() {
  constexpr std::size_t longest_version = 16;
  const std::string_view text = layer_.text_;
  if (!text.starts_with("#usda ")) {
    stop_with(diagnose(Code::unrecognised_content,
                       "the file starts with neither '#usda' nor the signature of binary USD",
                       layer_.where(0)));
  }
  const std::string_view rest = trim(text.substr(6, longest_version));
  layer_.version_ = to_utf8(rest.substr(0, rest.find_first_of(" \t\r\n")));
  if (!layer_.version_.starts_with("1.")) {
    stop_with(diagnose(UnsupportedVersion{"USD text", layer_.version_, "1.x"}, layer_.where(0)));
  }
}

void TextParser::check_depth(std::size_t depth) {
  poller_.reach(in_.offset());
  const std::uint64_t allowed = layer_.source_.limits.nesting;
  if (depth > allowed)
    stop_with(diagnose(LimitExceeded{"nesting", depth, allowed}, layer_.where(in_.offset())));
}

void TextParser::parse_statement(std::uint32_t spec, std::size_t depth) {
  check_depth(depth);
  if (in_.take(';')) return;
  if (in_.take("def")) return parse_prim(spec, Specifier::def, depth);
  if (in_.take("over")) return parse_prim(spec, Specifier::over, depth);
  if (in_.take("class")) return parse_prim(spec, Specifier::abstract, depth);
  const Edit edit = parse_edit();
  if (edit == Edit::reorder && (in_.take("nameChildren") || in_.take("rootPrims"))) {
    in_.expect('=');
    return add_field(spec, "primOrder"_t, parse_value(Type::token, true));
  }
  if (depth == 0) in_.refuse("def, over or class");
  if (edit == Edit::reorder && in_.take("properties")) {
    in_.expect('=');
    return in_.skip_value();
  }
  if (in_.take("variantSet")) return parse_variant_set(spec, depth);
  parse_property(spec, edit);
}

void TextParser::parse_prim(std::uint32_t parent, Specifier specifier, std::size_t depth) {
  std::string type(in_.is_at_name() ? in_.name() : "");
  while (in_.take('.')) type.append(".").append(in_.name());
  const std::uint32_t spec = add_member(parent, paths_.tokens.intern(in_.string()), PathKind::prim);
  layer_.specs_[spec].specifier = specifier;
  layer_.specs_[spec].type = paths_.tokens.intern(type);
  parse_body(spec, depth + 1);
}

void TextParser::parse_body(std::uint32_t spec, std::size_t depth) {
  parse_metadata(spec);
  in_.expect('{');
  while (!in_.take('}')) {
    if (in_.is_at_end()) in_.refuse("'}'");
    parse_statement(spec, depth);
  }
}

void TextParser::parse_variant_set(std::uint32_t prim, std::size_t depth) {
  const std::string set = in_.string();
  in_.expect('=');
  in_.expect('{');
  while (!in_.take('}')) {
    count_derived(set.size());
    const Path path = paths_.add_variant(layer_.specs_[prim].path, set, in_.string());
    parse_body(layer_.add_spec(path, in_.offset()), depth + 1);
  }
}

void TextParser::parse_property(std::uint32_t prim, Edit edit) {
  const bool is_custom = in_.take("custom");
  if (!in_.take("uniform") && !in_.take("varying")) in_.take("config");
  const std::string_view type_name = in_.name();
  const bool is_array = take_array_mark();
  const std::uint32_t spec = add_member(prim, paths_.tokens.intern(in_.name()), PathKind::property);
  if (is_custom) layer_.specs_[spec].is_custom = true;
  if (type_name != "rel") {
    layer_.specs_[spec].type = paths_.tokens.intern(type_name);
    parse_attribute_value(spec, edit, type_named(type_name), is_array);
  } else if (in_.take('.')) {
    in_.name();
    in_.expect('=');
    in_.skip_value();
  } else if (in_.take('=')) {
    parse_list(spec, "targetPaths"_t, edit);
  }
  parse_metadata(spec);
}

void TextParser::parse_attribute_value(std::uint32_t spec, Edit edit, Type type, bool is_array) {
  const std::string_view part = in_.take('.') ? in_.name() : "";
  if (!in_.take('=')) {
    if (!part.empty()) in_.refuse("'='");
  } else if (part.empty()) {
    add_field(spec, "default"_t, parse_value(type, is_array));
  } else if (part == "timeSamples") {
    add_field(spec, "timeSamples"_t, parse_time_samples(type, is_array));
  } else if (part == "connect") {
    parse_list(spec, "connectionPaths"_t, edit);
  } else {
    add_field(spec, paths_.tokens.intern(part), parse_value(Type::unknown, false));
  }
}

std::uint32_t TextParser::add_member(std::uint32_t parent, Token name, PathKind kind) {
  return layer_.add_spec(paths_.add(layer_.specs_[parent].path, name, kind), in_.offset());
}

void TextParser::add_field(std::uint32_t spec, Token name, Rep value) {
  constexpr std::uint32_t most_fields = 4096;
  poller_.took(3 * sizeof(fields_[0]));
  // Fields are found by a scan.
  if (++layer_.specs_[spec].field_count > most_fields) in_.refuse("the end of the metadata");
  fields_.push_back({spec, {name, value}});
}

void TextParser::sort_fields() {
  std::uint32_t total = 0;
  for (Spec& spec : layer_.specs_) {
    spec.first_field = total;
    total += std::exchange(spec.field_count, 0);
  }
  layer_.fields_.resize(total);
  for (const auto& [index, field] : fields_) {
    Spec& spec = layer_.specs_[index];
    layer_.fields_[spec.first_field + spec.field_count++] = field;
  }
}

}  // namespace meshkiln::usd
