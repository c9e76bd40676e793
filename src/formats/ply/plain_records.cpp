#include "formats/ply/plain_records.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "core/hints.hpp"
#include "core/number.hpp"
#include "core/parallel.hpp"
#include "core/platform/memory.hpp"
#include "core/quick_numbers.hpp"
#include "core/words.hpp"

namespace meshkiln::ply {
namespace {

/// A batch ends with the line that reaches this size.
constexpr std::size_t batch_bytes = std::size_t{256} << 10;
constexpr std::size_t batches_at_once = 16;
constexpr std::size_t longest_line = 4096;

/// What a batch holds for one property.
struct PackedPart {
  std::vector<std::byte> room{};
  std::size_t bytes = 0;
  std::vector<std::uint32_t> lengths{};

  template <class T>
  void add(T number) {
    if (bytes + sizeof number > room.size()) [[unlikely]]
      room.resize(2 * room.size() + sizeof number);
    std::memcpy(&room[bytes], &number, sizeof number);
    bytes += sizeof number;
  }
};

struct Batch {
  std::vector<std::size_t> offsets{};
  std::size_t end = 0;
  std::vector<PackedPart> parts{};
  bool is_plain = false;
};

/// Within lines that end in a line feed.
class RecordCursor {
 public:
  RecordCursor(const char* at, const char* readable_end) : at_(at), readable_end_(readable_end) {}

  bool record(const Element& element, std::span<PackedPart> parts) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Property& property = element.properties[i];
      std::uint32_t length = 1;
      if (property.length_type) {
        if (!take(length)) return false;
        parts[i].lengths.push_back(length);
      }
      for (; length != 0; --length) {
        if (!pack(property.column.type, parts[i])) return false;
      }
    }
    while (is_space_or_tab(*at_)) ++at_;
    if (*at_ == '\r') ++at_;
    return *at_++ == '\n';
  }

 private:
  bool pack(Type type, PackedPart& part) {
    const auto pack_as = [&]<class T>(T number) {
      if (!take(number)) return false;
      part.add(number);
      return true;
    };
    if (type == Type::f32) return pack_as(float{});
    if (type == Type::f64) return pack_as(double{});
    if (type == Type::i32) return pack_as(std::int32_t{});
    return type == Type::u32 && pack_as(std::uint32_t{});
  }

  template <class T>
  bool take(T& number) {
    while (is_space_or_tab(*at_)) ++at_;
    if (readable_end_ - at_ >= quick_reach && take_quickly(number)) return true;
    const char* first = at_;
    while (!is_blank(*at_)) ++at_;
    if constexpr (std::is_integral_v<T>) {
      const auto [end, error] = std::from_chars(first, at_, number);
      return error == std::errc() && end == at_;
    } else {
      return parse_word({first, at_}, at_, number);
    }
  }

  /// Lists of indices are kept as doubles, so those are tried as integers first.
  template <class T>
  bool take_quickly(T& number) {
    if constexpr (!std::is_same_v<T, float>) {
      const Digits digits = quick_digits(at_);
      if (digits.count != 0 && is_blank(at_[digits.count])) {
        number = static_cast<T>(digits.value);
        at_ += digits.count;
        return true;
      }
    }
    if constexpr (std::is_floating_point_v<T>) {
      if (const char* end = quick_number<is_blank>(at_, number)) {
        at_ = end;
        return true;
      }
    }
    return false;
  }

  const char* at_;
  const char* readable_end_;
};

/// Up to `count` whole lines from `offset` on.
Batch cut_batch(std::string_view text, std::size_t offset, std::size_t count) {
  Batch batch{.end = offset};
  while (batch.offsets.size() < count && batch.end - offset < batch_bytes) {
    const std::size_t length = text.substr(batch.end, longest_line).find('\n');
    if (length == std::string_view::npos) break;
    batch.offsets.push_back(batch.end);
    batch.end += length + 1;
  }
  return batch;
}

MESHKILN_FLATTEN void read_batch(std::string_view text, const Element& element, Batch& batch) {
  batch.parts.resize(element.properties.size());
  for (std::size_t i = 0; i < batch.parts.size(); ++i) {
    // No more than the text can fill, however many properties the header declares.
    const std::size_t likely = (batch.end - batch.offsets[0]) / 2 / batch.parts.size();
    batch.parts[i].room.resize(std::min(batch.offsets.size(), likely) *
                               element.properties[i].column.stride);
  }
  RecordCursor cursor(&text[batch.offsets[0]], text.data() + text.size());
  for (std::size_t line = 0; line < batch.offsets.size(); ++line) {
    if (!cursor.record(element, batch.parts)) return;
  }
  batch.is_plain = true;
}

template <class T>
void make_room(std::vector<T>& list, double count) {
  list.reserve(static_cast<std::size_t>(count));
  platform::prepare_pages(list.data(), list.capacity() * sizeof(T));
}

/// For the rest of the element, if it goes on as its first batch does. Lists that grow by doubling
/// spend more time in the kernel than parsing takes.
void make_room_like(const Batch& first, std::size_t text_left, Element& element) {
  const auto lines = static_cast<double>(first.offsets.size());
  const double times = std::min(
      static_cast<double>(element.count) / lines,
      1.25 * static_cast<double>(text_left) / static_cast<double>(first.end - first.offsets[0]));
  if (times < 2) return;
  double bytes = lines * sizeof(std::size_t);
  for (const PackedPart& part : first.parts)
    bytes += static_cast<double>(part.bytes + part.lengths.size() * sizeof(std::size_t));
  const auto fits = count_memory(static_cast<std::uint64_t>(bytes * times));

  make_room(element.offsets, lines * times + 1);
  for (std::size_t i = 0; i < first.parts.size(); ++i) {
    Column& column = element.properties[i].column;
    make_room(column.storage, static_cast<double>(first.parts[i].bytes) * times + 8);
    if (!column.starts.empty()) make_room(column.starts, lines * times + 2);
  }
}

void append_batch(const Batch& batch, Element& element, Poller& poller) {
  element.offsets.insert(element.offsets.end(), batch.offsets.begin(), batch.offsets.end());
  poller.took(batch.offsets.size() * sizeof(std::size_t));
  for (std::size_t i = 0; i < batch.parts.size(); ++i) {
    const PackedPart& part = batch.parts[i];
    Column& column = element.properties[i].column;
    column.pack(part.room.data(), part.bytes / column.stride);
    for (const std::uint32_t length : part.lengths)
      column.starts.push_back(column.starts.back() + length);
    poller.took(part.bytes + part.lengths.size() * sizeof(std::size_t));
  }
  poller.reach(batch.end);
}

}  // namespace

std::size_t read_plain_records(std::string_view text, std::size_t offset, Element& element,
                               const Executor& executor, Poller& poller) {
  if (element.properties.size() > longest_line / 2) return offset;
  while (true) {
    std::vector<Batch> batches;
    for (std::size_t next = offset, left = element.count - element.offsets.size();
         batches.size() < batches_at_once;) {
      Batch batch = cut_batch(text, next, left);
      if (batch.offsets.empty()) break;
      next = batch.end;
      left -= batch.offsets.size();
      batches.push_back(std::move(batch));
    }
    if (batches.empty()) return offset;
    // Two characters can become a double, in a list that has room for as many again.
    const auto memory = count_memory((batches.back().end - offset) * sizeof(double));
    parallel_for(batches.size() > 2 ? executor : serial_executor(), batches.size(),
                 [&](std::size_t i) { read_batch(text, element, batches[i]); });
    for (const Batch& batch : batches) {
      if (!batch.is_plain) return offset;
      if (element.offsets.empty()) make_room_like(batch, text.size() - offset, element);
      append_batch(batch, element, poller);
      offset = batch.end;
    }
  }
}

}  // namespace meshkiln::ply
