#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "input/folder_index.hpp"
#include "input/name_index.hpp"
#include "project/files/stamps.hpp"

namespace meshkiln {

/// At a project's root. It holds the defaults.
inline constexpr std::string_view project_file_name = "meshkiln.json";
inline constexpr std::string_view sidecar_suffix = ".meta.json";

/// A path that a load asked about, and the answer.
struct Input {
  std::string path{};
  /// The digest of a file that was read. Else "missing", "file",
  /// "folder", "other", "unreadable", or "changing" if two answers differed.
  std::string state{};
  friend bool operator==(const Input&, const Input&) = default;
};

/// A search for names in any letter case or for the nearest file, and the answer.
struct Search {
  std::string folder{};
  std::string name{};
  NameMatch match = NameMatch::whole;
  std::vector<std::string> found{};
};

/// The disk, by paths relative to a project, so that nothing depends on where the project lies.
/// Any thread may call.
class ProjectFiles {
 public:
  struct Contents {
    Bytes bytes{};
    Digest digest{};
  };

  /// `root` is as the user would type it, and empty for the current folder.
  ProjectFiles(std::string root, std::uint64_t file_bytes)
      : root_(std::move(root)), file_bytes_(file_bytes) {}

  [[nodiscard]] const std::string& root() const { return root_; }
  [[nodiscard]] std::string on_disk(std::string_view path) const;
  /// With its file as the user would type it. One that names no file gets `source`.
  [[nodiscard]] Diagnostic located(Diagnostic diagnostic, std::string_view source) const;
  /// The one spelling of a file's path, whatever links lead to its folder.
  [[nodiscard]] std::string real_path(const std::string& path);

  /// Into memory, since sources change under a cook. A file above `file_bytes` is refused unread.
  /// An error's path is `path`.
  [[nodiscard]] Result<Bytes> read(const std::string& path) const;
  [[nodiscard]] Result<Contents> read_and_hash(const std::string& path);
  [[nodiscard]] FileKind kind(const std::string& path) const;
  /// Whether the disk would take the path only by ignoring letter case. To a load such a file is
  /// missing, so that every platform finds it by the same search, and under its own name.
  [[nodiscard]] bool is_misspelled(std::string_view path) const;
  /// Without models, sidecars and hidden files, none of which is anyone's side file.
  [[nodiscard]] std::vector<std::string> side_files_in(const std::string& folder) const;
  /// Of those, as they were when first asked for.
  [[nodiscard]] const FolderIndex& index(const std::string& folder);
  /// A folder's names that match, or for `nearest` paths. Those lie below the nearest project file,
  /// so that a project finds the same by itself and within a larger one.
  [[nodiscard]] std::vector<std::string> find(const std::string& folder, std::string_view name,
                                              NameMatch match);
  /// All that a search for the nearest file goes through.
  [[nodiscard]] std::vector<std::string> folders_around(const std::string& folder);
  /// The paths that have a sidecar and no file, in the whole project.
  [[nodiscard]] const std::vector<std::string>& gone() { return tree().gone; }

  /// The answer that `input` would get now.
  [[nodiscard]] std::string state_now(const Input& input);

  [[nodiscard]] Stamps& stamps() { return stamps_; }

 private:
  struct Tree {
    NameIndex names{};
    std::vector<std::string> folders{};
    std::vector<std::string> gone{};
    std::set<std::string, std::less<>> with_project_file{};

    [[nodiscard]] std::string_view top_of(std::string_view folder) const;
  };

  /// The whole project, whatever part of it is being cooked, as it was when first asked for.
  const Tree& tree();

  std::string root_;
  std::uint64_t file_bytes_;
  DiskFileSystem disk_{ReadMode::copy};
  Stamps stamps_;
  std::mutex mutex_;
  std::map<std::string, FolderIndex> indices_;
  std::map<std::string, std::string> real_folders_;
  std::mutex tree_mutex_;
  std::optional<Tree> tree_;
};

/// What one load reads from. It keeps every question and answer, the misses too.
class Recorder final : public IndexedFileSystem {
 public:
  explicit Recorder(ProjectFiles& files) : files_(files) {}

  [[nodiscard]] Result<Bytes> read(const std::string& path) const override;
  [[nodiscard]] FileKind kind(const std::string& path) const override;
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override;
  [[nodiscard]] std::string resolve(const std::string& path) const override;
  [[nodiscard]] std::optional<std::uint64_t> size(const std::string& path) const override;
  [[nodiscard]] std::vector<std::string> find(const std::string& folder, std::string_view name,
                                              NameMatch match) const override;

  /// Both are sorted.
  [[nodiscard]] std::vector<Input> inputs() const;
  [[nodiscard]] std::vector<Search> searches() const;

  /// Marks as changing each file that was read here, and that a second load found otherwise.
  void check_against(const Recorder& again) const;

 private:
  void record(const std::string& path, std::string state) const;

  ProjectFiles& files_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::string> inputs_;
  mutable std::map<std::tuple<std::string, std::string, NameMatch>, Search> searches_;
};

/// Whether a path relative to a project leads out of it.
[[nodiscard]] bool is_outside(std::string_view path);
/// Whether the name is that of a file on its way into place, which a killed process leaves behind.
[[nodiscard]] bool is_temporary(std::string_view name);

}  // namespace meshkiln
