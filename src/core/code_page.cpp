#include "core/code_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "core/words.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln {
namespace {

/// A name stands for the superset that Windows writes under it. So "shift_jis" is page 932, in
/// which a backslash is no yen sign.
constexpr auto known_code_pages = std::to_array<CodePage>({
    {"windows-1252 iso-8859-1 latin1", {"WINDOWS-1252", 1252}},
    {"shift_jis sjis windows-31j", {"CP932", 932}},
    {"euc-jp", {"EUC-JP", 20932}},
    {"gbk gb2312", {"GBK", 936}},
    {"gb18030", {"GB18030", 54936}},
    {"big5", {"CP950", 950}},
    {"euc-kr ks_c_5601-1987 uhc", {"CP949", 949}},
    {"windows-874 tis-620", {"CP874", 874}},
    {"windows-1250", {"WINDOWS-1250", 1250}},
    {"windows-1251", {"WINDOWS-1251", 1251}},
    {"windows-1253", {"WINDOWS-1253", 1253}},
    {"windows-1254 iso-8859-9", {"WINDOWS-1254", 1254}},
    {"windows-1255", {"WINDOWS-1255", 1255}},
    {"windows-1256", {"WINDOWS-1256", 1256}},
    {"windows-1257", {"WINDOWS-1257", 1257}},
    {"windows-1258", {"WINDOWS-1258", 1258}},
    {"iso-8859-2 latin2", {"ISO-8859-2", 28592}},
    {"iso-8859-5", {"ISO-8859-5", 28595}},
    {"iso-8859-7", {"ISO-8859-7", 28597}},
    {"iso-8859-15 latin9", {"ISO-8859-15", 28605}},
    {"koi8-r", {"KOI8-R", 20866}},
    {"koi8-u", {"KOI8-U", 21866}},
    {"cp437", {"CP437", 437}},
    {"cp850", {"CP850", 850}},
    {"cp866", {"CP866", 866}},
    {"macintosh macroman", {"MACINTOSH", 10000}},
});

std::string bare_page_name(std::string_view name) {
  std::string bare = lowercase(name);
  std::erase_if(bare, [](char c) { return c == '-' || c == '_'; });
  return bare;
}

/// A start of `text` that converts quickly and ends between characters. No code page has a byte
/// below '0' inside a character.
std::string_view first_piece_of(std::string_view text) {
  constexpr std::size_t longest = std::size_t{1} << 18;
  if (text.size() <= longest) return text;
  for (std::size_t size = longest; size > longest / 2; --size) {
    if (static_cast<unsigned char>(text[size - 1]) < '0') return text.substr(0, size);
  }
  return text.substr(0, longest);
}

template <class Visit>
void for_each_piece(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    const std::string_view piece = first_piece_of(text);
    visit(piece);
    text.remove_prefix(piece.size());
  }
}

}  // namespace

std::span<const CodePage> code_pages() { return known_code_pages; }

const CodePage* find_code_page(std::string_view name) {
  if (name.empty()) return nullptr;
  const std::string wanted = bare_page_name(name);
  for (const CodePage& page : known_code_pages) {
    const std::string number = std::to_string(page.encoding.code_page);
    for (const char* prefix : {"", "cp", "ibm", "windows"}) {
      if (wanted == prefix + number) return &page;
    }
    for (std::string_view rest = page.names; !rest.empty();) {
      if (wanted == bare_page_name(take_word(rest))) return &page;
    }
  }
  return nullptr;
}

Result<void> check_encoding(std::string_view name) {
  if (name.empty() || bare_page_name(name) == "utf8" || find_code_page(name) != nullptr) return {};
  std::string allowed = "one of utf-8";
  for (const CodePage& page : known_code_pages) {
    allowed.append(", ").append(page.names.substr(0, page.names.find(' ')));
  }
  return fail(InvalidArgument{"encoding", fmt::format("'{}'", to_utf8(name)), std::move(allowed)});
}

std::string to_utf8(std::string_view text, const CodePage* page) {
  if (page == nullptr || is_utf8(text)) return to_utf8(text);
  std::string out;
  for_each_piece(text,
                 [&](std::string_view piece) { out += convert_to_utf8(piece, page->encoding); });
  return out;
}

Bytes file_to_utf8(const Bytes& text, const CodePage* page) {
  if (page == nullptr || is_utf8(as_text(text.span()))) return text;
  std::string out;
  reserve_memory(text.size());
  out.reserve(text.size());
  for_each_piece(as_text(text.span()), [&](std::string_view piece) {
    checkpoint();
    const std::string converted = convert_to_utf8(piece, page->encoding);
    reserve_memory(converted.size() - std::min(converted.size(), piece.size()));
    out += converted;
  });
  return to_bytes(std::move(out));
}

std::vector<std::string> other_spellings(std::string_view name, std::string_view encoding) {
  const CodePage* page = find_code_page(encoding);
  if (page == nullptr) return {};
  std::vector<std::string> others{convert_from_utf8(name, page->encoding),
                                  convert_to_utf8(name, page->encoding)};
  std::erase_if(others, [&](const std::string& other) { return other.empty() || other == name; });
  return others;
}

Diagnostic not_utf8(std::string_view name, Location where) {
  constexpr std::size_t longest = 60;
  return diagnose(Code::text_not_utf8,
                  fmt::format("'{}{}' is not UTF-8, and was read as Windows-1252",
                              to_utf8(name.substr(0, longest)), name.size() > longest ? "..." : ""),
                  std::move(where));
}

}  // namespace meshkiln
