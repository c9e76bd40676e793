#include "core/native_path.hpp"
#include "core/output_file.hpp"
#include "core/paths.hpp"
#include "core/platform/files.hpp"
#include "core/platform/stamps.hpp"
#include "meshkiln/file_system.hpp"
#include "project/cache/store.hpp"
#include "project/files/digest.hpp"

namespace meshkiln::cache {
namespace {

/// Files are renamed into place, so any number of cooks can share the folder without a lock.
class FolderStore final : public Store {
 public:
  explicit FolderStore(const CacheOptions& options)
      : folder_(from_native(to_native(options.location))), read_only_(options.read_only) {}

  [[nodiscard]] std::string name() const override { return folder_; }

  Answer<std::string> hash(std::span<const std::byte> bytes) override {
    return to_string(digest_of(bytes));
  }

  Answer<std::optional<Bytes>> get(const std::string& path, std::uint64_t most) override {
    const std::string file = join_paths(folder_, path);
    if (const auto stamp = platform::stamp_of(file); stamp && stamp->size > most) {
      return tl::unexpected(damaged(path, "is too large"));
    }
    Result<Bytes> bytes = platform::read_file(file, false);
    if (bytes) return std::move(*bytes);
    if (bytes.error().code != Code::file_not_found) {
      return tl::unexpected(Fault{Loss::one_file, path + ": " + bytes.error().message});
    }
    // A cook that may write creates the folder.
    if (!read_only_ || DiskFileSystem().kind(folder_) == FileKind::folder) return std::nullopt;
    return tl::unexpected(Fault{Loss::everything, "there is no such folder"});
  }

  Answer<bool> has(const std::string& path) override {
    return platform::stamp_of(join_paths(folder_, path)).has_value();
  }

  Answer<void> put(const std::string& path, const Bytes& bytes) override {
    const OutputFile file{join_paths(folder_, path), {bytes}};
    const Result<void> written = write_files({&file, 1});
    if (written) return {};
    return tl::unexpected(Fault{Loss::writing, path + ": " + written.error().message});
  }

 private:
  std::string folder_;
  bool read_only_;
};

}  // namespace

std::unique_ptr<Store> open_folder_store(const CacheOptions& options) {
  return std::make_unique<FolderStore>(options);
}

}  // namespace meshkiln::cache
