#include "input/zip/archive.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/code_page.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "input/zip/directory.hpp"

namespace meshkiln {
namespace {

/// Empty unless `packed` gives exactly `size` bytes.
std::optional<Bytes> inflate_entry(const Bytes& packed, std::uint64_t size) {
  constexpr std::uint64_t best_deflate_ratio = 1032;
  if (size / best_deflate_ratio > packed.size()) return std::nullopt;
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  Buffer<std::byte> bytes(static_cast<std::size_t>(size));
  if (libdeflate_deflate_decompress(inflater.get(), packed.data(), packed.size(), bytes.data(),
                                    bytes.size(), nullptr) != LIBDEFLATE_SUCCESS) {
    return std::nullopt;
  }
  return std::move(bytes).share();
}

}  // namespace

struct ZipArchive::State {
  ReadContext& context;
  std::string root;
  std::map<std::string, ZipEntry> entries{};
  std::vector<std::string> paths{};
  std::mutex mutex{};
  std::uint64_t unpacked = 0;

  void add(const ZipEntry& entry) {
    std::string name = to_utf8(entry.name, find_code_page(context.options().encoding));
    std::ranges::replace(name, '\\', '/');
    const std::string path = normalize_path(root + name);
    if (!name.ends_with('/') && path.starts_with(root) && entries.emplace(path, entry).second)
      paths.push_back(path);
  }

  Result<Bytes> unpack(const ZipEntry& entry) {
    const Limits& limits = context.options().limits;
    const std::scoped_lock lock(mutex);
    const std::uint64_t size = entry.size;
    if (entry.is_encrypted) return fail(Code::read_failed, "the file is encrypted");
    MESHKILN_CHECK(check_limit("file_bytes", size, limits.file_bytes));
    // All entries together are one piece, since each document among them counts as input in turn.
    unpacked = capped_sum(unpacked, size);
    count_decoded(unpacked > limits.decoded_bytes ? unpacked : size);
    checkpoint();
    std::optional<Bytes> bytes = packed_bytes(context.bytes(), entry);
    if (bytes && !entry.is_stored) bytes = inflate_entry(*bytes, size);
    if (!bytes || bytes->size() != size ||
        libdeflate_crc32(0, bytes->data(), bytes->size()) != entry.crc) {
      return fail(Code::corrupt_data, "the file is damaged, or packed otherwise than by Deflate");
    }
    return std::move(*bytes);
  }
};

bool is_zip(std::span<const std::byte> bytes) { return as_text(bytes).starts_with("PK"); }

ZipArchive::ZipArchive(ReadContext& context)
    : state_(new State{context, normalize_path(context.path()) + '/'}) {}

ZipArchive::~ZipArchive() = default;

Result<void> ZipArchive::open() {
  MESHKILN_TRY(const auto entries, read_zip_directory(state_->context.bytes()));
  for (const ZipEntry& entry : entries) state_->add(entry);
  return {};
}

const std::string& ZipArchive::root() const { return state_->root; }

const std::vector<std::string>& ZipArchive::paths() const { return state_->paths; }

bool ZipArchive::holds(const std::string& path) const {
  return normalize_path(path).starts_with(root());
}

std::uint64_t ZipArchive::stated_size(const std::string& path) const {
  const auto found = state_->entries.find(normalize_path(path));
  return found == state_->entries.end() ? 0 : found->second.size;
}

LoadOptions ZipArchive::options_within() const {
  const ReadContext& context = state_->context;
  LoadOptions options = context.options();
  options.file_system = this;
  options.allowed_roots.push_back(normalize_path(context.path()));
  options.allowed_roots.emplace_back(folder_of(context.path()));
  return options;
}

Result<Scene> ZipArchive::read_scene(
    const std::string& path, const std::function<Result<Scene>(ReadContext&)>& reader) const {
  ReadContext& context = state_->context;
  MESHKILN_TRY(Bytes bytes, read(path));
  const LoadOptions options = options_within();
  count_input(bytes.size());
  ReadContext inner(std::move(bytes), path, options);
  Result<Scene> scene = guarded([&] { return reader(inner); });
  for (Diagnostic& warning : inner.take_warnings()) context.warn(std::move(warning));
  if (!scene) {
    if (scene.error().where.file.empty()) scene.error().where.file = path;
    return scene;
  }
  for (Image& image : scene->images) {
    if (holds(image.path)) image.path.clear();
  }
  return scene;
}

Result<Bytes> ZipArchive::read(const std::string& path) const {
  if (!holds(path)) return state_->context.files().read(path);
  const auto found = state_->entries.find(normalize_path(path));
  if (found == state_->entries.end()) {
    return fail(Code::file_not_found, "the archive has no such file", {.file = path});
  }
  Result<Bytes> bytes = guarded([&] { return state_->unpack(found->second); });
  if (!bytes) bytes.error().where.file = path;
  return bytes;
}

FileKind ZipArchive::kind(const std::string& path) const {
  const std::string folder = normalize_path(path) + '/';
  if (!folder.starts_with(root())) return state_->context.files().kind(path);
  if (state_->entries.contains(normalize_path(path))) return FileKind::file;
  const auto first = state_->entries.lower_bound(folder);
  return first != state_->entries.end() && first->first.starts_with(folder) ? FileKind::folder
                                                                            : FileKind::missing;
}

std::vector<std::string> ZipArchive::list(const std::string& path) const {
  const std::string folder = normalize_path(path) + '/';
  if (!folder.starts_with(root())) return state_->context.files().list(path);
  std::set<std::string> names;
  for (auto entry = state_->entries.lower_bound(folder);
       entry != state_->entries.end() && entry->first.starts_with(folder); ++entry) {
    const std::string rest = entry->first.substr(folder.size());
    names.insert(rest.substr(0, rest.find('/')));
  }
  return {names.begin(), names.end()};
}

// No entry is a link, so the outer file system resolves them as parts below the archive.
std::string ZipArchive::resolve(const std::string& path) const {
  const FileSystem& outer = state_->context.files();
  if (!holds(path)) return outer.resolve(path);
  return outer.resolve(root().substr(0, root().size() - 1)) + '/' +
         normalize_path(path).substr(root().size());
}

std::optional<std::uint64_t> ZipArchive::size(const std::string& path) const {
  return holds(path) ? std::nullopt : state_->context.files().size(path);
}

}  // namespace meshkiln
