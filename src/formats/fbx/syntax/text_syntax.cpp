// Text does not say where a record ends, but exporters indent objects and connections by one tab.
// Such lines are guesses at which threads parse ahead. The parser that runs through the file adopts
// a piece only if it too finds a record there, so a wrong guess costs time and changes nothing.

#include "formats/fbx/syntax/text_syntax.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/fbx/syntax/text_values.hpp"

namespace meshkiln::fbx {
namespace {

constexpr std::size_t text_piece_size = 256 << 10;
constexpr std::size_t tokens_between_checks = 1 << 18;

/// Whole records that were parsed ahead.
struct TextPiece {
  const char* begin = nullptr;
  const char* end = nullptr;
  /// None if the text is not whole records.
  Siblings records{};
  std::size_t deepest = 0;
};

/// Whether the word is digits with at most a sign and a point, as nearly every number is.
bool is_plain_number(const char* at, const char* end) {
  if (*at == '-') ++at;
  const char* stop = std::find_if_not(at, end, is_digit);
  if (stop == at) return false;
  return stop == end || (*stop == '.' && std::all_of(stop + 1, end, is_digit));
}

class TextParser {
 public:
  TextParser(std::string_view text, const Limits& limits, EntryStore& store)
      : first_(text.data()),
        at_(first_),
        end_(first_ + text.size()),
        nesting_(limits.nesting),
        tree_(store) {}

  Result<const Entry*> read_file(std::span<const TextPiece> pieces) {
    pieces_ = pieces;
    MESHKILN_CHECK(read_records());
    if (at_ != end_) return unexpected("a record");
    return tree_.current().first;
  }

  /// An error is left for `read_file` to meet, which knows what comes before.
  void read_piece(TextPiece& piece) {
    if (!read_records()) return;
    piece.end = at_;
    piece.records = tree_.current();
    piece.deepest = deepest_;
  }

 private:
  /// Up to the end of the text, or a brace that closes nothing.
  Result<void> read_records() {
    Poller poller(tokens_between_checks);
    while ((at_ = skip_separators(at_, end_)) != end_) {
      if (*at_ == '}' && tree_.depth() == 0) return {};
      if (!adopt_piece()) MESHKILN_CHECK(read_token());
      poller.add(1);
    }
    if (tree_.depth() > 0) return ends_inside(tree_.parent().name());
    return {};
  }

  /// What follows a piece is a name or a closing brace, so its last record is complete.
  bool adopt_piece() {
    while (!pieces_.empty() && pieces_.front().begin < at_) pieces_ = pieces_.subspan(1);
    if (pieces_.empty() || pieces_.front().begin != at_) return false;
    const TextPiece& piece = pieces_.front();
    if (piece.records.first == nullptr || tree_.depth() + piece.deepest > nesting_) return false;
    tree_.append(piece.records);
    at_ = piece.end;
    return true;
  }

  [[nodiscard]] Entry& last() const { return *tree_.current().last; }

  [[nodiscard]] Location where(const char* at) const {
    return {.offset = static_cast<std::uint64_t>(at - first_)};
  }

  [[nodiscard]] Failure unexpected(std::string_view wanted) const {
    return unexpected_text(wanted, at_, end_, where(at_));
  }

  [[nodiscard]] Failure ends_inside(std::string_view name) const {
    const auto present = static_cast<std::uint64_t>(end_ - name.data());
    Diagnostic error = diagnose(Truncated{.what = fmt::format("FBX record '{}'", printable(name)),
                                          .declared = present + 1,
                                          .present = present},
                                where(end_ - 1));
    error.message = fmt::format("the file ends inside the record '{}'", printable(name));
    return fail(std::move(error));
  }

  Result<void> read_token() {
    if (*at_ == '}') return close_block();
    if (!in_values_) return read_word();
    if (*at_ == '{') return open_block();
    if (*at_ == '*') return read_array();
    if (*at_ != '"') return read_word();
    const char* quote = find(at_ + 1, end_, '"');
    if (quote == end_) return ends_inside(last().name());
    extend_values(quote + 1);
    return {};
  }

  Result<void> open_block() {
    deepest_ = std::max(deepest_, tree_.depth() + 1);
    if (deepest_ > nesting_) {
      return fail(LimitExceeded{.limit = "nesting", .needed = deepest_, .allowed = nesting_},
                  where(at_));
    }
    tree_.open();
    in_values_ = false;
    ++at_;
    return {};
  }

  Result<void> close_block() {
    tree_.close();
    in_values_ = false;
    ++at_;
    return {};
  }

  /// A record's name, or a value without quotes.
  Result<void> read_word() {
    const char* stop = std::find_if(at_, end_, ends_word);
    const char* colon = std::find_if(stop, end_, [](char c) { return c != ' ' && c != '\t'; });
    if (stop != at_ && colon != end_ && *colon == ':') {
      tree_.add({at_, stop}, {colon + 1, colon + 1});
      in_values_ = true;
      at_ = colon + 1;
      return {};
    }
    if (stop == end_ && tree_.depth() > 0) return ends_inside(tree_.parent().name());
    if (!in_values_) return unexpected("a record's name and a colon");
    if (stop == at_ || !(is_plain_number(at_, stop) || decode_word(at_, stop))) {
      return unexpected("a number or a quoted string");
    }
    extend_values(stop);
    return {};
  }

  /// Only finds the array's end. Its numbers are most of the file, and may never be needed.
  Result<void> read_array() {
    const char* brace = at_;
    while ((brace = find(brace, end_, '}')) != end_ && is_in_comment(brace)) {
      brace = std::find_if(brace, end_, is_line_end);
    }
    if (brace == end_) return ends_inside(last().name());
    last().values = {at_, static_cast<std::size_t>(brace - at_)};
    in_values_ = false;
    at_ = brace + 1;
    return {};
  }

  [[nodiscard]] bool is_in_comment(const char* position) const {
    while (position != at_ && !is_line_end(*position) && *position != ';') --position;
    return *position == ';';
  }

  void extend_values(const char* stop) {
    std::string_view& values = last().values;
    values = {values.data(), static_cast<std::size_t>(stop - values.data())};
    at_ = stop;
  }

  const char* first_;
  const char* at_;
  const char* end_;
  std::uint64_t nesting_;
  TreeBuilder tree_;
  std::size_t deepest_ = 0;
  /// Those that are still ahead.
  std::span<const TextPiece> pieces_;
  /// Whether the last record may still get values or a block.
  bool in_values_ = false;
};

/// The first name from `at` to `end` that starts a line after one tab, or null.
const char* guess_record(const char* at, const char* end) {
  while (end - (at = find(at, end, '\n')) > 2) {
    if (*++at != '\t') continue;
    const char* stop = std::find_if_not(at + 1, end, is_letter);
    if (stop != at + 1 && stop != end && *stop == ':') return at + 1;
  }
  return nullptr;
}

std::vector<TextPiece> parse_ahead(std::string_view file, const Limits& limits,
                                   const Executor& executor, EntryStore& store) {
  if (executor.concurrency() < 2 || file.size() < 4 * text_piece_size) return {};
  std::vector<TextPiece> pieces(file.size() / text_piece_size);
  parallel_for(executor, pieces.size(), [&](std::size_t i) {
    pieces[i].begin =
        guess_record(&file[i * text_piece_size], &file[i * text_piece_size] + text_piece_size);
  });
  std::erase_if(pieces, [](const TextPiece& piece) { return piece.begin == nullptr; });
  parallel_for(executor, pieces.size(), [&](std::size_t i) {
    const char* end = i + 1 < pieces.size() ? pieces[i + 1].begin : file.data() + file.size();
    TextParser({pieces[i].begin, end}, limits, store).read_piece(pieces[i]);
  });
  return pieces;
}

}  // namespace

Result<const Entry*> parse_text(std::string_view file, const Limits& limits,
                                const Executor& executor, EntryStore& store) {
  const std::vector<TextPiece> pieces = parse_ahead(file, limits, executor, store);
  return TextParser(file, limits, store).read_file(pieces);
}

}  // namespace meshkiln::fbx
