#include "formats/gltf/read/meshopt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/budget.hpp"
#include "core/buffer.hpp"

namespace meshkiln::gltf::read {
namespace {

using MeshoptDecoder = bool (*)(meshopt::In, std::size_t, meshopt::Out);

struct MeshoptFilter {
  std::string_view name;
  void (*undo)(meshopt::Out, std::size_t);
  std::uint32_t min_stride;
  std::uint32_t max_stride;
};

constexpr auto meshopt_filters = std::to_array<MeshoptFilter>({
    {"NONE", [](meshopt::Out, std::size_t) {}, 4, 256},
    {"OCTAHEDRAL", meshopt::undo_octahedral, 4, 8},
    {"QUATERNION", meshopt::undo_quaternion, 8, 8},
    {"EXPONENTIAL", meshopt::undo_exponential, 4, 256},
    {"COLOR", meshopt::undo_color, 4, 8},
});

const MeshoptFilter* filter_of(const MeshoptRecord& record) {
  const auto found = std::ranges::find(meshopt_filters, record.filter, &MeshoptFilter::name);
  return found == meshopt_filters.end() ? nullptr : &*found;
}

/// Null unless the record is one that the extension allows.
MeshoptDecoder decoder_of(const MeshoptRecord& record) {
  const MeshoptFilter* const filter = filter_of(record);
  if (filter == nullptr) return nullptr;
  if (record.mode == "ATTRIBUTES") {
    const bool fits = record.stride % 4 == 0 && record.stride >= filter->min_stride &&
                      record.stride <= filter->max_stride;
    return fits ? meshopt::decode_attributes : nullptr;
  }
  if (record.filter != "NONE" || (record.stride != 2 && record.stride != 4)) return nullptr;
  if (record.mode == "INDICES") return meshopt::decode_indices;
  if (record.mode == "TRIANGLES" && record.count % 3 == 0) return meshopt::decode_triangles;
  return nullptr;
}

}  // namespace

Result<Bytes> decode_meshopt(const MeshoptRecord& record, std::span<const std::byte> data,
                             const Location& where) {
  const MeshoptDecoder decode = decoder_of(record);
  if (decode == nullptr) {
    return fail(Code::invalid_value,
                fmt::format("mode '{}' with filter '{}' cannot hold {} elements of {} bytes",
                            record.mode, record.filter, record.count, record.stride),
                where);
  }
  Buffer<std::uint8_t> bytes(record.count * record.stride);
  if (bytes.empty()) return Bytes();
  if (!decode({reinterpret_cast<const std::uint8_t*>(data.data()), data.size()}, record.stride,
              bytes.span())) {
    return fail(Code::corrupt_data, "a buffer view's meshopt data cannot be decoded", where);
  }
  const std::size_t piece = std::size_t{record.stride} << 14;
  for (std::size_t done = 0; done < bytes.size(); done += piece) {
    checkpoint();
    filter_of(record)->undo(bytes.span().subspan(done, std::min(piece, bytes.size() - done)),
                            record.stride);
  }
  return std::move(bytes).share().bytes();
}

}  // namespace meshkiln::gltf::read
