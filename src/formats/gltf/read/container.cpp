#include "formats/gltf/read/container.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/gltf/schema.hpp"
#include "input/gzip.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::gltf::read {
namespace {

/// Zero if the file ends before it.
std::uint32_t word_at(std::span<const std::byte> file, std::size_t offset) {
  std::uint32_t word = 0;
  if (offset + sizeof(word) <= file.size()) std::memcpy(&word, &file[offset], sizeof(word));
  return word;
}

Failure malformed(std::string field, std::uint64_t found, std::string wanted, std::size_t offset) {
  return fail(MalformedGlbHeader{std::move(field), found, std::move(wanted)}, {.offset = offset});
}

/// Leaves out a byte order mark, and the zeros that some exporters pad with.
JsonText text_within(const Bytes& file, std::size_t offset, std::size_t size, bool is_binary) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  std::string_view text = as_text(file).substr(offset, size);
  if (text.starts_with(mark)) {
    text.remove_prefix(mark.size());
    offset += mark.size();
  }
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
  return {.file = file, .offset = offset, .size = text.size(), .in_binary_file = is_binary};
}

struct Chunk {
  std::uint32_t type = 0;
  std::size_t offset = 0;
  std::size_t size = 0;
};

/// `length` is what the header says, which may be less than the file.
Result<Chunk> chunk_at(const Bytes& file, std::size_t start, std::size_t length) {
  const Chunk chunk{word_at(file, start + 4), start + glb::chunk_header_size, word_at(file, start)};
  const std::uint64_t end = std::uint64_t{chunk.offset} + chunk.size;
  if (end > file.size() && length > file.size()) {
    return fail(Truncated{"the GLB file", length, file.size()}, {.offset = start});
  }
  if (end > file.size()) {
    return malformed("chunk length", chunk.size,
                     fmt::format("at most {}", file.size() - std::min(file.size(), chunk.offset)),
                     start);
  }
  if (end > length) return malformed("length", length, fmt::format("at least {}", end), 8);
  return chunk;
}

/// The same, but a chunk that the file holds all but `slack` bytes of ends with the file.
Result<Chunk> chunk_within(const Bytes& file, std::size_t start, std::size_t length,
                           std::uint64_t slack, Container& container) {
  Result<Chunk> chunk = chunk_at(file, start, length);
  const std::size_t offset = start + glb::chunk_header_size;
  const std::size_t held = file.size() - offset;
  const std::size_t stated = word_at(file, start);
  if (chunk || stated <= held || stated - held > slack) return chunk;
  container.overstated = std::move(chunk.error());
  return Chunk{word_at(file, start + 4), offset, held};
}

Result<Container> open_glb(const Bytes& file) {
  if (file.size() < glb::header_size + glb::chunk_header_size) {
    return malformed("file size", file.size(), "at least 20 bytes", 0);
  }
  if (const std::uint32_t version = word_at(file, 4); version != glb::version) {
    return fail(UnsupportedVersion{"GLB", std::to_string(version), "2"}, {.offset = 4});
  }
  const std::size_t length = word_at(file, 8);
  Container container;
  constexpr std::size_t padding = 3;
  MESHKILN_TRY(const Chunk first, chunk_within(file, glb::header_size, length, padding, container));
  if (first.type != glb::json_chunk) return malformed("chunk type", first.type, "JSON", 16);
  container.json = text_within(file, first.offset, first.size, true);

  std::size_t start = first.offset + first.size;
  while (!container.binary && start + glb::chunk_header_size <= std::min(length, file.size())) {
    // An exporter may pad a chunk without counting the padding.
    const std::size_t aligned = (start + 3) / 4 * 4;
    if (word_at(file, aligned + 4) == glb::binary_chunk) start = aligned;
    const bool is_binary = word_at(file, start + 4) == glb::binary_chunk;
    MESHKILN_TRY(const Chunk chunk,
                 chunk_within(file, start, length, is_binary ? UINT32_MAX : 0, container));
    if (is_binary) container.binary = file.slice(chunk.offset, chunk.size);
    start = chunk.offset + chunk.size;
  }
  if (length > file.size() && !container.overstated) {
    container.overstated = diagnose(Truncated{"the GLB file", length, file.size()}, {.offset = 8});
  }
  return container;
}

}  // namespace

bool looks_like_gltf(std::span<const std::byte> file) {
  if (word_at(file, 0) == glb::magic) return true;
  const std::string head = text_head(file);
  const auto has = [&](std::string_view text) { return head.find(text) != std::string::npos; };
  return trim(head).starts_with('{') &&
         (has("\"bufferView") || has("\"accessors\"") || (has("\"asset\"") && has("\"2.0\"")));
}

Result<Container> open_container(const Bytes& file, std::string_view path) {
  if (word_at(file, 0) == glb::magic) return open_glb(file);
  const Bytes text = decode_text(file);
  Container container{.json = text_within(text, 0, text.size(), false)};
  if (trim(container.json.view()).starts_with('{')) return container;
  if (extension_of(without_gz(path)) != ".gltf") {
    Diagnostic error =
        diagnose(MalformedGlbHeader{"magic", word_at(file, 0), "\"glTF\""}, {.offset = 0});
    error.message = "this is not a GLB: it does not start with \"glTF\"";
    return fail(std::move(error));
  }
  return fail(Code::unrecognised_content, "the file is neither a JSON object nor a GLB");
}

Result<void> check_length(const Container& container, Document& document, ReadContext& context) {
  if (!container.overstated) return {};
  const std::size_t held = container.binary ? container.binary->size() : 0;
  const auto is_cut = [&](const ViewRecord& view) {
    const BufferRange& range = view.meshopt != nullptr ? view.meshopt->range : view.range;
    return range.buffer == 0 && range.offset + range.length > held;
  };
  if (!document.buffers.empty() && document.buffers[0].uri.empty()) {
    if (std::ranges::any_of(document.views, is_cut)) return fail(*container.overstated);
    document.buffers[0].length = std::min<std::uint64_t>(document.buffers[0].length, held);
  }
  context.warn(diagnose(Code::value_repaired,
                        "the GLB is shorter than it states, but holds all the data that it uses",
                        container.overstated->where));
  return {};
}

}  // namespace meshkiln::gltf::read
