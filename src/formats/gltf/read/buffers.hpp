#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/gltf/read/document.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln {
class TextureTable;
}

namespace meshkiln::gltf::read {

/// The bytes of a buffer view. Valid while the `Buffers` are.
struct ViewData {
  const Bytes* whole = nullptr;
  std::span<const std::byte> bytes{};
  /// Zero if the view states none.
  std::uint32_t stride = 0;

  /// Some of `bytes`, with their owner.
  [[nodiscard]] Bytes share(std::span<const std::byte> part) const {
    return {part, whole->owner()};
  }
};

/// A file's binary data. Each buffer is read, and each view decompressed, when it is first needed.
class Buffers {
 public:
  Buffers(ReadContext& context, const Document& document, std::optional<Bytes> glb_chunk);
  ~Buffers();

  [[nodiscard]] bool has_view(std::uint32_t index) const { return index < document_.views.size(); }

  /// The view must exist.
  [[nodiscard]] Result<ViewData> view(std::uint32_t index);

  /// The same if the view is sound and nothing must be read or decoded for it, and otherwise
  /// without `whole`. Threads may call it at once.
  [[nodiscard]] ViewData view_at_hand(std::uint32_t index) const {
    if (!has_view(index)) return {};
    const ViewRecord& record = document_.views[index];
    if (record.meshopt != nullptr) {
      if (decompressed_.empty()) return {};
      const std::optional<Bytes>& bytes = decompressed_[index];
      return bytes ? ViewData{&*bytes, bytes->span(), record.stride} : ViewData{};
    }
    const BufferRange& range = record.range;
    if (range.buffer >= buffers_.size()) return {};
    const std::optional<Result<Bytes>>& loaded = buffers_[range.buffer];
    if (!loaded || !*loaded || range.offset + range.length > (*loaded)->size()) return {};
    return {&**loaded, (*loaded)->span().subspan(range.offset, range.length), record.stride};
  }

  /// Reads every buffer, so that the budget knows their sizes. Faults are left for `view` to
  /// report.
  void load_all();

 private:
  [[nodiscard]] bool has_source(std::uint32_t buffer) const;
  [[nodiscard]] std::string find_file(std::string_view uri);
  [[nodiscard]] Result<Bytes> read_source(std::uint32_t buffer);
  const Result<Bytes>& load(std::uint32_t buffer);
  [[nodiscard]] Result<ViewData> range_of(const BufferRange& range, std::uint32_t view);
  [[nodiscard]] Result<ViewData> decompressed(std::uint32_t view);

  ReadContext& context_;
  const Document& document_;
  std::optional<Bytes> glb_chunk_;
  /// Failures are kept too, so that many images in one missing buffer cost one search.
  std::vector<std::optional<Result<Bytes>>> buffers_;
  /// One for each view, once any has been decompressed.
  std::vector<std::optional<Bytes>> decompressed_;
  /// By path, since many buffers may name one file.
  std::map<std::string, Bytes> files_;
  /// Kept for the folders that it has listed. It adds nothing to the scene.
  Scene unused_;
  std::unique_ptr<TextureTable> search_;
};

}  // namespace meshkiln::gltf::read
