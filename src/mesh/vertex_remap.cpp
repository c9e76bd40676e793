#include "mesh/vertex_remap.hpp"

#include <cstring>

namespace meshkiln {
namespace {

/// `Size` is the element's size if it is known when compiling, else 0.
template <std::size_t Size>
void gather_elements(const Stream& stream, std::span<const std::uint32_t> sources, std::byte* out) {
  const std::size_t size = Size != 0 ? Size : stream.format.size();
  for (const std::uint32_t source : sources) {
    std::memcpy(out, stream.bytes.data() + source * stream.stride, size);
    out += size;
  }
}

}  // namespace

Stream gather(const Stream& stream, std::span<const std::uint32_t> sources) {
  const std::size_t size = stream.format.size();
  Buffer<std::byte> out(sources.size() * size);
  const auto copy = size == 8    ? gather_elements<8>
                    : size == 12 ? gather_elements<12>
                    : size == 16 ? gather_elements<16>
                                 : gather_elements<0>;
  copy(stream, sources, out.data());
  return {std::move(out).share(), stream.format, sources.size(), size};
}

void gather_vertices(Primitive& primitive, std::span<const std::uint32_t> sources) {
  for (Attribute& attribute : primitive.attributes)
    attribute.stream = gather(attribute.stream, sources);
  for (MorphTarget& target : primitive.targets) {
    for (Attribute& attribute : target.attributes)
      attribute.stream = gather(attribute.stream, sources);
  }
}

Stream make_index_stream(Buffer<std::uint32_t> indices, std::size_t vertex_count, Arena* arena) {
  if (vertex_count > UINT16_MAX) return Stream::of(std::move(indices).share());
  Buffer<std::uint16_t> narrow = make_buffer<std::uint16_t>(indices.size(), arena);
  for (std::size_t i = 0; i < indices.size(); ++i)
    narrow[i] = static_cast<std::uint16_t>(indices[i]);
  return Stream::of(std::move(narrow).share());
}

}  // namespace meshkiln
