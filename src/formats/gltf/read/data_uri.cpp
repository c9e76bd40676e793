#include "formats/gltf/read/data_uri.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "core/base64.hpp"
#include "core/buffer.hpp"
#include "core/json.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "input/private_copy.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::gltf::read {
namespace {

std::string_view without_padding(std::string_view text) {
  while (text.ends_with('=')) text.remove_suffix(1);
  return text;
}

/// Returns how many characters at the start it has decoded and spent: all of them, unless the text
/// holds something outside the standard alphabet. Any fewer are whole groups of four.
std::size_t decode_standard(std::string_view text, std::byte* out, const ReadContext& context) {
  // Each task starts in a huge page of its own, since two that fault one in both clear it.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const auto start_of = [&](std::size_t task) {
    return std::min(text.size(), (task * huge_page + 2) / 3 * 4);
  };
  const auto piece = [&](std::size_t task) {
    return text.substr(start_of(task), start_of(task + 1) - start_of(task));
  };
  std::size_t tasks = 1;
  while (start_of(tasks) < text.size()) ++tasks;

  SpentText spent(context.bytes(), text);
  std::mutex mutex;
  std::vector<bool> valid(tasks);
  std::size_t done = 0;
  parallel_for(context.executor(), tasks, [&](std::size_t task) {
    if (!decode_base64(piece(task), out + base64_size(start_of(task)))) return;
    const std::scoped_lock lock(mutex);
    valid[task] = true;
    while (done < tasks && valid[done]) spent.add(piece(done++));
  });
  return start_of(done);
}

/// Without line breaks, and with the URL-safe alphabet turned into the standard one.
std::string standardised(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  std::ranges::replace(text, '-', '+');
  std::ranges::replace(text, '_', '/');
  return text;
}

}  // namespace

bool is_data_uri(std::string_view uri) { return equal_ignoring_case(uri.substr(0, 5), "data:"); }

Result<Bytes> decode_data_uri(std::string_view uri, const ReadContext& context,
                              const Location& where) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos) {
    return fail(InvalidDataUri{"no comma separates its media type from its data"}, where);
  }
  const bool is_base64 = lowercase(uri.substr(0, comma)).ends_with(";base64");
  const std::string_view data = uri.substr(comma + 1);
  if (!is_base64) return fail(InvalidDataUri{"its data is not marked as base64"}, where);

  const std::string_view digits = without_padding(data);
  Buffer<std::byte> bytes(base64_size(digits.size()));
  const std::size_t done = decode_standard(digits, bytes.data(), context);
  if (done == digits.size()) return std::move(bytes).share();

  if (const auto unescaped = unescape_json(data.substr(done))) {
    const std::string text = standardised(percent_decode(*unescaped));
    const std::string_view rest = without_padding(text);
    if (rest.size() <= digits.size() - done &&
        decode_standard(rest, bytes.data() + base64_size(done), context) == rest.size()) {
      bytes.truncate(base64_size(done + rest.size()));
      return std::move(bytes).share();
    }
  }
  return fail(InvalidDataUri{"its data is not valid base64"}, where);
}

}  // namespace meshkiln::gltf::read
