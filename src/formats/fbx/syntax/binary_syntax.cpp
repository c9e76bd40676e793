// A record states where it ends, so one thread can hop through a section and cut it into pieces
// that all threads parse.

#include "formats/fbx/syntax/binary_syntax.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/fbx/syntax/binary_values.hpp"

namespace meshkiln::fbx {
namespace {

constexpr std::size_t file_header_size = 27;
constexpr std::size_t byte_order_offset = 22;
/// From this version on, a record's header holds 64-bit numbers.
constexpr std::uint32_t first_wide_version = 7500;
constexpr std::size_t piece_size = 256 << 10;
constexpr std::size_t records_between_checks = 1 << 16;

/// Consecutive children of a top record.
struct Piece {
  Entry* parent;
  std::size_t begin;
  std::size_t end;
  Siblings records{};
  std::uint64_t inflated_size = 0;
};

class BinaryParser {
 public:
  BinaryParser(std::string_view file, BinaryHeader header, const Limits& limits, EntryStore& store)
      : file_(file),
        syntax_(header.syntax),
        field_size_(header.version >= first_wide_version ? 8 : 4),
        nesting_(limits.nesting),
        tree_(store) {}

  /// Parses the file, except for the large sections, which it adds to `pieces`.
  Result<void> read_file(std::vector<Piece>& pieces) {
    pieces_ = &pieces;
    return read_list(file_header_size, file_.size());
  }

  Result<void> read_piece(const Piece& piece) {
    levels_above_ = 1;
    return read_list(piece.begin, piece.end);
  }

  [[nodiscard]] Siblings records() const { return tree_.current(); }
  [[nodiscard]] std::uint64_t inflated_size() const { return inflated_size_; }

 private:
  [[nodiscard]] std::size_t header_size() const { return 3 * field_size_ + 1; }
  [[nodiscard]] Location here() const { return {.offset = at_}; }
  /// 1 for a top record.
  [[nodiscard]] std::size_t level() const { return levels_above_ + ends_.size(); }

  [[nodiscard]] std::uint64_t field(std::size_t position) const {
    const char* at = file_.data() + at_ + position * field_size_;
    return field_size_ == 8 ? load_number<std::uint64_t>(at, syntax_)
                            : load_number<std::uint32_t>(at, syntax_);
  }

  Result<void> read_list(std::size_t begin, std::size_t end) {
    at_ = begin;
    ends_.push_back(end);
    Poller poller(records_between_checks);
    while (!ends_.empty()) {
      // Only the top list must end with an empty record: nothing else says where it stops.
      if (level() > 1 && ends_.back() - at_ < header_size()) {
        close();
      } else {
        MESHKILN_CHECK(read_record());
      }
      poller.add(1);
    }
    return {};
  }

  void close() {
    at_ = ends_.back();
    ends_.pop_back();
    if (!ends_.empty()) tree_.close();
  }

  Result<void> read_record() {
    const std::size_t room = ends_.back() - at_;
    if (room < header_size()) {
      return fail(Truncated{.what = "FBX record", .declared = header_size(), .present = room},
                  here());
    }
    std::uint64_t end = field(0);
    const std::uint64_t values_size = field(2);
    const auto name_size = static_cast<unsigned char>(file_[at_ + header_size() - 1]);
    if (end == 0 && name_size == 0) {
      close();
      return {};
    }

    const std::string_view name = file_.substr(at_ + header_size(), name_size);
    if (end > file_.size() && level() == 1) {
      return fail(Truncated{.what = fmt::format("FBX record '{}'", printable(name)),
                            .declared = end - at_,
                            .present = room},
                  here());
    }
    const std::size_t values = at_ + header_size() + name_size;
    // Some writers leave the end of a record without children at zero.
    if (end == 0) end = values + values_size;
    if (end > ends_.back() || end < values || values_size > end - values) {
      return fail(Code::corrupt_data, "the sizes of an FBX record do not fit together", here());
    }
    const std::string_view encoded = file_.substr(values, values_size);
    if (const char* bad = check_values(encoded, field(1))) {
      return fail(Code::corrupt_data, "an FBX value is of an unknown type or runs past its record",
                  {.offset = static_cast<std::uint64_t>(bad - file_.data())});
    }
    tree_.add(name, encoded);
    at_ = values + values_size;
    return at_ == end ? Result<void>() : open(end);
  }

  Result<void> open(std::size_t end) {
    if (level() > nesting_) {
      return fail(LimitExceeded{.limit = "nesting", .needed = level(), .allowed = nesting_},
                  here());
    }
    if (level() == 1 && end - at_ > piece_size) {
      cut_into_pieces(end);
    } else {
      tree_.open();
      ends_.push_back(end);
    }
    return {};
  }

  /// The last piece takes everything from the first child that does not state a sound end.
  void cut_into_pieces(std::size_t end) {
    Entry* parent = tree_.current().last;
    std::size_t begin = at_;
    Poller poller(records_between_checks);
    while (end - at_ >= header_size()) {
      const std::uint64_t next = field(0);
      if (next < at_ + header_size() || next > end) break;
      at_ = next;
      if (at_ - begin >= piece_size) pieces_->push_back({parent, std::exchange(begin, at_), at_});
      poller.add(1);
    }
    pieces_->push_back({parent, begin, end});
    at_ = end;
  }

  /// The first value that is malformed, or null.
  const char* check_values(std::string_view encoded, std::uint64_t count) {
    const char* at = encoded.data();
    const char* end = at + encoded.size();
    // Only a first value is ever read as an array, and whatever `count` says.
    if (at != end && element_size(*at) != 0 && value_size(at, end, syntax_) != 0) {
      const StoredArray array(at, syntax_);
      if (array.encoding == StoredArray::deflated && array.is_backed()) {
        inflated_size_ += array.plain_size();
      }
    }
    for (std::uint64_t i = 0; i < count; ++i) {
      const std::size_t size = at == end ? 0 : value_size(at, end, syntax_);
      if (size == 0) return at;
      at += size;
    }
    return nullptr;
  }

  std::string_view file_;
  Syntax syntax_;
  std::size_t field_size_;
  std::uint64_t nesting_;
  TreeBuilder tree_;
  std::vector<Piece>* pieces_ = nullptr;
  std::size_t levels_above_ = 0;
  std::size_t at_ = 0;
  /// Where each open list of records ends.
  std::vector<std::size_t> ends_;
  std::uint64_t inflated_size_ = 0;
};

}  // namespace

Result<BinaryHeader> parse_binary_header(std::string_view file) {
  if (file.size() < file_header_size) {
    return fail(
        Truncated{.what = "FBX header", .declared = file_header_size, .present = file.size()},
        {.offset = 0});
  }
  const Syntax syntax = file[byte_order_offset] == 0 ? Syntax::little_endian : Syntax::big_endian;
  return BinaryHeader{
      .syntax = syntax,
      .version = load_number<std::uint32_t>(file.data() + byte_order_offset + 1, syntax)};
}

Result<const Entry*> parse_binary(std::string_view file, BinaryHeader header, const Limits& limits,
                                  const Executor& executor, EntryStore& store) {
  std::vector<Piece> pieces;
  BinaryParser top(file, header, limits, store);
  MESHKILN_CHECK(top.read_file(pieces));
  const auto read_piece = [&](std::size_t i) -> Result<void> {
    BinaryParser parser(file, header, limits, store);
    MESHKILN_CHECK(parser.read_piece(pieces[i]));
    pieces[i].records = parser.records();
    pieces[i].inflated_size = parser.inflated_size();
    return {};
  };
  MESHKILN_CHECK(parallel_try(executor, pieces.size(), read_piece));

  std::uint64_t inflated_size = top.inflated_size();
  std::reverse(pieces.begin(), pieces.end());  // Each is put before its parent's other children.
  for (const Piece& piece : pieces) {
    if (piece.records.first == nullptr) continue;
    piece.records.last->next = std::exchange(piece.parent->first_child, piece.records.first);
    inflated_size += piece.inflated_size;
  }
  count_decoded(inflated_size);
  return top.records().first;
}

}  // namespace meshkiln::fbx
