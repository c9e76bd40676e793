// The metadata and values of a text layer.

#include <optional>

#include "core/text.hpp"
#include "formats/usd/text/parser.hpp"

namespace meshkiln::usd {
namespace {

/// The field of a keyword that takes a list which composition reads. Else empty.
Token list_field_of(std::string_view keyword) {
  if (keyword == "references") return "references"_t;
  if (keyword == "payload") return "payload"_t;
  if (keyword == "inherits") return "inheritPaths"_t;
  if (keyword == "specializes") return "specializes"_t;
  if (keyword == "variantSets") return "variantSetNames"_t;
  if (keyword == "inactiveIds") return "inactiveIds"_t;
  return keyword == "subLayers" ? "subLayers"_t : Token::empty;
}

}  // namespace

Edit TextParser::parse_edit() {
  if (in_.take("prepend")) return Edit::prepend;
  if (in_.take("append")) return Edit::append;
  if (in_.take("delete")) return Edit::remove;
  if (in_.take("add")) return Edit::add;
  return in_.take("reorder") ? Edit::reorder : Edit::set;
}

bool TextParser::take_array_mark() {
  if (!in_.take('[')) return false;
  in_.expect(']');
  return true;
}

void TextParser::parse_metadata(std::uint32_t spec) {
  if (!in_.take('(')) return;
  while (!in_.take(')')) {
    poller_.reach(in_.offset());
    if (in_.is_at_string()) {
      in_.skip_value();
    } else if (!in_.take(';')) {
      parse_metadata_entry(spec);
    }
  }
}

void TextParser::parse_metadata_entry(std::uint32_t spec) {
  const Edit edit = parse_edit();
  const std::string_view keyword = in_.name();
  in_.expect('=');
  if (const Token list = list_field_of(keyword); list != Token::empty) {
    parse_list(spec, list, edit);
  } else if (keyword == "relocates") {
    add_field(spec, spec == 0 ? "layerRelocates"_t : "relocates"_t, parse_relocates(spec));
  } else if (keyword == "variants") {
    add_field(spec, "variantSelection"_t, parse_dictionary(1));
  } else if (keyword == "symmetryFunction") {
    if (in_.is_at_name()) in_.name();
  } else if (edit != Edit::set || keyword.ends_with("Substitutions")) {
    in_.skip_value();
  } else {
    const Token name = keyword == "doc" ? "documentation"_t : paths_.tokens.intern(keyword);
    add_field(spec, name, parse_untyped_value());
  }
}

void TextParser::parse_list(std::uint32_t spec, Token name, Edit edit) {
  const auto next = static_cast<std::uint32_t>(layer_.lists_.size());
  const std::uint32_t index =
      lists_.find_or_add(std::uint64_t{spec} << 32 | static_cast<std::uint64_t>(name), next);
  if (index == next) {
    layer_.lists_.emplace_back();
    add_field(spec, name, Rep::of(Type::reference_list, index));
  }
  ListEdits& list = layer_.lists_[index];
  // A list is explicit or a set of edits, and the later statement decides.
  if (list.is_explicit || edit == Edit::set) list = {.is_explicit = edit == Edit::set};
  if (in_.take("None")) return;

  const Paths::Entry& owner = paths_[layer_.specs_[spec].path];
  const Path anchor = owner.kind == PathKind::property ? paths_[owner.parent].plain : owner.plain;
  const bool has_brackets = in_.take('[');
  do {
    if (has_brackets && in_.peek() == ']') break;
    list.items.push_back(parse_list_item(anchor));
    list.items.back().edit = edit;
    // After a target, a bracket opens the property's own metadata.
    const bool has_offset = name == "references"_t || name == "payload"_t || name == "subLayers"_t;
    if (has_offset && in_.take('(')) list.items.back().time = parse_layer_offset();
    poller_.took(2 * sizeof(ListItem));
    poller_.reach(in_.offset());
  } while (has_brackets && in_.take(','));
  if (has_brackets) in_.expect(']');
}

Rep TextParser::parse_relocates(std::uint32_t spec) {
  const Path anchor = paths_[layer_.specs_[spec].path].plain;
  ListEdits list{.is_explicit = true};
  in_.expect('{');
  while (!in_.take('}')) {
    list.items.push_back(parse_list_item(anchor));
    in_.expect(':');
    list.items.push_back(parse_list_item(anchor));
    in_.take(',');
    poller_.took(4 * sizeof(ListItem));
    poller_.reach(in_.offset());
  }
  layer_.lists_.push_back(std::move(list));
  return Rep::of(Type::reference_list, layer_.lists_.size() - 1);
}

ListItem TextParser::parse_list_item(Path anchor) {
  ListItem item;
  if (is_digit(in_.peek()) || in_.peek() == '-') return {.number = in_.number()};
  if (in_.is_at_string()) return {.word = paths_.tokens.intern(in_.string())};
  if (in_.peek() == '@') {
    item.word = paths_.tokens.intern(in_.asset());
    if (in_.peek() != '<') return item;
  }
  const std::optional<Path> path = paths_.parse(in_.path(), anchor);
  if (!path)
    stop_with(diagnose(Code::syntax_error, "a path is malformed", layer_.where(in_.offset())));
  item.path = *path;
  return item;
}

TimeMap TextParser::parse_layer_offset() {
  TimeMap time;
  while (!in_.take(')')) {
    const std::string_view key = in_.name();
    in_.expect('=');
    if (key == "offset" || key == "scale") {
      (key == "offset" ? time.offset : time.scale) = in_.number();
    } else {
      in_.skip_value();
    }
    in_.take(';');
  }
  return time;
}

Rep TextParser::parse_value(Type type, bool is_array) {
  if (in_.take("None") || in_.take("AnimationBlock")) return Rep::of(Type::block, 0);
  const std::size_t begin = in_.offset();
  // An edit of an array, which nothing here applies.
  if (is_array && in_.take("edit")) type = Type::unknown;
  if (numeric_of(type).width != 0) {
    in_.skip_numbers();
  } else {
    in_.skip_value();
  }
  layer_.ranges_.push_back({begin, in_.offset()});
  poller_.took(2 * sizeof(TextLayer::Range));
  // Only `parse_dictionary` makes one.
  if (type == Type::dictionary) type = Type::unknown;
  return Rep::of(type, layer_.ranges_.size() - 1,
                 Rep::inline_bit | (is_array ? Rep::array_bit : 0));
}

Rep TextParser::parse_untyped_value() {
  if (in_.peek() == '{') return parse_dictionary(1);
  Scanner ahead = in_;
  if (ahead.take("true") || ahead.take("false") || ahead.take("True") || ahead.take("False"))
    return parse_value(Type::boolean, false);
  if (ahead.is_at_string() || ahead.is_at_name()) return parse_value(Type::token, false);
  const bool is_number =
      std::string_view("0123456789-.").find(ahead.peek()) != std::string_view::npos;
  if (is_number) return parse_value(Type::float64, false);
  // Of the lists that metadata can hold, only those of integers are read.
  const bool is_list = ahead.take('[');
  const bool holds_integers = is_list && is_digit(ahead.peek());
  return parse_value(holds_integers ? Type::int64 : Type::unknown, is_list);
}

Rep TextParser::parse_dictionary(std::size_t depth) {
  check_depth(depth);
  in_.expect('{');
  std::vector<Field> entries;
  while (!in_.take('}')) {
    if (in_.take(';')) continue;
    const Type type = type_named(in_.name());
    const bool is_array = take_array_mark();
    const Token key =
        in_.is_at_string() ? paths_.tokens.intern(in_.string()) : paths_.tokens.intern(in_.name());
    in_.expect('=');
    entries.push_back({key, type == Type::dictionary ? parse_dictionary(depth + 1)
                                                     : parse_value(type, is_array)});
    poller_.took(3 * sizeof(Field));
    poller_.reach(in_.offset());
  }
  layer_.dictionaries_.push_back(std::move(entries));
  return Rep::of(Type::dictionary, layer_.dictionaries_.size() - 1);
}

Rep TextParser::parse_time_samples(Type type, bool is_array) {
  in_.expect('{');
  std::vector<TimeSample> samples;
  std::string_view last;
  while (in_.peek() != '}') {
    const double time = in_.number();
    in_.expect(':');
    const std::size_t begin = in_.offset();
    const Rep value = parse_value(type, is_array);
    // A value that is written again is the same one, as in the binary syntax.
    const std::string_view text = layer_.text_.substr(begin, in_.offset() - begin);
    samples.push_back({time, std::exchange(last, text) == text ? samples.back().value : value});
    poller_.took(2 * sizeof(TimeSample));
    poller_.reach(in_.offset());
    if (!in_.take(',')) break;
  }
  in_.expect('}');
  layer_.samples_.push_back(std::move(samples));
  return Rep::of(Type::time_samples, layer_.samples_.size() - 1);
}

}  // namespace meshkiln::usd
