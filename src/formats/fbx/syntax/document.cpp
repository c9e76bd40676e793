#include "formats/fbx/syntax/document.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "core/number.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/fbx/syntax/binary_syntax.hpp"
#include "formats/fbx/syntax/text_syntax.hpp"
#include "formats/fbx/syntax/text_values.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::fbx {
namespace {

constexpr std::int64_t oldest_version = 6100;
/// Autodesk has kept the layout within a major version, so later 7.x files are read too.
constexpr std::int64_t newest_version = 7999;
constexpr std::string_view banner = "; FBX ";

Result<void> check_version(std::int64_t version, Location where) {
  if (version >= oldest_version && version <= newest_version) return {};
  // Every version of FBX has four digits.
  if (version < 1000 || version > 9999) {
    Diagnostic damage = diagnose(Code::corrupt_data, "the FBX header is damaged", std::move(where));
    damage.hint =
        "copy or export the file again; a transfer or an editor may have treated it as text";
    return fail(std::move(damage));
  }
  Diagnostic error = diagnose(
      UnsupportedVersion{
          .format = "FBX", .version = std::to_string(version), .supported = "6100 to 7700"},
      std::move(where));
  error.hint = version < oldest_version
                   ? "export it again as FBX 2011 or later, or upgrade it with Autodesk's free FBX "
                     "Converter"
                   : "export it again as FBX 2020 or earlier";
  return fail(std::move(error));
}

/// 6100 for a first line of "; FBX 6.1.0 project file", or zero.
std::int64_t banner_version(std::string_view text) {
  if (!text.starts_with(banner)) return 0;
  const std::string_view number = text.substr(banner.size(), 3);
  double version = 0;
  const char* end =
      parse_number(number.data(), number.data() + number.size(), version, DecimalComma::no);
  return end == nullptr ? 0 : to_integer(std::round(version * 10) * 100);
}

/// A path alone proves nothing: exporters that write names in UTF-8 take paths from the system.
bool has_foreign_object_name(Record objects) {
  for (const Record object : objects) {
    // The name comes first in version 6, and after a number from 7 on.
    Values values = object.values();
    const std::string_view first = values.next().text;
    if (!is_utf8(first) || !is_utf8(values.next().text)) return true;
  }
  return false;
}

}  // namespace

std::size_t stored_size(Record object) {
  constexpr std::size_t header_size = 16;
  std::size_t size = object.encoded().size();
  for (const Record child : object) {
    size += header_size + child.encoded().size();
    for (const Record grandchild : child) size += header_size + grandchild.encoded().size();
  }
  return size;
}

Location Record::where() const {
  return name().data() == nullptr ? Location{} : document_->where(name().data());
}

void Record::warn(Code code, std::string message, std::uint64_t count) const {
  warn(diagnose(code, std::move(message)), count);
}

void Record::warn(Diagnostic warning, std::uint64_t count) const {
  warning.where = where();
  warning.count = count;
  document_->warn(std::move(warning));
}

const Executor& Document::executor() const {
  constexpr std::size_t least_threaded_size = 256 << 10;
  return context_.bytes().size() < least_threaded_size ? serial_executor() : context_.executor();
}

Result<void> Document::parse() {
  const bool is_binary = as_text(bytes_.span()).starts_with(binary_magic);
  MESHKILN_CHECK(is_binary ? parse_as_binary() : parse_as_text());
  is_all_in_page_ = page_ != nullptr && has_foreign_object_name(root()["Objects"]);
  return {};
}

Result<void> Document::parse_as_binary() {
  const std::string_view file = as_text(bytes_.span());
  syntax_ = Syntax::little_endian;
  MESHKILN_TRY(const BinaryHeader header, parse_binary_header(file));
  syntax_ = header.syntax;
  version_ = header.version;
  MESHKILN_CHECK(check_version(version_, {.offset = 23}));
  MESHKILN_TRY(root_.first_child, parse_binary(file, header, limits(), executor(), entries_));
  return {};
}

Result<void> Document::parse_as_text() {
  const bool recognised = looks_like_fbx(bytes_.span());
  bytes_ = decode_text(bytes_);
  const std::string_view file = as_text(bytes_.span());
  // Older files have another syntax, so their version must be found before they are parsed.
  version_ = banner_version(file);
  if (version_ != 0 && version_ < 6000) return check_version(version_, {.offset = 0});

  Result<const Entry*> first = parse_text(file, limits(), executor(), entries_);
  if (first) root_.first_child = *first;

  if (!recognised && !root()["Objects"]) {
    return fail(Code::unrecognised_content, "the file is neither binary nor ASCII FBX",
                {.offset = 0});
  }
  MESHKILN_CHECK(std::move(first));

  const Record stated = root()["FBXHeaderExtension"]["FBXVersion"];
  if (stated) version_ = stated.value().integer;
  if (version_ == 0) version_ = root()["Connections"]["Connect"] ? 6100 : 7400;
  return check_version(version_, stated ? stated.where() : Location{.offset = 0});
}

Location Document::where(const char* at) const {
  return {.offset = static_cast<std::uint64_t>(at - as_text(bytes_.span()).data())};
}

Bytes Document::share(std::string_view part) const {
  return {std::as_bytes(std::span(part)), bytes_.owner()};
}

std::string Document::decode(std::string_view text) const {
  if (page_ == nullptr && !is_utf8(text)) {
    const std::lock_guard lock(mutex_);
    if (foreign_text_.empty() || text.data() < foreign_text_.data()) foreign_text_ = text;
  }
  const auto converted = [&](std::string_view written) {
    return is_all_in_page_ ? convert_to_utf8(written, page_->encoding) : to_utf8(written, page_);
  };
  if (syntax_ != Syntax::text || text.find('&') == std::string_view::npos) return converted(text);
  constexpr std::array<std::pair<std::string_view, char>, 3> escapes{
      {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}}};
  std::string plain;
  while (!text.empty()) {
    const auto escape =
        std::ranges::find_if(escapes, [&](const auto& e) { return text.starts_with(e.first); });
    plain += escape == escapes.end() ? text.front() : escape->second;
    text.remove_prefix(escape == escapes.end() ? 1 : escape->first.size());
  }
  return converted(plain);
}

void Document::warn(Diagnostic warning) const {
  const std::lock_guard lock(mutex_);
  warnings_.push_back(std::move(warning));
}

std::vector<Diagnostic> Document::take_warnings() {
  if (!foreign_text_.empty()) warn(not_utf8(foreign_text_, where(foreign_text_.data())));
  std::ranges::sort(warnings_, {}, [](const Diagnostic& warning) {
    return std::tie(warning.where.offset, warning.message, warning.count);
  });
  if (syntax_ != Syntax::text) return std::move(warnings_);

  // One pass over the text serves them all.
  std::size_t counted = 0;
  std::uint64_t line = 1;
  for (Diagnostic& warning : warnings_) {
    if (!warning.where.offset) continue;
    const std::size_t offset = *warning.where.offset;
    line += line_at(as_text(bytes_.span()).substr(counted), offset - counted) - 1;
    counted = offset;
    warning.where = {.line = line};
  }
  return std::move(warnings_);
}

Diagnostic Document::locate(Diagnostic diagnostic) const {
  if (syntax_ == Syntax::text && diagnostic.where.offset) {
    diagnostic.where = {.line = line_at(as_text(bytes_.span()), *diagnostic.where.offset)};
  }
  return diagnostic;
}

bool looks_like_fbx(std::span<const std::byte> file) {
  if (as_text(file).starts_with(binary_magic)) return true;
  const std::string head = text_head(file);
  const char* end = head.data() + head.size();
  return head.starts_with(banner) ||
         std::string_view(skip_separators(head.data(), end), end).starts_with("FBXHeaderExtension");
}

}  // namespace meshkiln::fbx
