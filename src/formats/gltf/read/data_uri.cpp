#include "formats/gltf/read/data_uri.hpp"

#include <algorithm>
#include <atomic>
#include <optional>

#include "core/base64.hpp"
#include "core/buffer.hpp"
#include "core/json.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::gltf::read {
namespace {

std::optional<Bytes> decode_standard(std::string_view text, const Executor& executor) {
  while (text.ends_with('=')) text.remove_suffix(1);
  Buffer<std::byte> bytes(base64_size(text.size()));
  std::atomic<bool> valid = true;
  // Each task starts in a huge page of its own, since two that fault one in both clear it.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const auto start_of = [](std::size_t task) { return (task * huge_page + 2) / 3 * 4; };
  std::size_t tasks = 1;
  while (start_of(tasks) < text.size()) ++tasks;
  parallel_for(executor, tasks, [&](std::size_t task) {
    const std::size_t begin = start_of(task);
    std::byte* const out = bytes.data() + base64_size(begin);
    if (!decode_base64(text.substr(begin, start_of(task + 1) - begin), out)) valid = false;
  });
  if (!valid) return std::nullopt;
  return std::move(bytes).share();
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

Result<Bytes> decode_data_uri(std::string_view uri, const Executor& executor,
                              const Location& where) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos) {
    return fail(InvalidDataUri{"no comma separates its media type from its data"}, where);
  }
  const bool is_base64 = lowercase(uri.substr(0, comma)).ends_with(";base64");
  const std::string_view data = uri.substr(comma + 1);
  if (!is_base64) return fail(InvalidDataUri{"its data is not marked as base64"}, where);
  if (auto bytes = decode_standard(data, executor)) return std::move(*bytes);

  if (const auto unescaped = unescape_json(data)) {
    auto bytes = decode_standard(standardised(percent_decode(*unescaped)), executor);
    if (bytes) return std::move(*bytes);
  }
  return fail(InvalidDataUri{"its data is not valid base64"}, where);
}

}  // namespace meshkiln::gltf::read
