#include "input/zip/archive.hpp"

#include <libdeflate.h>
#include <minizip/unzip.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <set>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/code_page.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"

namespace meshkiln {
namespace {

/// The file that minizip reads.
struct ZipCursor {
  std::string_view bytes;
  std::size_t at = 0;
};

zlib_filefunc64_def zip_functions_for(ZipCursor& cursor) {
  zlib_filefunc64_def functions{};
  functions.opaque = &cursor;
  functions.zopen64_file = [](voidpf opaque, const void*, int) { return opaque; };
  functions.zclose_file = [](voidpf, voidpf) { return 0; };
  functions.zerror_file = [](voidpf, voidpf) { return 0; };
  functions.ztell64_file = [](voidpf, voidpf file) -> ZPOS64_T {
    return static_cast<ZipCursor*>(file)->at;
  };
  functions.zread_file = [](voidpf, voidpf file, void* out, uLong size) -> uLong {
    ZipCursor& self = *static_cast<ZipCursor*>(file);
    const std::size_t count = self.bytes.copy(static_cast<char*>(out), size, self.at);
    self.at += count;
    return count;
  };
  functions.zseek64_file = [](voidpf, voidpf file, ZPOS64_T offset, int origin) -> long {
    ZipCursor& self = *static_cast<ZipCursor*>(file);
    const std::size_t size = self.bytes.size();
    const std::size_t from = origin == ZLIB_FILEFUNC_SEEK_SET   ? 0
                             : origin == ZLIB_FILEFUNC_SEEK_CUR ? self.at
                                                                : size;
    if (offset > size - from) return -1;
    self.at = from + offset;
    return 0;
  };
  return functions;
}

struct ZipEntry {
  unz64_file_pos position;
  unz_file_info64 info;
};

struct CloseZip {
  void operator()(void* zip) const { unzClose(zip); }
};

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
  ZipCursor cursor;
  std::map<std::string, ZipEntry> entries{};
  std::vector<std::string> paths{};
  std::mutex mutex{};
  std::uint64_t unpacked = 0;
  std::unique_ptr<void, CloseZip> zip{};

  int add_current() {
    ZipEntry entry{};
    std::array<char, 4096> text{};
    const int status = unzGetCurrentFileInfo64(zip.get(), &entry.info, text.data(), text.size() - 1,
                                               nullptr, 0, nullptr, 0);
    if (status != UNZ_OK) return status;
    unzGetFilePos64(zip.get(), &entry.position);
    std::string name = to_utf8(text.data(), find_code_page(context.options().encoding));
    std::ranges::replace(name, '\\', '/');
    const std::string path = normalize_path(root + name);
    if (!name.ends_with('/') && path.starts_with(root) && entries.emplace(path, entry).second)
      paths.push_back(path);
    return UNZ_OK;
  }

  /// The entry as the archive stores it.
  std::optional<Bytes> packed_bytes(const ZipEntry& entry) {
    if (unzGoToFilePos64(zip.get(), &entry.position) != UNZ_OK ||
        unzOpenCurrentFile2(zip.get(), nullptr, nullptr, 1) != UNZ_OK) {
      return std::nullopt;
    }
    const std::uint64_t start = unzGetCurrentFileZStreamPos64(zip.get());
    unzCloseCurrentFile(zip.get());
    const Bytes& file = context.bytes();
    if (start > file.size() || entry.info.compressed_size > file.size() - start)
      return std::nullopt;
    return file.slice(static_cast<std::size_t>(start),
                      static_cast<std::size_t>(entry.info.compressed_size));
  }

  Result<Bytes> unpack(const ZipEntry& entry) {
    const Limits& limits = context.options().limits;
    const std::scoped_lock lock(mutex);
    const std::uint64_t size = entry.info.uncompressed_size;
    if ((entry.info.flag & 1) != 0) return fail(Code::read_failed, "the file is encrypted");
    MESHKILN_CHECK(check_limit("file_bytes", size, limits.file_bytes));
    // All entries together are one piece, since each document among them counts as input in turn.
    unpacked = capped_sum(unpacked, size);
    count_decoded(unpacked > limits.decoded_bytes ? unpacked : size);
    checkpoint();
    std::optional<Bytes> bytes = packed_bytes(entry);
    if (bytes && entry.info.compression_method != 0) bytes = inflate_entry(*bytes, size);
    if (!bytes || bytes->size() != size ||
        libdeflate_crc32(0, bytes->data(), bytes->size()) != entry.info.crc) {
      return fail(Code::corrupt_data, "the file is damaged, or packed otherwise than by Deflate");
    }
    return std::move(*bytes);
  }
};

bool is_zip(std::span<const std::byte> bytes) { return as_text(bytes).starts_with("PK"); }

ZipArchive::ZipArchive(ReadContext& context)
    : state_(new State{
          context, normalize_path(context.path()) + '/', {as_text(context.bytes().span())}}) {}

ZipArchive::~ZipArchive() = default;

Result<void> ZipArchive::open() {
  zlib_filefunc64_def functions = zip_functions_for(state_->cursor);
  state_->zip.reset(unzOpen2_64("", &functions));
  int status = state_->zip ? unzGoToFirstFile(state_->zip.get()) : UNZ_BADZIPFILE;
  while (status == UNZ_OK && (status = state_->add_current()) == UNZ_OK) {
    checkpoint();
    status = unzGoToNextFile(state_->zip.get());
  }
  if (status == UNZ_END_OF_LIST_OF_FILE) return {};
  return fail(Code::corrupt_data, "the archive's list of files is damaged or cut off",
              {.offset = state_->cursor.at});
}

const std::string& ZipArchive::root() const { return state_->root; }

const std::vector<std::string>& ZipArchive::paths() const { return state_->paths; }

bool ZipArchive::holds(const std::string& path) const {
  return normalize_path(path).starts_with(root());
}

std::uint64_t ZipArchive::stated_size(const std::string& path) const {
  const auto found = state_->entries.find(normalize_path(path));
  return found == state_->entries.end() ? 0 : found->second.info.uncompressed_size;
}

Result<Scene> ZipArchive::read_scene(
    const std::string& path, const std::function<Result<Scene>(ReadContext&)>& reader) const {
  ReadContext& context = state_->context;
  MESHKILN_TRY(Bytes bytes, read(path));
  LoadOptions options = context.options();
  options.file_system = this;
  options.allowed_roots.push_back(normalize_path(context.path()));
  options.allowed_roots.emplace_back(folder_of(context.path()));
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
