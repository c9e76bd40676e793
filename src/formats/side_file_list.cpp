#include "formats/side_file_list.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "core/text.hpp"
#include "formats/file_pieces.hpp"

namespace meshkiln {
namespace {

constexpr std::string_view list_key = "\"meshkilnSideFiles\"";
constexpr std::size_t not_found = std::string_view::npos;

/// Two sums, since a file such as a PNG holds CRCs of its own, which could cancel a change out.
class Checksum {
 public:
  void add(std::string_view piece) {
    if (piece.empty()) return;  // A null pointer would start the sums again.
    size_ += piece.size();
    crc_ = libdeflate_crc32(crc_, piece.data(), piece.size());
    adler_ = libdeflate_adler32(adler_, piece.data(), piece.size());
  }
  [[nodiscard]] std::string text() const {
    return fmt::format("{}:{:08x}:{:08x}", size_, crc_, adler_);
  }

 private:
  std::uint64_t size_ = 0;
  std::uint32_t crc_ = 0;
  std::uint32_t adler_ = 1;
};

/// A JSON member, with `margin` before each line but the first.
std::string as_member(const SideFileList& list, std::string_view margin) {
  std::string text = std::string(list_key) + ": {";
  for (const auto& [name, checksum] : list) {
    text += fmt::format("\n{}  \"{}\": \"{}\",", margin, name, checksum);
  }
  text.pop_back();
  return text + fmt::format("\n{}}}", margin);
}

/// Removes the next quoted string from `text`, and returns it. Empty at the end.
std::string_view take_quoted(std::string_view& text) {
  const std::size_t open = text.find('"');
  const std::size_t close = open == not_found ? open : text.find('"', open + 1);
  if (close == not_found) return text = {};
  const std::string_view quoted = text.substr(open + 1, close - open - 1);
  text.remove_prefix(close + 1);
  return quoted;
}

/// Whether `text` is a colon and a JSON object up to its closing brace, with nothing in it that
/// could make that brace another's.
bool opens_flat_object(std::string_view text) {
  text = trim(text);
  return text.starts_with(':') && trim(text.substr(1)).starts_with('{') &&
         std::ranges::count(text, '{') == 1 && std::ranges::count(text, '"') % 2 == 0 &&
         text.find('\\') == not_found;
}

}  // namespace

std::string checksum_of(std::span<const Bytes> pieces) {
  Checksum sum;
  for (const Bytes& piece : pieces) sum.add(as_text(piece.span()));
  return sum.text();
}

bool has_checksum(const std::string& path, const std::string& checksum) {
  std::error_code error;
  if (std::filesystem::is_symlink(to_native(path), error)) return false;
  const std::uintmax_t size = std::filesystem::file_size(to_native(path), error);
  if (error || !checksum.starts_with(fmt::format("{}:", size))) return false;
  Checksum sum;
  const bool whole = read_in_pieces(path, [&](std::string_view piece) {
    sum.add(piece);
    return true;
  });
  return whole && sum.text() == checksum;
}

SideFileList read_side_file_list(const std::string& model_path) {
  constexpr std::size_t longest_list = std::size_t{256} << 20;
  std::string text;
  read_in_pieces(model_path, [&](std::string_view piece) {
    if (text.empty()) piece.remove_prefix(std::min(piece.find(list_key), piece.size()));
    const std::size_t end = piece.find('}');
    text += piece.substr(0, end);
    return !text.empty() && end == not_found && text.size() < longest_list;
  });

  SideFileList list;
  std::string_view rest = text;
  take_quoted(rest);
  while (!rest.empty()) {
    const std::string_view name = take_quoted(rest);
    const std::string_view checksum = take_quoted(rest);
    if (!checksum.empty()) list.emplace(name, checksum);
  }
  return list;
}

std::string as_comments(const SideFileList& list) {
  return list.empty() ? "" : "# " + as_member(list, "# ") + "\n";
}

std::string with_side_file_list(const std::string& extras, const SideFileList& list) {
  if (list.empty()) return extras;
  const std::string_view rest = extras.empty() ? "}" : trim(trim(extras).substr(1));
  return fmt::format("{{{}{}{}", as_member(list, "    "), rest == "}" ? "" : ",", rest);
}

std::string without_side_file_list(std::string extras) {
  const std::size_t key = extras.find(list_key);
  const std::size_t end = extras.find('}', key);
  if (end == not_found) return extras;
  const std::string_view text = extras;
  std::string_view before = trim(text.substr(0, key));
  std::string_view after = trim(text.substr(end + 1));
  const std::size_t colon = key + list_key.size();
  const bool is_member = before.ends_with('{') || before.ends_with(',');
  if (!is_member || !opens_flat_object(text.substr(colon, end - colon))) return extras;

  if (after.starts_with(',')) {
    after.remove_prefix(1);
  } else if (before.ends_with(',')) {
    before.remove_suffix(1);
  }
  return before == "{" && after == "}" ? std::string() : std::string(before).append(after);
}

}  // namespace meshkiln
