// Buffers, buffer views and accessors.

#include "formats/gltf/read/parser.hpp"
#include "formats/gltf/read/usual_records.hpp"

namespace meshkiln::gltf::read {
namespace {

bool is_meshopt(std::string_view name) {
  return name == extension::meshopt_ext || name == extension::meshopt_khr;
}

void parse_range(Parser& in, std::string_view key, BufferRange& range, std::uint32_t& stride) {
  if (key == "buffer") range.buffer = in.index();
  if (key == "byteOffset") range.offset = in.integer();
  if (key == "byteLength") range.length = in.integer();
  if (key == "byteStride") stride = in.index();
}

MeshoptRecord parse_meshopt(Parser& in, std::string_view name) {
  MeshoptRecord meshopt{.extension = name};
  in.object(nullptr, [&](std::string_view key) {
    parse_range(in, key, meshopt.range, meshopt.stride);
    if (key == "count") meshopt.count = in.index();
    if (key == "mode") meshopt.mode = in.string();
    if (key == "filter") meshopt.filter = in.string();
  });
  return meshopt;
}

void parse_sparse_part(Parser& in, SparseRecord::Part& part) {
  in.object(nullptr, [&](std::string_view key) {
    if (key == "bufferView") part.view = in.index();
    if (key == "byteOffset") part.offset = in.integer();
    if (key == "componentType") part.component_type = in.index();
  });
}

SparseRecord parse_sparse(Parser& in) {
  SparseRecord sparse;
  in.object(nullptr, [&](std::string_view key) {
    if (key == "count") sparse.count = in.index();
    if (key == "indices") parse_sparse_part(in, sparse.indices);
    if (key == "values") parse_sparse_part(in, sparse.values);
  });
  return sparse;
}

}  // namespace

void parse_buffer(Parser& in, BufferRecord& buffer) {
  const auto member = [&](std::string_view key) {
    if (key == "uri") buffer.uri = in.uri();
    if (key == "byteLength") buffer.length = in.integer();
  };
  // That extension only marks a buffer as a fallback, and buffers are read when they are needed.
  in.object(nullptr, member, is_meshopt);
}

void parse_view(Parser& in, ViewRecord& view) {
  if (read_usual(in, view)) return;
  const auto extension = [&](std::string_view name) {
    if (!is_meshopt(name)) return false;
    view.meshopt = in.document.store.keep_one(parse_meshopt(in, name));
    return true;
  };
  in.object(
      nullptr, [&](std::string_view key) { parse_range(in, key, view.range, view.stride); },
      extension);
}

/// Faults are only recorded, so that their error can name what the accessor is used as.
void parse_accessor(Parser& in, AccessorRecord& accessor) {
  if (read_usual(in, accessor)) return;
  std::optional<ComponentType> type;
  in.object(nullptr, [&](std::string_view key) {
    if (key == "bufferView") {
      accessor.view = in.optional_index();
    } else if (key == "componentType") {
      type = from_gltf(component_types, in.integer_or(0));
    } else if (key == "count") {
      accessor.count = in.integer_or(unreadable);
    } else if (key == "type") {
      const std::string_view name = in.string();
      accessor.format.components = from_gltf(accessor_types, name).value_or(0);
      accessor.is_matrix = name.starts_with('M');
    } else if (key == "byteOffset") {
      accessor.offset = in.integer_or(unreadable);
    } else if (key == "normalized") {
      accessor.format.normalized = in.boolean();
    } else if (key == "sparse") {
      accessor.sparse = in.document.store.keep_one(parse_sparse(in));
    }
  });
  accessor.format.type = type.value_or(ComponentType::f32);
  if (!type) accessor.format.components = 0;
  if (size_of(accessor.format.type) == 4) accessor.format.normalized = false;
}

}  // namespace meshkiln::gltf::read
