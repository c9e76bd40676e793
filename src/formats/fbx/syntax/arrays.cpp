#include "formats/fbx/syntax/arrays.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <memory>

#include "core/budget.hpp"
#include "core/number.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/fbx/syntax/binary_values.hpp"
#include "formats/fbx/syntax/text_values.hpp"

namespace meshkiln::fbx {
namespace {

/// Numbers that take a few milliseconds to parse or convert.
constexpr std::size_t slice_size = 1 << 18;

template <class To, class From>
To convert(From number) {
  if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    return static_cast<To>(to_integer(number));
  } else {
    return static_cast<To>(number);
  }
}

/// `to` may be where `from` is, if its elements are no larger.
template <class From, class To>
void convert_all(const char* from, std::size_t count, Syntax syntax, To* to) {
  // Whole blocks of native numbers, copied aside, are a loop that compilers vectorise.
  constexpr std::size_t block_size = 256;
  const bool native = (syntax == Syntax::big_endian) == (std::endian::native == std::endian::big);
  std::size_t done = 0;
  for (; native && count - done >= block_size; done += block_size) {
    std::array<From, block_size> block;
    std::memcpy(block.data(), from + done * sizeof(From), sizeof(block));
    for (std::size_t i = 0; i < block_size; ++i) to[done + i] = convert<To>(block[i]);
  }
  for (; done < count; ++done) {
    to[done] = convert<To>(load_number<From>(from + done * sizeof(From), syntax));
  }
}

template <class T>
void convert_elements(char code, const char* from, std::size_t count, Syntax syntax, T* to) {
  if (code == 'd') return convert_all<double>(from, count, syntax, to);
  if (code == 'f') return convert_all<float>(from, count, syntax, to);
  if (code == 'l') return convert_all<std::int64_t>(from, count, syntax, to);
  if (code == 'i') return convert_all<std::int32_t>(from, count, syntax, to);
  convert_all<std::uint8_t>(from, count, syntax, to);
}

template <class T>
bool is_stored_as(char code, Syntax syntax) {
  return syntax == Syntax::little_endian && std::endian::native == std::endian::little &&
         element_size(code) == sizeof(T) && std::is_integral_v<T> == (code == 'i' || code == 'l');
}

Failure corrupt(Record record, std::string_view fault) {
  return fail(Code::corrupt_data, fmt::format("the array '{}' {}", printable(record.name()), fault),
              record.where());
}

Result<void> inflate(Record record, std::string_view packed, void* target, std::size_t size) {
  // It keeps nothing between calls, and making one costs as much as inflating a small array.
  using Inflater = std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)>;
#ifdef __MINGW32__
  // MinGW frees a thread's variables before it runs their destructors.
  Inflater inflater(nullptr, libdeflate_free_decompressor);
#else
  thread_local Inflater inflater(nullptr, libdeflate_free_decompressor);
#endif
  if (!inflater) inflater.reset(libdeflate_alloc_decompressor());
  if (!inflater) throw std::bad_alloc();
  if (libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), target, size,
                                 nullptr) != LIBDEFLATE_SUCCESS) {
    return corrupt(record, "does not inflate to the size that it declares");
  }
  return {};
}

template <class T>
void convert_array(char code, const char* from, Syntax syntax, std::span<T> to) {
  for (std::size_t done = 0; done < to.size(); done += slice_size) {
    if (done > 0) checkpoint();
    convert_elements(code, from + done * element_size(code), std::min(slice_size, to.size() - done),
                     syntax, &to[done]);
  }
}

template <class T>
Result<Buffer<T>> read_binary_array(Record record, bool is_repeat) {
  const Syntax syntax = record.document().syntax();
  const StoredArray array(record.encoded().data(), syntax);
  if (array.count == 0) return Buffer<T>();
  if (array.encoding > StoredArray::deflated) {
    return corrupt(record, fmt::format("has the unknown encoding {}", array.encoding));
  }
  if (!array.is_backed()) {
    return corrupt(record,
                   fmt::format("declares {} numbers in {} bytes", array.count, array.bytes.size()));
  }
  if (array.encoding != StoredArray::deflated) {
    Buffer<T> numbers(array.count);
    convert_array(array.code, array.bytes.data(), syntax, numbers.span());
    return numbers;
  }

  // The parser has counted what it inflates to, once.
  const std::uint64_t size = array.plain_size();
  const std::uint64_t room = std::max(size, std::uint64_t{array.count} * sizeof(T));
  if (const std::uint64_t uncounted = is_repeat ? room : room - size; uncounted > 0) {
    count_decoded(uncounted);
  }
  // Numbers are narrowed where they were inflated, which spares faulting in a second buffer.
  Buffer<T> numbers(room / sizeof(T));
  Buffer<char> narrow(room > size ? size : 0);
  char* inflated = narrow.empty() ? reinterpret_cast<char*>(numbers.data()) : narrow.data();
  MESHKILN_CHECK(inflate(record, array.bytes, inflated, size));
  numbers.truncate(array.count);
  if (!is_stored_as<T>(array.code, syntax)) {
    convert_array(array.code, inflated, syntax, numbers.span());
  }
  return numbers;
}

/// Version 6 has no arrays, only records with many values.
template <class T>
Buffer<T> read_binary_values(Record record) {
  std::size_t count = 0;
  Poller poller(slice_size);
  for (Values values = record.values(); values.next();) poller.reach(++count);
  Buffer<T> numbers(count);
  Values values = record.values();
  for (std::size_t i = 0; i < count; ++i) {
    poller.reach(count + i);
    const Value value = values.next();
    numbers[i] = std::is_integral_v<T> ? convert<T>(value.integer) : convert<T>(value.real);
  }
  return numbers;
}

/// A number takes a digit and a separator.
std::size_t most_numbers_in(std::string_view text) { return text.size() / 2 + 1; }

/// `expected` only sizes the first allocation.
template <class T>
Result<Buffer<T>> parse_list(Record record, const char* at, const char* end, std::size_t expected) {
  const std::size_t most = most_numbers_in({at, end});
  Buffer<T> numbers(std::min(expected, most));
  std::size_t count = 0;
  while ((at = skip_separators(at, end)) != end) {
    if (count == numbers.size()) {
      Buffer<T> larger(most);
      std::copy(numbers.begin(), numbers.end(), larger.begin());
      numbers = std::move(larger);
    }
    if (count > 0) checkpoint();
    const std::size_t room = std::min(slice_size, numbers.size() - count);
    const std::size_t run = read_numbers(at, end, numbers.span().subspan(count, room));
    if (run == 0) return unexpected_text("a number", at, end, record.document().where(at));
    count += run;
  }
  numbers.truncate(count);
  return numbers;
}

template <class T>
Result<Buffer<T>> read_text_array(Record record) {
  const char* star = record.encoded().data();
  const char* end = star + record.encoded().size();
  std::int64_t declared = 0;
  const char* at = parse_integer(star + 1, end, declared);
  if (at != nullptr) at = skip_separators(at, end);
  if (at == nullptr || at == end || *at != '{') {
    return unexpected_text("a count and a brace", star, end, record.where());
  }
  at = skip_separators(at + 1, end);
  if (std::string_view(at, end).starts_with("a:")) at += 2;

  MESHKILN_TRY(Buffer<T> numbers,
               parse_list<T>(record, at, end, static_cast<std::size_t>(declared)));
  if (numbers.size() > static_cast<std::size_t>(declared)) {
    Diagnostic error = diagnose(Code::corrupt_data,
                                fmt::format("the array '{}' declares {} numbers and holds {}",
                                            printable(record.name()), declared, numbers.size()),
                                record.where());
    error.hint =
        "the exporter may have written decimal commas; export it again as binary FBX, or in a "
        "locale with decimal points";
    return fail(std::move(error));
  }
  if (numbers.size() != static_cast<std::size_t>(declared)) {
    record.warn(Code::value_repaired,
                fmt::format("the array '{}' declares {} numbers and holds {}, which were used",
                            printable(record.name()), declared, numbers.size()));
  }
  return numbers;
}

}  // namespace

template <class T>
Result<Buffer<T>> read_array(Record record) {
  const std::string_view encoded = record.encoded();
  if (encoded.empty()) return Buffer<T>();
  const bool is_repeat = record.mark_as_read();
  if (is_repeat) count_decoded(encoded.size());
  if (record.document().syntax() == Syntax::text) {
    if (encoded.front() == '*') return read_text_array<T>(record);
    return parse_list<T>(record, encoded.data(), encoded.data() + encoded.size(),
                         static_cast<std::size_t>(std::ranges::count(encoded, ',')) + 1);
  }
  if (record.value().kind == Value::Kind::array) return read_binary_array<T>(record, is_repeat);
  return read_binary_values<T>(record);
}

template Result<Buffer<float>> read_array(Record);
template Result<Buffer<double>> read_array(Record);
template Result<Buffer<std::int64_t>> read_array(Record);
template Result<Buffer<std::uint32_t>> read_array(Record);

std::size_t stated_count(Record record) {
  const std::string_view encoded = record.encoded();
  if (record.value().kind != Value::Kind::array) return 0;
  if (record.document().syntax() != Syntax::text) {
    const StoredArray array(encoded.data(), record.document().syntax());
    return array.is_backed() ? array.count : 0;
  }
  std::int64_t count = 0;
  if (parse_integer(encoded.data() + 1, encoded.data() + encoded.size(), count) == nullptr)
    return 0;
  const auto stated = static_cast<std::size_t>(count);
  return stated <= most_numbers_in(encoded) ? stated : 0;
}

Result<void> ArrayBatch::read(const Executor& executor) {
  std::ranges::sort(jobs_, std::greater(), [](const Job& job) {
    return std::pair(job.record.encoded().size(), job.record.encoded().data());
  });
  return parallel_try(executor, jobs_.size(), [&](std::size_t i) -> Result<void> {
    MESHKILN_CHECK(jobs_[i].read(jobs_[i].record));
    if (jobs_[i].then) jobs_[i].then();
    return {};
  });
}

}  // namespace meshkiln::fbx
