#include "save/side_file_list.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "core/platform/entries.hpp"
#include "core/text.hpp"
#include "formats/gltf/side_file_member.hpp"
#include "save/file_pieces.hpp"

namespace meshkiln {
namespace {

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
  std::string text = std::string(gltf::side_file_list_key) + ": {";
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

}  // namespace

std::string checksum_of(std::span<const Bytes> pieces) {
  Checksum sum;
  for (const Bytes& piece : pieces) sum.add(as_text(piece.span()));
  return sum.text();
}

bool has_checksum(const std::string& path, const std::string& checksum) {
  if (platform::is_link(path)) return false;
  const std::optional<std::uint64_t> size = platform::size_at(path);
  if (!size || !checksum.starts_with(fmt::format("{}:", *size))) return false;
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
    if (text.empty())
      piece.remove_prefix(std::min(piece.find(gltf::side_file_list_key), piece.size()));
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

}  // namespace meshkiln
