#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/code_page.hpp"
#include "core/warnings.hpp"
#include "formats/collada/markup.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/limits.hpp"

namespace meshkiln::collada {

/// A null element has no children, attributes or text, so lookups can be chained.
using Element = pugi::xml_node;

[[nodiscard]] inline std::string_view kind_of(Element element) { return element.name(); }
/// These two are trimmed, and empty if absent.
[[nodiscard]] std::string_view attribute_of(Element element, const char* name);
[[nodiscard]] std::string_view word_of(Element element);
/// A whole-number attribute, or `fallback` if it is absent or not from 0 to 2^32 - 1.
[[nodiscard]] std::size_t count_of(Element element, const char* name, std::size_t fallback);
/// Its name, or else its ID, as UTF-8.
[[nodiscard]] std::string label_of(Element element);
/// The first `<extra><technique><name>` of any profile.
[[nodiscard]] Element extra_of(Element element, const char* name);
/// The first `<input>` with this semantic.
[[nodiscard]] Element input_of(Element element, const char* semantic);
/// What a URL names within this file, as written. Empty if it leads to another file.
[[nodiscard]] std::string_view fragment_of(std::string_view url);

/// A parsed file. The model's own also holds the files that it refers to, and its members that take
/// an element take theirs too. Any thread may call the const members.
class Document {
 public:
  explicit Document(ReadContext& context) : Document(context, context.bytes(), context.path()) {}
  Document(ReadContext& context, Bytes bytes, std::string path)
      : context_(context),
        limits_(context.options().limits),
        path_(std::move(path)),
        bytes_(std::move(bytes)) {}

  /// Call it once. Entities that a DTD declares stay as they are written.
  [[nodiscard]] Result<void> parse();

  /// Parses each file that this one refers to, directly or not, once. Only a limit fails it.
  [[nodiscard]] Result<void> open_neighbours();
  [[nodiscard]] const std::vector<std::unique_ptr<Document>>& neighbours() const {
    return neighbours_;
  }
  /// The file that holds the element. For a null one, this file.
  [[nodiscard]] const Document& file_of(Element element) const;
  /// Why the file that a URL in `from` leads to could not be read, or null.
  [[nodiscard]] const Diagnostic* fault_of(std::string_view url, Element from) const;

  [[nodiscard]] const std::string& path() const { return path_; }
  /// The declared one, or else the caller's, or null.
  [[nodiscard]] const CodePage* code_page() const { return code_page_; }
  /// A URL of this file, with escapes decoded if they stand for bytes of its code page.
  [[nodiscard]] std::string path_in(std::string_view url) const;

  [[nodiscard]] Element root() const { return xml_.document_element(); }
  [[nodiscard]] const LoadOptions& options() const { return context_.options(); }
  [[nodiscard]] const Limits& limits() const { return limits_; }
  /// Every `<asset>` but the root's.
  [[nodiscard]] const std::vector<Element>& inner_assets() const { return inner_assets_; }

  /// The children of one kind in all libraries of one kind.
  [[nodiscard]] std::vector<Element> library(const char* name, const char* kind) const;

  /// The element of this kind that a URL or a bare ID in the file of `scope` names. Exporters reuse
  /// IDs, so of several the first from `scope` on wins.
  [[nodiscard]] Element find(std::string_view url, std::string_view kind, Element scope = {}) const;
  /// The same, where the first in the file wins.
  [[nodiscard]] Element find_from(Element from, std::string_view url, std::string_view kind) const {
    return find(url, kind, file_of(from).root());
  }

  /// The text of a list of values. If comments divide it, it is joined in `storage`.
  [[nodiscard]] std::string_view list_text(Element element, std::string& storage) const;

  /// With `within`, a character of the element's `list_text`.
  [[nodiscard]] Location where(Element element, const char* within = nullptr) const;

  /// `check_limit`, with the line of `at`.
  [[nodiscard]] Result<void> check(std::string_view limit, std::uint64_t needed,
                                   std::uint64_t allowed, Element at) const;

 private:
  struct Entry {
    std::string_view id;
    std::string_view kind;
    std::ptrdiff_t offset;
    Element element;
  };

  /// Where the part of a URL before its '#' leads. With neither, there is no such file.
  struct Link {
    const Document* file = nullptr;
    std::optional<Diagnostic> fault{};
  };

  Result<void> parse_xml();
  Result<Link> open_neighbour(const std::string& path);
  [[nodiscard]] const Link* link_of(std::string_view url) const;
  [[nodiscard]] Location own_place(Element element, const char* within) const;
  void note_attributes(Element element);
  void note_name(Element element, std::string_view name);
  void index_elements();
  void index(Element element, std::string_view prefix);
  [[nodiscard]] Element find_id(std::string_view id, std::string_view kind, Element scope) const;
  [[nodiscard]] std::size_t offset_in_text(std::size_t in_markup) const;
  [[nodiscard]] std::uint64_t line_of(std::size_t offset) const;

  ReadContext& context_;
  Limits limits_;
  std::string path_;
  Bytes bytes_;
  const CodePage* code_page_ = nullptr;
  std::string_view text_;
  Markup markup_;
  pugi::xml_document xml_;
  std::vector<Entry> ids_;
  std::vector<Element> inner_assets_;
  bool has_foreign_name_ = false;

  std::map<std::string_view, Link> links_;
  std::vector<std::unique_ptr<Document>> neighbours_;
  /// The neighbours, by the top of their XML.
  std::map<Element, const Document*> file_by_top_;

  mutable std::mutex lines_mutex_;
  mutable std::vector<std::uint64_t> lines_before_block_;
};

/// The first program that the file names as its author.
[[nodiscard]] std::string_view authoring_tool(const Document& document);
/// Such as 2.81, or zero if another program wrote the file.
[[nodiscard]] double blender_release(const Document& document);

/// The warnings of one thread.
class Log {
 public:
  explicit Log(const Document& document) : document_(document) {}

  [[nodiscard]] const Document& document() const { return document_; }

  void warn(Element at, Diagnostic warning, std::uint64_t count = 1);
  void repaired(Element at, std::string message);
  void dropped(Element at, std::string feature);
  void missing(Element at, std::string_view kind, std::string_view url);

  /// The element of this kind that an attribute of `from` names, or null after a warning.
  Element follow(Element from, const char* attribute, std::string_view kind);

  void add(std::vector<Diagnostic> warnings) { warnings_.add(std::move(warnings)); }
  [[nodiscard]] std::vector<Diagnostic> take() { return warnings_.take(); }

 private:
  const Document& document_;
  Warnings warnings_;
};

}  // namespace meshkiln::collada
