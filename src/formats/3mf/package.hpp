#pragma once

// The container of a 3MF: a zip of parts, by the Open Packaging Conventions.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/buffer.hpp"
#include "input/zip/archive.hpp"

namespace meshkiln::threemf {

using Element = pugi::xml_node;

/// An element's name without its prefix.
[[nodiscard]] std::string_view kind_of(Element element);
/// The value of an extension's attribute, whatever prefix the file gives that extension.
[[nodiscard]] std::string_view prefixed_attribute(Element element, std::string_view name);
/// Empty unless all of `text` is such a number.
[[nodiscard]] std::optional<std::uint32_t> index_from(std::string_view text);
[[nodiscard]] std::optional<float> number_from(std::string_view text);
/// Numbers between blanks. Empty if one is malformed, or near the end of a float's range.
[[nodiscard]] std::vector<double> numbers_from(std::string_view text);

/// One XML file of the package.
class Part {
 public:
  Part(std::string path, ReadContext& context) : path_(std::move(path)), context_(context) {}

  /// Fails with `syntax_error`.
  [[nodiscard]] Result<void> parse(const Bytes& file);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] Element root() const { return xml_.document_element(); }
  /// The name of an element of the core specification, which has the prefix of the root.
  [[nodiscard]] std::string core_name(std::string_view kind) const;
  [[nodiscard]] Element child(Element parent, std::string_view kind) const;

  [[nodiscard]] Location where(Element element) const;
  void warn(Element element, Diagnostic warning) const;

 private:
  std::string path_;
  ReadContext& context_;
  Bytes text_;
  /// The parser's copy, which it writes into.
  Buffer<char> markup_;
  pugi::xml_document xml_;
  mutable std::size_t lines_counted_ = 0;
};

class Package {
 public:
  explicit Package(ReadContext& context) : context_(context), archive_(context) {}

  [[nodiscard]] Result<void> open();

  /// The path of the part that has this name, whatever the letter case and escapes. A name without
  /// a leading slash may also be relative to `from`. Empty if there is none.
  [[nodiscard]] std::string find(std::string_view name, const Part* from = nullptr) const;
  /// The part that the package's relationships start at.
  [[nodiscard]] Result<std::string> root_model();

  [[nodiscard]] Result<Bytes> read(const std::string& path) const { return archive_.read(path); }
  /// Parses a part once. It lives as long as the package.
  [[nodiscard]] Result<const Part*> parse(const std::string& path);

 private:
  ReadContext& context_;
  ZipArchive archive_;
  std::map<std::string, std::string> paths_by_key_;
  std::map<std::string, std::unique_ptr<Part>> parts_;
};

}  // namespace meshkiln::threemf
