#include <fmt/core.h>

#include "core/budget.hpp"
#include "core/code_page.hpp"
#include "core/number.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "core/words.hpp"
#include "formats/ply/document.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::ply {
namespace {

Failure unexpected(std::string_view word, std::string_view wanted) {
  return fail(Code::syntax_error, fmt::format("the header has \"{}\" in place of {}",
                                              to_utf8(word.substr(0, 40)), wanted));
}

Result<Type> type_named(std::string_view word) {
  // In the order of `Type`.
  constexpr std::array<std::array<std::string_view, 2>, 10> names{{{"char", "int8"},
                                                                   {"uchar", "uint8"},
                                                                   {"short", "int16"},
                                                                   {"ushort", "uint16"},
                                                                   {"int", "int32"},
                                                                   {"uint", "uint32"},
                                                                   {"long", "int64"},
                                                                   {"ulong", "uint64"},
                                                                   {"float", "float32"},
                                                                   {"double", "float64"}}};
  const std::string name = lowercase(word);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (name == names[i][0] || name == names[i][1]) return static_cast<Type>(i);
  }
  return unexpected(word, "a type such as float or uchar");
}

Result<void> read_format(std::string_view line, Document& document) {
  const std::string word = lowercase(take_word(line));
  if (word == "binary_little_endian") {
    document.encoding = Encoding::little_endian;
  } else if (word == "binary_big_endian") {
    document.encoding = Encoding::big_endian;
  } else if (word != "ascii") {
    return unexpected(word, "ascii, binary_little_endian or binary_big_endian");
  }
  document.version = take_word(line);
  return {};
}

Result<void> read_element(std::string_view line, std::uint64_t number, Document& document) {
  const std::string name = lowercase(take_word(line));
  const std::string_view word = take_word(line);
  const char* last = word.data() + word.size();
  std::int64_t count = 0;
  if (word.empty() || parse_integer(word.data(), last, count) != last || count < 0)
    return unexpected(word, "an element's count");
  document.elements.push_back(
      {.name = name, .count = static_cast<std::size_t>(count), .line = number});
  return {};
}

Result<void> read_property(std::string_view line, Document& document) {
  if (document.elements.empty()) return unexpected("property", "an element");
  Property property;
  std::string_view word = take_word(line);
  if (equal_ignoring_case(word, "list")) {
    MESHKILN_TRY(property.length_type, type_named(take_word(line)));
    word = take_word(line);
  }
  MESHKILN_TRY(property.type, type_named(word));
  property.name = trim(line);
  if (property.name.empty()) return unexpected("", "a property's name");
  document.elements.back().properties.push_back(std::move(property));
  return {};
}

void read_comment(std::string_view line, Document& document) {
  std::string_view rest = line;
  if (equal_ignoring_case(take_word(rest), "TextureFile")) {
    document.texture_files.emplace_back(trim(rest));
  } else {
    document.comments.emplace_back(trim(line));
  }
}

Result<void> read_statement(std::string_view line, std::uint64_t number, Document& document) {
  std::string_view rest = line;
  const std::string keyword = lowercase(take_word(rest));
  if (keyword == "format") return read_format(rest, document);
  if (keyword == "element") return read_element(rest, number, document);
  if (keyword == "property") return read_property(rest, document);
  // Some programs write their comments without the keyword.
  if (keyword == "comment" || keyword == "obj_info") line = rest;
  if (!keyword.empty() && keyword != "ply") read_comment(line, document);
  return {};
}

}  // namespace

bool looks_like_ply(std::span<const std::byte> bytes) {
  const std::string head = text_head(bytes);
  std::string_view rest = head;
  return equal_ignoring_case(take_word(rest), "ply");
}

Result<Document> parse_header(ReadContext& context) {
  if (!looks_like_ply(context.bytes().span()))
    return fail(Code::unrecognised_content, "the file does not start with \"ply\"", {.line = 1});
  // A short header before many zeros must not be taken for UTF-16.
  const bool plain = as_text(context.bytes().span()).starts_with("ply");
  Document document{.bytes = plain ? context.bytes() : decode_text(context.bytes())};
  const std::string_view text = as_text(document.bytes.span());
  // Where lines end in a lone CR, a line feed after the last one is data.
  bool lone_returns = false;
  std::uint64_t number = 1;
  const CodePage* page = find_code_page(context.options().encoding);
  Poller poller(1 << 16);
  for (std::string_view rest = text; !rest.empty(); ++number) {
    poller.reach(text.size() - rest.size());
    const std::string_view line = take_line(rest);
    poller.took(sizeof(Property) + line.size());
    const bool after_return =
        line.data() + line.size() != rest.data() && *(rest.data() - 1) == '\r';
    if (number == 1) lone_returns = after_return && !rest.starts_with('\n');
    if (after_return && !lone_returns && rest.starts_with('\n')) rest.remove_prefix(1);

    if (equal_ignoring_case(trim(line), "end_header")) {
      document.body_offset = text.size() - rest.size();
      return document;
    }
    const std::size_t textures = document.texture_files.size();
    if (Result<void> done = read_statement(to_utf8(line, page), number, document); !done) {
      done.error().where.line = number;
      return fail(std::move(done.error()));
    }
    if (document.texture_files.size() > textures && page == nullptr && !is_utf8(line)) {
      context.warn(not_utf8(trim(line), {.line = number}));
    }
  }
  return fail(Code::syntax_error, "the file ends before \"end_header\"", {.line = number});
}

Location Document::locate(const Element& element, std::size_t record) const {
  const std::size_t offset = element.record_size != 0
                                 ? element.offsets.front() + record * element.record_size
                                 : element.offsets[record];
  if (encoding != Encoding::ascii) return {.offset = offset};
  return {.line = line_at(as_text(bytes.span()), offset)};
}

}  // namespace meshkiln::ply
