#pragma once

// What a format reader is given and returns. The built-in readers use the same hook.

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/load_options.hpp"
#include "meshkiln/result.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

/// What a model names a file as. `any` is one of the others, a model, or a file with one of the
/// `side_file_endings` of a format in `LoadOptions::formats`.
enum class SideFileKind : std::uint8_t { any, buffer, material_library, image };

/// One file being read. Any thread may call `advance` and the const members. Call `warn` from
/// one thread, in the file's order, so that warnings do not depend on timing.
class MESHKILN_API ReadContext {
 public:
  /// `options` must outlive the context.
  ReadContext(Bytes bytes, std::string path, const LoadOptions& options);
  ReadContext(const ReadContext&) = delete;
  ReadContext& operator=(const ReadContext&) = delete;
  ~ReadContext();

  /// The whole file. A scene may keep slices of it.
  [[nodiscard]] const Bytes& bytes() const;
  /// UTF-8 with forward slashes. Side files are relative to its folder.
  [[nodiscard]] const std::string& path() const;
  [[nodiscard]] const LoadOptions& options() const;
  [[nodiscard]] const Executor& executor() const;
  [[nodiscard]] const FileSystem& files() const;

  /// Reads a side file, within `Limits::file_bytes`. Fails with `side_file_refused` if it lies
  /// outside the allowed folders, is hidden, or is not recognisably of this kind.
  [[nodiscard]] Result<Bytes> read_side_file(const std::string& path,
                                             SideFileKind kind = SideFileKind::any) const;

  /// Records a warning. A location without a file gets this one, as does a reader's error.
  void warn(Diagnostic warning);

  /// Reports the share of the file that is read. Fails once the load has to stop: with `cancelled`
  /// if the caller has asked.
  [[nodiscard]] Result<void> advance(float done);

  /// Counts memory that the reader is about to take for a number that the file states. Fails with
  /// `limit_exceeded` once the load is past `Limits::memory_bytes`. Any thread may call it.
  [[nodiscard]] Result<void> reserve(std::uint64_t bytes);

  /// The warnings so far, repeats merged.
  [[nodiscard]] std::vector<Diagnostic> take_warnings();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct Format {
  /// Lower case, such as "obj". It becomes `Model::format`.
  std::string name{};
  std::string description{};
  /// Lower case, with the dot.
  std::vector<std::string> extensions{};
  /// Whether a file's bytes are surely of this format. It should look at the first few thousand
  /// only. Without it, the extension alone decides.
  std::function<bool(std::span<const std::byte>)> recognises{};
  /// Returns a scene in the canonical conventions. `load` then names it, adds a root list if it has
  /// none, fills normals, and validates what a caller's format returned.
  ///
  /// Inside it, a call of the library that allocates may throw a `std::exception` to stop the load.
  /// Let that pass: `load` returns it as its error.
  std::function<Result<Scene>(ReadContext&)> read{};
  /// How the names of its own kinds of side file end, such as ".skeleton". Lower case.
  std::vector<std::string> side_file_endings{};
};

/// The built-in formats.
[[nodiscard]] MESHKILN_API std::span<const Format> formats();

}  // namespace meshkiln
