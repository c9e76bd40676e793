#pragma once

// Which files a model may name. docs/untrusted-input.md states the rule.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "meshkiln/file_system.hpp"
#include "meshkiln/load_options.hpp"

namespace meshkiln {

/// Which side files a place may give. A `hidden` one gives none, though it lies below a root.
enum class Reach : std::uint8_t { nothing, hidden, images, anything };

/// Where a path leads, once its links are followed.
struct Destination {
  std::string path;
  Reach reach = Reach::nothing;
};

/// A folder's names, sorted.
using ListFolder = std::function<std::vector<std::string>(const std::string&)>;

/// Any thread may call it.
class AllowedRoots {
 public:
  /// `files` must outlive it.
  AllowedRoots(const FileSystem& files, std::string_view model_path, const LoadOptions& options);

  [[nodiscard]] Destination follow(const std::string& path) const;
  [[nodiscard]] Reach reach_of(const std::string& path) const { return follow(path).reach; }
  /// The model's folder, the texture folders above it and the caller's, as they are spelled.
  [[nodiscard]] std::vector<std::string> folders(const ListFolder& list) const;

 private:
  [[nodiscard]] Reach reach_of_resolved(const std::string& resolved) const;
  [[nodiscard]] bool names_hidden_place(const std::string& path) const;

  const FileSystem& files_;
  std::string model_folder_;
  /// Resolved. The first is the model's folder.
  std::vector<std::string> roots_;
  /// The same as the caller spelled them, normalised.
  std::vector<std::string> named_roots_;
  /// The ways up from the model's folder, and where they lead.
  std::vector<std::pair<std::string_view, std::string>> parents_;
};

/// Whether `path` is `folder` or lies below it. Both are resolved and normalised.
[[nodiscard]] bool lies_in(std::string_view path, std::string_view folder);

/// Whether the bytes start with a sound header of an image, though perhaps of a type that cannot be
/// decoded. `path` only confirms TGA.
[[nodiscard]] bool is_image_file(const Bytes& bytes, const std::string& path);

}  // namespace meshkiln
