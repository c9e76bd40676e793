#include "material/folder_index.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace meshkiln {
namespace {

/// Lower case for the Latin, Greek and Cyrillic letters whose both cases take two UTF-8 bytes.
unsigned fold_letter(unsigned c) {
  const auto within = [c](unsigned first, unsigned last) { return c >= first && c <= last; };
  if ((within(0xC0, 0xDE) && c != 0xD7) || within(0x391, 0x3AB) || within(0x410, 0x42F)) {
    return c + 0x20;
  }
  if (within(0x400, 0x40F)) return c + 0x50;
  if (within(0x100, 0x137) || within(0x14A, 0x177)) return c | 1U;
  if (within(0x139, 0x148) || within(0x179, 0x17E)) return c + (c & 1U);
  return c;
}

struct Accent {
  char16_t mark;
  std::u16string_view plain;
  std::u16string_view accented;
};

/// Unicode's canonical compositions for the small letters of those alphabets.
constexpr std::array<Accent, 13> accents{{
    {0x300, u"aeiouеи", u"àèìòùѐѝ"},
    {0x301, u"aeiouyclnrszαεηιουωгк", u"áéíóúýćĺńŕśźάέήίόύώѓќ"},
    {0x302, u"aeioucghjswy", u"âêîôûĉĝĥĵŝŵŷ"},
    {0x303, u"anoiu", u"ãñõĩũ"},
    {0x304, u"aeiou", u"āēīōū"},
    {0x306, u"aegiouиу", u"ăĕğĭŏŭйў"},
    {0x307, u"cegz", u"ċėġż"},
    {0x308, u"aeiouyιυеі", u"äëïöüÿϊϋёї"},
    {0x30A, u"au", u"åů"},
    {0x30B, u"ou", u"őű"},
    {0x30C, u"cdelnrstz", u"čďěľňřšťž"},
    {0x327, u"cgklnrst", u"çģķļņŗşţ"},
    {0x328, u"aeiu", u"ąęįų"},
}};

/// The one letter that stands for both, or zero.
unsigned compose(unsigned letter, unsigned mark) {
  const auto* accent = std::ranges::find(accents, mark, &Accent::mark);
  if (accent == accents.end()) return 0;
  const std::size_t at = accent->plain.find(static_cast<char16_t>(letter));
  return at == std::u16string_view::npos ? 0 : accent->accented[at];
}

/// Equal for names that differ only in letter case, in being saved as Windows-1252, or in having
/// their accents apart, as macOS stores them.
std::string fold_case(std::string_view name) {
  if (std::ranges::none_of(name, [](char c) { return (c & 0x80) != 0; })) return lowercase(name);
  const std::string text = lowercase(to_utf8(name));
  std::string folded;
  unsigned last = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const unsigned lead = static_cast<unsigned char>(text[i]);
    if ((lead & 0xE0U) != 0xC0) {
      folded += text[i];
      last = lead < 0x80 ? lead : 0;
      continue;
    }
    const unsigned trail = static_cast<unsigned char>(text[++i]);
    unsigned letter = fold_letter((lead & 0x1FU) << 6U | (trail & 0x3FU));
    if (const unsigned both = compose(last, letter); both != 0) {
      folded.resize(folded.size() - (last < 0x80 ? 1 : 2));
      letter = both;
    }
    folded += static_cast<char>(0xC0U | letter >> 6U);
    folded += static_cast<char>(0x80U | (letter & 0x3FU));
    last = letter;
  }
  return folded;
}

}  // namespace

FolderIndex::FolderIndex(std::vector<std::string> names) {
  by_folded_name_.reserve(names.size());
  for (std::string& name : names) by_folded_name_.emplace_back(fold_case(name), std::move(name));
  std::ranges::sort(by_folded_name_);
}

std::vector<std::string> FolderIndex::find(std::string_view name, NameMatch match) const {
  const std::string folded = fold_case(name);
  const auto fits = [&](const std::string& other) {
    return match == NameMatch::prefix ? other.starts_with(folded) : other == folded;
  };
  std::vector<std::string> names;
  for (auto entry = std::ranges::lower_bound(by_folded_name_, folded, {}, &Entry::first);
       entry != by_folded_name_.end() && fits(entry->first); ++entry) {
    names.push_back(entry->second);
  }
  return names;
}

}  // namespace meshkiln
