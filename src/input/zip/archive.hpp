#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "meshkiln/file_system.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln {

[[nodiscard]] bool is_zip(std::span<const std::byte> bytes);

/// The zip file that a context reads, standing in for a folder of its name. Other paths go to the
/// context's own file system. Only what is read is unpacked, and a stored entry is used in place.
class ZipArchive final : public FileSystem {
 public:
  /// `context` must outlive it.
  explicit ZipArchive(ReadContext& context);
  ZipArchive(const ZipArchive&) = delete;
  ZipArchive& operator=(const ZipArchive&) = delete;
  ~ZipArchive() override;

  /// Reads the list of entries. Fails with `corrupt_data`.
  [[nodiscard]] Result<void> open();

  /// The archive's own path and a slash, which the paths of its entries start with.
  [[nodiscard]] const std::string& root() const;
  /// In the archive's order.
  [[nodiscard]] const std::vector<std::string>& paths() const;
  [[nodiscard]] bool holds(const std::string& path) const;
  /// What the archive says that an entry unpacks to. Zero if there is none.
  [[nodiscard]] std::uint64_t stated_size(const std::string& path) const;

  /// The context's options, with side files from the archive and from beside it.
  [[nodiscard]] LoadOptions options_within() const;

  /// Calls `reader` on an entry, with those options. The warnings
  /// go to the archive's context, and images from the archive count as embedded.
  [[nodiscard]] Result<Scene> read_scene(
      const std::string& path, const std::function<Result<Scene>(ReadContext&)>& reader) const;

  [[nodiscard]] Result<Bytes> read(const std::string& path) const override;
  [[nodiscard]] FileKind kind(const std::string& path) const override;
  [[nodiscard]] std::vector<std::string> list(const std::string& path) const override;
  [[nodiscard]] std::string resolve(const std::string& path) const override;
  [[nodiscard]] std::optional<std::uint64_t> size(const std::string& path) const override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace meshkiln
