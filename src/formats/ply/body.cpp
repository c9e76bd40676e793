#include <fmt/core.h>

#include <atomic>
#include <charconv>
#include <cmath>

#include "core/budget.hpp"
#include "core/number.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "core/words.hpp"
#include "formats/ply/document.hpp"
#include "formats/ply/plain_records.hpp"
#include "input/bare_mesh.hpp"
#include "meshkiln/details.hpp"
#include "scene/far_origin.hpp"

namespace meshkiln::ply {
namespace {

constexpr std::size_t body_grain = std::size_t{1} << 17;

bool is_length(double number) {
  return number >= 0 && number <= INT32_MAX && number == std::floor(number);
}

Poller poller_for(const Document& document) {
  return Poller(1 << 19, document.bytes.size(), 0, 0.6f);
}

/// For an element whose records the file has room for, before any is read.
Result<void> check_count(const Element& element, const ReadContext& context) {
  Result<void> within = check_elements(element.count, context);
  if (!within) within.error().where.line = element.line;
  return within;
}

void begin_packing(Property& property, Type type, bool big_endian) {
  property.column = {.type = type, .big_endian = big_endian, .stride = size_of(type)};
  if (property.length_type) property.column.starts = {0};
}

/// Floats hold what narrower types do, and also the fractions that some files put in them.
Type type_for_text(const Property& property) {
  if (property.type == Type::f32 || size_of(property.type) < 4) return Type::f32;
  return property.length_type ? Type::f64 : property.type;
}

void repack_as_doubles(Column& column) {
  Column doubles{.type = Type::f64, .stride = sizeof(double)};
  for (std::size_t row = 0; row < column.rows; ++row) {
    const double number = column[row];
    doubles.pack(&number, 1);
  }
  column = std::move(doubles);
}

class BinaryBody {
 public:
  BinaryBody(const Document& document, ReadContext& context)
      : context_(context),
        poller_(poller_for(document)),
        bytes_(document.bytes.span()),
        offset_(document.body_offset),
        big_endian_(document.encoding == Encoding::big_endian) {}

  Result<void> read(Element& element) {
    std::size_t least = 0;
    for (const Property& property : element.properties)
      least += size_of(property.length_type.value_or(property.type));
    if (element.count > left() / least)
      return truncated(element, std::min(element.count, SIZE_MAX / least) * least);
    MESHKILN_CHECK(check_count(element, context_));
    MESHKILN_TRY(const bool in_place, view_in_place(element));
    return in_place ? Result<void>() : unpack(element);
  }

 private:
  [[nodiscard]] std::size_t left() const { return bytes_.size() - offset_; }

  [[nodiscard]] Failure truncated(const Element& element, std::size_t needed) const {
    return fail(Truncated{fmt::format("the {} element", element.name), needed, left()},
                {.offset = offset_});
  }

  /// Moves past a property's length, and returns how many numbers follow. They are in the file.
  Result<std::size_t> take_length(const Element& element, const Property& property) {
    double length = 1;
    if (const std::optional<Type> type = property.length_type) {
      if (size_of(*type) > left()) return truncated(element, size_of(*type));
      length = read_number(&bytes_[offset_], *type, big_endian_);
      if (!is_length(length)) {
        return fail(Code::corrupt_data, fmt::format("a list has the length {}", length),
                    {.offset = offset_});
      }
      offset_ += size_of(*type);
    }
    const auto count = static_cast<std::size_t>(length);
    if (count * size_of(property.type) > left())
      return truncated(element, count * size_of(property.type));
    return count;
  }

  /// Nearly always each record's lists are as long as the first's. Then none need be walked.
  Result<bool> view_in_place(Element& element) {
    const std::size_t start = offset_;
    for (Property& property : element.properties) {
      MESHKILN_TRY(const std::size_t width, take_length(element, property));
      property.column = {bytes_.data() + offset_, property.type, big_endian_, element.count, width};
      offset_ += width * size_of(property.type);
    }
    const std::size_t size = std::exchange(offset_, start) - start;
    if (element.count > left() / size) return false;
    for (Property& property : element.properties) {
      property.column.stride = size;
      if (property.length_type && !lengths_agree(property.column, size_of(*property.length_type)))
        return false;
    }
    element.offsets = {start};
    element.record_size = size;
    offset_ += element.count * size;
    return true;
  }

  [[nodiscard]] bool lengths_agree(const Column& column, std::size_t length_size) const {
    std::atomic<bool> agree = true;
    parallel_ranges(
        context_.executor(), column.rows, body_grain, [&](std::size_t begin, std::size_t end) {
          std::byte differences{};
          for (const std::byte* at = column.first - length_size; at != column.first; ++at) {
            for (std::size_t row = begin; row < end; ++row)
              differences |= at[row * column.stride] ^ *at;
          }
          if (differences != std::byte{}) agree = false;
        });
    return agree;
  }

  Result<void> unpack(Element& element) {
    for (Property& property : element.properties)
      begin_packing(property, property.type, big_endian_);
    for (std::size_t record = 0; record < element.count; ++record) {
      poller_.reach(offset_);
      element.offsets.push_back(offset_);
      for (Property& property : element.properties) {
        MESHKILN_TRY(const std::size_t count, take_length(element, property));
        property.column.pack(bytes_.data() + offset_, count);
        if (property.length_type) property.column.starts.push_back(property.column.rows);
        offset_ += count * size_of(property.type);
        poller_.took(count * size_of(property.type) + (property.length_type ? sizeof offset_ : 0));
      }
      poller_.took(sizeof offset_);
    }
    poller_.poll(offset_);
    return {};
  }

  ReadContext& context_;
  Poller poller_;
  std::span<const std::byte> bytes_;
  std::size_t offset_;
  bool big_endian_;
};

class TextBody {
 public:
  /// With `by_lines`, each record is one line. Without, line breaks are mere blanks.
  TextBody(const Document& document, ReadContext& context, bool by_lines)
      : context_(context),
        poller_(poller_for(document)),
        text_(as_text(document.bytes.span())),
        rest_(text_.substr(document.body_offset)),
        by_lines_(by_lines) {}

  Result<void> read(Element& element) {
    if (element.count <= rest_.size()) MESHKILN_CHECK(check_count(element, context_));
    element.offsets.clear();
    for (Property& property : element.properties)
      begin_packing(property, type_for_text(property), false);
    if (by_lines_) {
      // The general parser leaves the line feed of a CRLF.
      rest_ = {std::ranges::find_if_not(rest_, is_blank), rest_.end()};
      rest_ = text_.substr(
          read_plain_records(text_, offset_of(rest_), element, context_.executor(), poller_));
    }
    for (std::size_t record = element.offsets.size(); record < element.count; ++record) {
      if (!begin_record()) {
        return fail(Code::syntax_error,
                    fmt::format("the file ends after {} of the {} element's {} records", record,
                                element.name, element.count),
                    at(text_.size()));
      }
      element.offsets.push_back(offset_of(record_));
      poller_.took(sizeof(std::size_t));
      MESHKILN_CHECK(read_record(element));
    }
    poller_.poll(offset_of(rest_));
    return {};
  }

  [[nodiscard]] bool at_end() const { return std::ranges::all_of(rest_, is_blank); }

  void report() const {
    surplus_.report(context_, [&](std::size_t offset) {
      return diagnose(FeatureDropped{"values that the header does not declare"}, at(offset));
    });
    if (at_end()) return;
    context_.warn(diagnose(FeatureDropped{"the text after the last record"}, at(offset_of(rest_))));
  }

 private:
  [[nodiscard]] std::size_t offset_of(std::string_view part) const {
    return static_cast<std::size_t>(part.data() - text_.data());
  }
  [[nodiscard]] Location at(std::size_t offset) const { return {.line = line_at(text_, offset)}; }

  bool begin_record() {
    for (;; take_line(rest_)) {
      rest_ = {std::ranges::find_if_not(rest_, is_blank), rest_.end()};
      if (!rest_.starts_with('#') && !rest_.starts_with("comment")) break;
    }
    record_ = by_lines_ ? take_line(rest_) : rest_;
    return !record_.empty();
  }

  Result<void> read_record(Element& element) {
    for (Property& property : element.properties) {
      Column& column = property.column;
      double length = 1;
      if (property.length_type) {
        // Some programs declare a last list that they never write.
        const bool left_out = by_lines_ && &property == &element.properties.back() &&
                              std::ranges::all_of(record_, is_blank);
        length = 0;
        if (!left_out && (!take(length) || !is_length(length))) return misread(element, property);
      }
      for (auto count = static_cast<std::size_t>(length); count > 0; --count) {
        poller_.reach(offset_of(record_));
        if (!take_number(column)) return misread(element, property);
      }
      if (!property.length_type) continue;
      column.starts.push_back(column.rows);
      poller_.took(sizeof column.rows);
      poller_.reach(offset_of(record_));
    }
    if (!by_lines_) {
      rest_ = record_;
    } else if (const std::string_view more = take_word(record_); !more.empty() && more[0] != '#') {
      surplus_.add(offset_of(more));
    }
    return {};
  }

  void next_word() {
    word_ = take_word(record_);
    if (word_.ends_with(',')) word_.remove_suffix(1);
  }

  template <class T>
  bool parse_word(T& number) const {
    if constexpr (std::is_integral_v<T>) {
      const char* last = word_.data() + word_.size();
      const auto [end, error] = std::from_chars(word_.data(), last, number);
      return error == std::errc() && end == last;
    } else {
      return meshkiln::parse_word(word_, text_.data() + text_.size(), number);
    }
  }

  bool take(double& number) {
    next_word();
    return parse_word(number);
  }

  bool take_number(Column& column) {
    next_word();
    if (column.type == Type::f32) return pack_word<float>(column);
    if (column.type != Type::f64) {
      if (with_type(column.type, [&]<class T>(T) { return pack_word<T>(column); })) return true;
      // The file declares integers, and holds a number that is none of that type.
      poller_.took(column.rows * sizeof(double));
      repack_as_doubles(column);
    }
    return pack_word<double>(column);
  }

  template <class T>
  bool pack_word(Column& column) {
    T number = 0;
    if (!parse_word(number)) return false;
    column.pack(&number, 1);
    poller_.took(sizeof number);
    return true;
  }

  [[nodiscard]] Failure misread(const Element& element, const Property& property) const {
    const std::string found =
        word_.empty() ? "nothing" : fmt::format("\"{}\"", to_utf8(word_.substr(0, 40)));
    return fail(Code::syntax_error,
                fmt::format("a {} record has {} for {}", element.name, found, property.name),
                at(offset_of(word_)));
  }

  ReadContext& context_;
  Poller poller_;
  std::string_view text_;
  std::string_view rest_;
  std::string_view record_;
  std::string_view word_;
  bool by_lines_;
  Tally surplus_;
};

template <class Body>
Result<void> read_elements(Document& document, Body& body) {
  for (Element& element : document.elements) {
    if (element.count != 0 && !element.properties.empty()) MESHKILN_CHECK(body.read(element));
  }
  return {};
}

/// Text that is declared as floats may have more digits. If its positions may be far, declares them
/// as doubles and returns true.
bool widen_far_positions(Document& document) {
  const auto vertices = std::ranges::find(document.elements, "vertex", &Element::name);
  if (vertices == document.elements.end()) return false;
  std::vector<Property*> axes;
  bool is_far = false;
  for (Property& property : vertices->properties) {
    const std::string name = lowercase(property.name);
    if (property.type != Type::f32 || property.length_type ||
        (name != "x" && name != "y" && name != "z")) {
      continue;
    }
    axes.push_back(&property);
    std::vector<Vec3> samples;
    for (std::size_t row = 0; row < vertices->count; row += vertices->count / far_samples + 1)
      samples.push_back({.x = static_cast<float>(property.column[row])});
    is_far = is_far || may_be_far(samples);
  }
  if (!is_far) return false;
  for (Property* axis : axes) axis->type = Type::f64;
  return true;
}

}  // namespace

Result<void> parse_body(Document& document, ReadContext& context) {
  if (document.encoding != Encoding::ascii) {
    BinaryBody body(document, context);
    return read_elements(document, body);
  }
  TextBody lines(document, context, true);
  Result<void> result = read_elements(document, lines);
  const auto needs_doubles = [&] {
    return context.options().local_origins && widen_far_positions(document);
  };
  if (result && needs_doubles()) return parse_body(document, context);
  if (result) lines.report();
  if (result || result.error().code != Code::syntax_error) return result;
  // Records may be wrapped or share lines. That is believed only if the numbers come out even.
  TextBody words(document, context, false);
  Result<void> again = read_elements(document, words);
  if (again && words.at_end() && needs_doubles()) return parse_body(document, context);
  return (again ? words.at_end() : again.error().code != Code::syntax_error) ? again : result;
}

}  // namespace meshkiln::ply
