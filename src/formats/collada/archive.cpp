#include "formats/collada/archive.hpp"

#include <fmt/core.h>
#include <minizip/unzip.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <pugixml.hpp>
#include <set>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/code_page.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/file_system.hpp"

namespace meshkiln::collada {
namespace {

/// The file that minizip reads.
struct Cursor {
  std::string_view bytes;
  std::size_t at = 0;
};

zlib_filefunc64_def functions_for(Cursor& cursor) {
  zlib_filefunc64_def functions{};
  functions.opaque = &cursor;
  functions.zopen64_file = [](voidpf opaque, const void*, int) { return opaque; };
  functions.zclose_file = [](voidpf, voidpf) { return 0; };
  functions.zerror_file = [](voidpf, voidpf) { return 0; };
  functions.ztell64_file = [](voidpf, voidpf file) -> ZPOS64_T {
    return static_cast<Cursor*>(file)->at;
  };
  functions.zread_file = [](voidpf, voidpf file, void* out, uLong size) -> uLong {
    Cursor& self = *static_cast<Cursor*>(file);
    const std::size_t count = self.bytes.copy(static_cast<char*>(out), size, self.at);
    self.at += count;
    return count;
  };
  functions.zseek64_file = [](voidpf, voidpf file, ZPOS64_T offset, int origin) -> long {
    Cursor& self = *static_cast<Cursor*>(file);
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

/// Shows an archive's entries below its own path, and passes all other paths on.
class Archive final : public FileSystem {
 public:
  explicit Archive(ReadContext& context)
      : outer_(context.files()),
        limits_(context.options().limits),
        page_(find_code_page(context.options().encoding)),
        root_(normalize_path(context.path()) + '/'),
        cursor_{as_text(context.bytes().span())} {}

  Result<void> open() {
    zlib_filefunc64_def functions = functions_for(cursor_);
    zip_.reset(unzOpen2_64("", &functions));
    int status = zip_ ? unzGoToFirstFile(zip_.get()) : UNZ_BADZIPFILE;
    while (status == UNZ_OK && (status = add_current()) == UNZ_OK) {
      checkpoint();
      status = unzGoToNextFile(zip_.get());
    }
    if (status == UNZ_END_OF_LIST_OF_FILE) return {};
    return fail(Code::corrupt_data, "the archive's list of files is damaged or cut off",
                {.offset = cursor_.at});
  }

  [[nodiscard]] bool holds(const std::string& path) const {
    return normalize_path(path).starts_with(root_);
  }

  /// The one that the manifest or the KML names, or else the least deep. Empty for a KMZ that holds
  /// only a map.
  [[nodiscard]] Result<std::string> document_path(ReadContext& context) const {
    pugi::xml_document xml;
    parse_small(root_ + "manifest.xml", xml);
    std::string path = entry_at(root_, xml.child_value("dae_root"));
    if (path.empty()) path = placed_model(context);
    if (path.empty()) path = least_deep(".dae");
    if (!path.empty() || !least_deep(".kml").empty()) return path;
    return fail(Code::unrecognised_content, "the archive holds no .dae file");
  }

  [[nodiscard]] Result<Bytes> read(const std::string& path) const override {
    if (!holds(path)) return outer_.read(path);
    const auto found = entries_.find(normalize_path(path));
    if (found == entries_.end()) {
      return fail(Code::file_not_found, "the archive has no such file", {.file = path});
    }
    Result<Bytes> bytes = guarded([&] { return unpack(found->second); });
    if (!bytes) bytes.error().where.file = path;
    return bytes;
  }

  [[nodiscard]] FileKind kind(const std::string& path) const override {
    const std::string folder = normalize_path(path) + '/';
    if (!folder.starts_with(root_)) return outer_.kind(path);
    if (entries_.contains(normalize_path(path))) return FileKind::file;
    const auto first = entries_.lower_bound(folder);
    return first != entries_.end() && first->first.starts_with(folder) ? FileKind::folder
                                                                       : FileKind::missing;
  }

  [[nodiscard]] std::vector<std::string> list(const std::string& path) const override {
    const std::string folder = normalize_path(path) + '/';
    if (!folder.starts_with(root_)) return outer_.list(path);
    std::set<std::string> names;
    for (auto entry = entries_.lower_bound(folder);
         entry != entries_.end() && entry->first.starts_with(folder); ++entry) {
      const std::string rest = entry->first.substr(folder.size());
      names.insert(rest.substr(0, rest.find('/')));
    }
    return {names.begin(), names.end()};
  }

  /// No entry is a link, so the outer file system resolves them as parts below the archive.
  [[nodiscard]] std::string resolve(const std::string& path) const override {
    if (!holds(path)) return outer_.resolve(path);
    return outer_.resolve(root_.substr(0, root_.size() - 1)) + '/' +
           normalize_path(path).substr(root_.size());
  }

  [[nodiscard]] std::optional<std::uint64_t> size(const std::string& path) const override {
    return holds(path) ? std::nullopt : outer_.size(path);
  }

 private:
  struct Entry {
    unz64_file_pos position;
    unz_file_info64 info;
  };

  struct Close {
    void operator()(void* zip) const { unzClose(zip); }
  };

  /// Leaves `xml` empty for a large entry, since a tree takes many times the memory of its text.
  void parse_small(const std::string& path, pugi::xml_document& xml) const {
    constexpr std::size_t longest = std::size_t{1} << 20;
    const auto found = entries_.find(path);
    if (found == entries_.end() || found->second.info.uncompressed_size > longest) return;
    const Bytes text = read(path).value_or(Bytes());
    xml.load_buffer(text.data(), text.size());
  }

  /// Empty if the URL names no entry.
  [[nodiscard]] std::string entry_at(std::string_view folder, std::string_view url) const {
    url = trim(url);
    const std::string path =
        normalize_path(std::string(folder) + '/' + percent_decode(url.substr(0, url.find('#'))));
    return entries_.contains(path) ? path : std::string();
  }

  [[nodiscard]] std::string least_deep(std::string_view extension) const {
    std::string best;
    for (const auto& [path, entry] : entries_) {
      if (extension_of(path) != extension || file_name_of(path).starts_with("._")) continue;
      if (best.empty() || std::ranges::count(path, '/') < std::ranges::count(best, '/'))
        best = path;
    }
    return best;
  }

  /// The first that a KMZ puts on the map, or nothing.
  [[nodiscard]] std::string placed_model(ReadContext& context) const {
    const std::string kml = least_deep(".kml");
    pugi::xml_document xml;
    parse_small(kml, xml);
    std::vector<std::string> paths;
    // The search visits every element, without recursion.
    xml.find_node([&](pugi::xml_node node) {
      if (std::string_view(node.name()) != "Model") return false;
      std::string path = entry_at(folder_of(kml), node.child("Link").child_value("href"));
      if (extension_of(path) == ".dae") paths.push_back(std::move(path));
      return false;
    });
    if (paths.size() > 1) {
      context.warn(
          diagnose(FeatureDropped{"each model of the KML after the first"}, {.file = kml}));
    }
    return paths.empty() ? std::string() : paths.front();
  }

  int add_current() {
    Entry entry{};
    std::array<char, 4096> text{};
    const int status = unzGetCurrentFileInfo64(zip_.get(), &entry.info, text.data(),
                                               text.size() - 1, nullptr, 0, nullptr, 0);
    if (status != UNZ_OK) return status;
    unzGetFilePos64(zip_.get(), &entry.position);
    std::string name = to_utf8(text.data(), page_);
    std::ranges::replace(name, '\\', '/');
    const std::string path = normalize_path(root_ + name);
    if (!name.ends_with('/') && path.starts_with(root_)) entries_.emplace(path, entry);
    return UNZ_OK;
  }

  Result<Bytes> unpack(const Entry& entry) const {
    constexpr std::uint64_t best_deflate_ratio = 1032;
    const std::scoped_lock lock(mutex_);
    const std::uint64_t size = entry.info.uncompressed_size;
    if ((entry.info.flag & 1) != 0) return fail(Code::read_failed, "the file is encrypted");
    MESHKILN_CHECK(check_limit("file_bytes", size, limits_.file_bytes));
    // All entries together are one piece, since each document among them counts as input in turn.
    unpacked_ = capped_sum(unpacked_, size);
    count_decoded(unpacked_ > limits_.decoded_bytes ? unpacked_ : size);
    const auto damaged = [] {
      return fail(Code::corrupt_data, "the file is damaged, or packed otherwise than by Deflate");
    };
    if (size / best_deflate_ratio > cursor_.bytes.size() ||
        unzGoToFilePos64(zip_.get(), &entry.position) != UNZ_OK ||
        unzOpenCurrentFile(zip_.get()) != UNZ_OK) {
      return damaged();
    }
    Buffer<std::byte> bytes(size);
    std::size_t done = 0;
    for (int got = 1; got > 0 && done < size; done += static_cast<std::size_t>(std::max(got, 0))) {
      checkpoint();
      const auto wanted = static_cast<unsigned>(std::min<std::uint64_t>(size - done, 1 << 20));
      got = unzReadCurrentFile(zip_.get(), bytes.data() + done, wanted);
    }
    // Closing compares the checksum.
    if (unzCloseCurrentFile(zip_.get()) != UNZ_OK || done != size) return damaged();
    return std::move(bytes).share();
  }

  const FileSystem& outer_;
  Limits limits_;
  const CodePage* page_;
  std::string root_;
  std::map<std::string, Entry> entries_;
  mutable std::mutex mutex_;
  mutable Cursor cursor_;
  mutable std::uint64_t unpacked_ = 0;
  std::unique_ptr<void, Close> zip_;
};

}  // namespace

bool is_zip(std::span<const std::byte> bytes) { return as_text(bytes).starts_with("PK"); }

Result<Scene> read_archive(ReadContext& context,
                           const std::function<Result<Scene>(ReadContext&)>& read) {
  Archive archive(context);
  MESHKILN_CHECK(archive.open());
  MESHKILN_TRY(const std::string path, archive.document_path(context));
  if (path.empty()) return Scene();
  MESHKILN_TRY(Bytes bytes, archive.read(path));

  LoadOptions options = context.options();
  options.file_system = &archive;
  options.allowed_roots.push_back(normalize_path(context.path()));
  options.allowed_roots.emplace_back(folder_of(context.path()));
  count_input(bytes.size());
  ReadContext inner(std::move(bytes), path, options);
  Result<Scene> scene = guarded([&] { return read(inner); });
  for (Diagnostic& warning : inner.take_warnings()) context.warn(std::move(warning));
  if (!scene) {
    if (scene.error().where.file.empty()) scene.error().where.file = path;
    return scene;
  }
  // To everything outside, these images are embedded.
  for (Image& image : scene->images) {
    if (archive.holds(image.path)) image.path.clear();
  }
  return scene;
}

}  // namespace meshkiln::collada
