#include "formats/collada/markup.hpp"

#include <algorithm>
#include <cstdint>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "core/words.hpp"

namespace meshkiln::collada {
namespace {

constexpr std::size_t shortest_cut = 256;

// What the parser allocates.
constexpr std::size_t node_bytes = 64;
constexpr std::size_t attribute_bytes = 40;

struct Tag {
  enum class Kind : std::uint8_t { opens, closes, empty, other };

  /// With its brackets. Empty if the file ends inside it.
  std::string_view text{};
  Kind kind = Kind::other;
  std::size_t attributes = 0;

  [[nodiscard]] std::string_view name() const {
    const std::string_view rest = text.substr(kind == Kind::closes ? 2 : 1);
    return {rest.begin(),
            std::ranges::find_if(rest, [](char c) { return c == '>' || c == '/' || is_blank(c); })};
  }
};

/// What ends the markup at the start of `rest`, if quotes inside it mean nothing.
std::string_view closer_of(std::string_view rest) {
  if (rest.starts_with("<!--")) return "-->";
  if (rest.starts_with("<![CDATA[")) return "]]>";
  return rest.starts_with("<?") ? "?>" : "";
}

/// `rest` starts with an opening bracket.
Tag first_tag(std::string_view rest) {
  if (const std::string_view closer = closer_of(rest); !closer.empty()) {
    const std::size_t end = rest.find(closer, 2);
    return {end == std::string_view::npos ? std::string_view()
                                          : rest.substr(0, end + closer.size())};
  }
  Tag tag;
  std::size_t at = 1;
  for (; at < rest.size() && rest[at] != '>'; ++at) {
    // A declaration of the document type holds further markup.
    if (rest[at] == '<') return {rest.substr(0, at)};
    if (rest[at] != '"' && rest[at] != '\'') continue;
    // Brackets may stand inside an attribute's value.
    at = rest.find(rest[at], at + 1);
    if (at == std::string_view::npos) return {};
    ++tag.attributes;
  }
  if (at == rest.size()) return {};
  tag.text = rest.substr(0, at + 1);
  if (rest[1] == '/') {
    tag.kind = Tag::Kind::closes;
  } else if (rest[1] != '!') {
    tag.kind = rest[at - 1] == '/' ? Tag::Kind::empty : Tag::Kind::opens;
  }
  return tag;
}

/// Whether `contents`, which follow the tag, are a list that needs no XML parser.
bool is_plain_list(const Tag& tag, std::string_view contents) {
  if (tag.kind != Tag::Kind::opens || contents.size() < shortest_cut) return false;
  const std::string_view name = without_prefix(tag.name());
  return (name == "p" || name == "float_array" || name == "v" || name == "vcount") &&
         contents.find('&') == std::string_view::npos;
}

/// A `<node>` counts against `Limits::nodes` and `Limits::depth`, as in formats that list their
/// nodes, and any other element against `Limits::nesting`.
class ElementCounter {
 public:
  explicit ElementCounter(const Limits& limits) : limits_(limits) {}

  /// Fails without a location.
  Result<void> pass(const Tag& tag) {
    if (tag.kind == Tag::Kind::other) return {};
    const bool is_node = without_prefix(tag.name()) == "node";
    std::uint64_t& open = is_node ? open_nodes_ : open_others_;
    if (tag.kind == Tag::Kind::closes) {
      if (open > 0) --open;
      return {};
    }
    const std::uint64_t level = open + 1;
    if (tag.kind == Tag::Kind::opens) open = level;
    if (!is_node) return check_limit("nesting", level, limits_.nesting);
    MESHKILN_CHECK(check_limit("nodes", ++nodes_, limits_.nodes));
    return check_limit("depth", level, limits_.depth);
  }

 private:
  const Limits& limits_;
  std::uint64_t nodes_ = 0;
  std::uint64_t open_nodes_ = 0;
  std::uint64_t open_others_ = 0;
};

}  // namespace

Result<Markup> cut_lists(std::string_view text, const Limits& limits) {
  Markup markup{Buffer<char>(text.size())};
  std::size_t size = 0;
  std::size_t copied = 0;
  const auto copy_to = [&](std::size_t end) {
    size += text.copy(markup.text.data() + size, end - copied, copied);
    copied = end;
  };
  ElementCounter elements(limits);
  Poller poller(1 << 19, text.size(), 0, 0.05f);

  for (std::size_t open = text.find('<'); open != std::string_view::npos;) {
    if (poller.is_due(open)) {
      copy_to(open);
      poller.poll(open);
    }
    const Tag tag = first_tag(text.substr(open));
    if (tag.text.empty()) break;
    if (Result<void> fits = elements.pass(tag); !fits) {
      fits.error().where.line = line_at(text, open);
      return fail(std::move(fits.error()));
    }
    poller.took(node_bytes + tag.attributes * attribute_bytes);

    const std::size_t after = open + tag.text.size();
    const std::size_t next = text.find('<', after);
    const std::string_view contents = text.substr(after, next - after);
    if (next != std::string_view::npos && text.substr(next).starts_with("</") &&
        is_plain_list(tag, contents)) {
      const std::size_t element = size + open + 1 - copied;
      copy_to(after);
      markup.cuts.push_back({element, size, contents});
      copied = next;
    }
    open = next;
  }
  poller.poll(text.size());
  copy_to(text.size());
  markup.text.truncate(size);
  return markup;
}

}  // namespace meshkiln::collada
