#include "meshkiln/interleave.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>

#include "core/buffer.hpp"
#include "core/guard.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "mesh/stand_in.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/vertex_details.hpp"
#include "scene/encodings.hpp"
#include "vertex_data/encode_attribute.hpp"

namespace meshkiln {
namespace {

/// Vertices are assembled in a block that stays in the first-level cache, then copied out whole.
constexpr std::size_t block_bytes = 16 << 10;
constexpr std::size_t vertices_per_task = 1 << 16;

const Attribute* find_source(std::span<const Attribute> attributes, const VertexAttribute& target) {
  return target.semantic == Semantic::custom ? find(attributes, target.name)
                                             : find(attributes, target.semantic, target.set);
}

std::size_t vertex_count_of(std::span<const Attribute> attributes) {
  if (const Attribute* positions = find(attributes, Semantic::position)) {
    return positions->stream.count;
  }
  return attributes.empty() ? 0 : attributes.front().stream.count;
}

Result<Stream> stream_for(const VertexAttribute& target, std::span<const Attribute> attributes,
                          bool fill_missing) {
  const std::size_t vertices = vertex_count_of(attributes);
  const std::string label = attribute_label(target.semantic, target.set, target.name);
  const Attribute* source = find_source(attributes, target);
  if (source == nullptr) {
    if (!fill_missing) return fail(AttributeMissing{.attribute = label});
    Stream constant = Stream::of(std::vector{stand_in_for(target.semantic, target.set)});
    constant.count = vertices;
    constant.stride = 0;
    return constant;
  }
  if (source->stream.count != vertices) {
    return fail(AttributeCountMismatch{
        .attribute = label, .count = source->stream.count, .vertices = vertices});
  }
  return source->stream;
}

Result<std::vector<AttributeSource>> sources_for(const VertexLayout& layout,
                                                 std::span<const Attribute> attributes,
                                                 const InterleaveOptions& options) {
  MESHKILN_CHECK(validate(layout));
  std::vector<AttributeSource> sources;
  for (const VertexAttribute& target : layout.attributes) {
    MESHKILN_TRY(Stream stream, stream_for(target, attributes, options.fill_missing));
    sources.push_back({.target = target, .stream = std::move(stream), .clamp = options.clamp});
  }
  for (AttributeSource& source : sources) {
    if (source.target.semantic != Semantic::weights) continue;
    for (const AttributeSource& other : sources) {
      if (other.target.semantic == Semantic::weights && other.target.set < source.target.set) {
        source.earlier_weights.push_back(other.stream.view<Vec4>());
      }
    }
  }
  return sources;
}

Result<void> write_vertices(std::span<const AttributeSource> sources, std::size_t stride,
                            std::span<std::byte> out, const Executor* executor) {
  const std::size_t vertices = out.size() / stride;
  const std::size_t tasks = (vertices + vertices_per_task - 1) / vertices_per_task;
  return parallel_try(executor_or_default(executor), tasks, [&](std::size_t task) -> Result<void> {
    std::array<std::byte, block_bytes> block{};
    const std::size_t end = std::min(vertices, (task + 1) * vertices_per_task);
    for (std::size_t first = task * vertices_per_task; first < end;) {
      const std::size_t count = std::min(end - first, block_bytes / stride);
      for (const AttributeSource& source : sources) {
        MESHKILN_CHECK(
            encode_attribute(source, first, count, &block[source.target.offset], stride));
      }
      std::memcpy(&out[first * stride], block.data(), count * stride);
      first += count;
    }
    return {};
  });
}

Result<VertexData> interleave_indexed(std::span<const Attribute> attributes, const Stream& indices,
                                      const VertexLayout& layout,
                                      const InterleaveOptions& options) {
  return guarded([&]() -> Result<VertexData> {
    MESHKILN_TRY(const auto sources, sources_for(layout, attributes, options));
    VertexData data{.layout = layout, .vertex_count = vertex_count_of(attributes)};
    Buffer<std::byte> vertices(data.vertex_count * layout.stride);
    MESHKILN_CHECK(write_vertices(sources, layout.stride, vertices.span(), options.executor));
    data.vertices = std::move(vertices).share();
    MESHKILN_TRY(data.indices, narrow_indices(indices, data.vertex_count));
    return data;
  });
}

/// The stream's own encoding where a shader would read it rightly, else floats.
Encoding lossless_encoding(const Attribute& attribute) {
  using enum Encoding;
  const Semantic semantic = attribute.semantic;
  for (const Encoding encoding : {unorm8, snorm8, unorm16, snorm16, uint8, uint16, uint32}) {
    const bool suits =
        semantic == Semantic::custom || is_integer(encoding) == (semantic == Semantic::joints);
    if (suits && is_stored_as(attribute.stream.format, encoding)) return encoding;
  }
  return float32;
}

}  // namespace

Result<VertexData> interleave(const Primitive& primitive, const VertexLayout& layout,
                              const InterleaveOptions& options) {
  return interleave_indexed(primitive.attributes, primitive.index_stream, layout, options);
}

Result<VertexData> interleave(const MergedMesh& mesh, const VertexLayout& layout,
                              const InterleaveOptions& options) {
  return interleave_indexed(mesh.attributes, mesh.index_stream, layout, options);
}

Result<std::size_t> interleave_into(std::span<std::byte> out, std::span<const Attribute> attributes,
                                    const VertexLayout& layout, const InterleaveOptions& options) {
  return guarded([&]() -> Result<std::size_t> {
    MESHKILN_TRY(const auto sources, sources_for(layout, attributes, options));
    const std::size_t size = vertex_count_of(attributes) * layout.stride;
    if (out.size() < size) {
      return fail(InvalidArgument{.name = "out",
                                  .value = fmt::format("{} bytes", out.size()),
                                  .allowed = fmt::format("at least {} bytes", size)});
    }
    MESHKILN_CHECK(write_vertices(sources, layout.stride, out.first(size), options.executor));
    return size;
  });
}

Result<VertexLayout> layout_for(std::span<const Attribute> attributes,
                                std::vector<VertexAttribute> wanted) {
  return guarded([&]() -> Result<VertexLayout> {
    // A mistake in the list is reported for every mesh, not only those with the attribute.
    MESHKILN_CHECK(make_layout(wanted));
    std::erase_if(wanted, [&](const VertexAttribute& target) {
      return find_source(attributes, target) == nullptr;
    });
    return make_layout(std::move(wanted));
  });
}

Result<VertexLayout> layout_for(std::span<const Attribute> attributes) {
  return guarded([&] {
    std::vector<VertexAttribute> all;
    for (const Attribute& attribute : attributes) {
      const std::uint8_t components = attribute.stream.format.components;
      if (components > 4) continue;
      all.push_back({.semantic = attribute.semantic,
                     .format = {lossless_encoding(attribute), components},
                     .set = attribute.set,
                     .name = attribute.semantic == Semantic::custom ? attribute.name : ""});
    }
    std::ranges::sort(all, [](const VertexAttribute& a, const VertexAttribute& b) {
      return std::tie(a.semantic, a.set, a.name) < std::tie(b.semantic, b.set, b.name);
    });
    return make_layout(std::move(all));
  });
}

Result<Stream> narrow_indices(const Stream& indices, std::size_t vertex_count) {
  return guarded([&]() -> Result<Stream> {
    return indices.packed(vertex_count <= UINT16_MAX ? format_of<std::uint16_t>
                                                     : format_of<std::uint32_t>);
  });
}

}  // namespace meshkiln
