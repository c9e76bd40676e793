#include <cstring>

#include "c/call.hpp"
#include "meshkiln/stream.hpp"

namespace meshkiln::c {
namespace {

std::uint8_t component_count(std::uint32_t count, std::string_view name) {
  if (count < 1 || count > 16) refuse(name, std::to_string(count), "from 1 to 16");
  return static_cast<std::uint8_t>(count);
}

void read_stream(const mk_stream& stream, StreamFormat to, void* out, std::size_t capacity) {
  const StreamFormat format{
      static_cast<ComponentType>(below(stream.type, MK_F32 + 1, "stream.type")),
      component_count(stream.components, "stream.components"), stream.normalized};
  if (stream.count > SIZE_MAX / 64) refuse("stream.count", "so large", "that of a stream");
  if (stream.stride < format.size() || stream.stride > SIZE_MAX / stream.count)
    refuse("stream.stride", std::to_string(stream.stride),
           "the bytes from one element to the next");
  check_room(out, capacity, stream.count * to.components);
  const auto* first = static_cast<const std::byte*>(required(stream.data, "stream.data"));
  const Bytes bytes({first, (stream.count - 1) * stream.stride + format.size()}, nullptr);
  const Bytes dense = Stream{bytes, format, stream.count, stream.stride}.packed(to).bytes;
  std::memcpy(out, dense.data(), dense.size());
}

}  // namespace
}  // namespace meshkiln::c

using namespace meshkiln;
using namespace meshkiln::c;

bool mk_read_floats(const mk_stream* stream, uint32_t components, float* out, size_t capacity,
                    mk_error** error) {
  return call(error, [&] {
    const StreamFormat to{ComponentType::f32, component_count(components, "components")};
    if (required(stream, "stream")->count > 0) read_stream(*stream, to, out, capacity);
    return true;
  });
}

bool mk_read_integers(const mk_stream* stream, uint32_t* out, size_t capacity, mk_error** error) {
  return call(error, [&] {
    if (required(stream, "stream")->count == 0) return true;
    if (stream->normalized ||
        (stream->type != MK_U8 && stream->type != MK_U16 && stream->type != MK_U32)) {
      refuse("stream", "of this type", "of unsigned integers; mk_read_floats reads any");
    }
    const std::uint8_t components = component_count(stream->components, "stream.components");
    read_stream(*stream, {ComponentType::u32, components}, out, capacity);
    return true;
  });
}
