#include "formats/gltf/read/buffers.hpp"

#include "core/budget.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/gltf/read/data_uri.hpp"
#include "formats/gltf/read/meshopt.hpp"
#include "formats/gltf/read/places.hpp"
#include "material/texture_table.hpp"
#include "meshkiln/file_system.hpp"

namespace meshkiln::gltf::read {

Buffers::Buffers(ReadContext& context, const Document& document, std::optional<Bytes> glb_chunk)
    : context_(context),
      document_(document),
      glb_chunk_(std::move(glb_chunk)),
      buffers_(document.buffers.size()) {}

Buffers::~Buffers() = default;

bool Buffers::has_source(std::uint32_t buffer) const {
  return buffer < document_.buffers.size() &&
         (!document_.buffers[buffer].uri.empty() || (buffer == 0 && glb_chunk_));
}

/// Empty if there is none.
std::string Buffers::find_file(std::string_view uri) {
  const std::string decoded = percent_decode(uri);
  // A path that may leave the folder is for the search, which knows the allowed roots. Merely
  // asking about "//host/file" would reach the network on some systems.
  if (!is_absolute(decoded) && !decoded.starts_with('\\') &&
      decoded.find("..") == std::string::npos) {
    std::string path = join_paths(folder_of(context_.path()), decoded);
    if (context_.files().kind(path) == FileKind::file) return path;
  }
  if (!search_) search_ = std::make_unique<TextureTable>(context_, unused_);
  return search_->find_file(uri).path;
}

Result<Bytes> Buffers::read_source(std::uint32_t buffer) {
  checkpoint();
  if (!has_source(buffer)) return fail(BufferMissing{buffer}, pointer("/buffers/{}", buffer));
  const std::string_view uri = document_.buffers[buffer].uri;
  if (uri.empty()) return *glb_chunk_;
  const Location where = pointer("/buffers/{}/uri", buffer);
  if (is_data_uri(uri)) return decode_data_uri(uri, context_, where);

  const std::string path = find_file(uri);
  if (path.empty()) return fail(BufferMissing{buffer, std::string(uri)}, where);
  const std::string key = normalize_path(path);
  if (const auto known = files_.find(key); known != files_.end()) return known->second;
  Result<Bytes> bytes = context_.read_side_file(path, SideFileKind::buffer);
  if (!bytes) {
    if (bytes.error().where.file.empty()) bytes.error().where = where;
    return bytes;
  }
  count_input(bytes->size());
  return files_[key] = std::move(*bytes);
}

void Buffers::load_all() {
  for (std::uint32_t i = 0; i < buffers_.size(); ++i) load(i);
}

const Result<Bytes>& Buffers::load(std::uint32_t buffer) {
  std::optional<Result<Bytes>>& loaded = buffers_[buffer];
  if (!loaded) {
    loaded = read_source(buffer);
    // Some exporters count padding that they do not write.
    constexpr std::size_t padding = 3;
    const std::uint64_t declared = document_.buffers[buffer].length;
    if (*loaded && declared > (*loaded)->size() + padding) {
      loaded =
          fail(BufferOutOfBounds{fmt::format("buffer {}", buffer), declared, (*loaded)->size()},
               pointer("/buffers/{}/byteLength", buffer));
    }
  }
  return *loaded;
}

Result<ViewData> Buffers::range_of(const BufferRange& range, std::uint32_t view) {
  if (range.buffer >= buffers_.size()) {
    return fail(no_such("buffer", range.buffer, pointer("/bufferViews/{}", view)));
  }
  const Result<Bytes>& loaded = load(range.buffer);
  if (!loaded) return fail(loaded.error());
  const Bytes& whole = *loaded;
  const std::uint64_t end = range.offset + range.length;
  if (end > whole.size()) {
    return fail(BufferOutOfBounds{fmt::format("buffer view {}", view), end, whole.size()},
                pointer("/bufferViews/{}", view));
  }
  return ViewData{&whole, whole.span().subspan(range.offset, range.length),
                  document_.views[view].stride};
}

Result<ViewData> Buffers::decompressed(std::uint32_t view) {
  const ViewRecord& record = document_.views[view];
  const MeshoptRecord& meshopt = *record.meshopt;
  decompressed_.resize(document_.views.size());
  std::optional<Bytes>& bytes = decompressed_[view];
  if (!bytes) {
    checkpoint();
    const Location where = pointer("/bufferViews/{}/extensions/{}", view, meshopt.extension);
    MESHKILN_TRY(const ViewData source, range_of(meshopt.range, view));
    count_decoded(meshopt.count * meshopt.stride);
    MESHKILN_TRY(bytes, decode_meshopt(meshopt, source.bytes, where));
  }
  return ViewData{&*bytes, bytes->span(), record.stride};
}

Result<ViewData> Buffers::view(std::uint32_t index) {
  const ViewRecord& record = document_.views[index];
  return record.meshopt == nullptr ? range_of(record.range, index) : decompressed(index);
}

}  // namespace meshkiln::gltf::read
