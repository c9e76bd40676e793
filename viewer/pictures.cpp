#include "pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "cli/console.hpp"
#include "context.hpp"
#include "core/native_path.hpp"
#include "core/output_file.hpp"
#include "core/overwrite.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "renderer.hpp"
#include "sheet.hpp"

namespace meshkiln::viewer {
namespace {

/// Sorted, relative to the folder, and without what is hidden.
Result<std::vector<std::string>> models_below(const std::string& folder) {
  namespace fs = std::filesystem;
  const fs::path root = to_native(folder);
  std::vector<std::string> names;
  std::error_code error;
  fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied,
                                         error);
  for (; !error && entry != fs::end(entry); entry.increment(error)) {
    std::error_code ignored;
    if (from_native(entry->path().filename()).starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (is_supported(entry->path()) && !entry->is_directory(ignored)) {
      names.push_back(from_native(entry->path().lexically_relative(root)));
    }
  }
  if (error || names.empty()) {
    return fail(Code::no_models, error ? error.message() : "the folder holds no model",
                {.file = folder});
  }
  std::ranges::sort(names);
  return names;
}

/// `path` with its file name's run of '#' replaced by the number. Empty if it has none.
std::string numbered(std::string path, std::size_t number) {
  const std::size_t start = path.find('#', path.size() - file_name_of(path).size());
  if (start == std::string::npos) return {};
  const std::size_t digits = std::min(path.find_first_not_of('#', start), path.size()) - start;
  return path.replace(start, digits, fmt::format("{:0{}}", number, digits));
}

/// Takes the pictures, and holds them until all can be written at once.
class Shoot {
 public:
  Shoot(const Staging& staging, const PictureOptions& options, std::optional<Sheet> sheet)
      : staging_(staging), options_(options), sheet_(std::move(sheet)) {}

  /// The models of a folder cannot all have the clip, so those without it stay at rest.
  Result<void> take(const Source& source, std::size_t model, bool clip_is_optional) {
    MESHKILN_TRY(Subject subject, open_subject(source, WatchedFiles(source.loading.read_mode())));
    cli::print_diagnostics(subject.warnings);
    for (const std::string& file : subject.files) inputs_.add(file);
    Result<void> started = start_clip(subject.instance, staging_, false);
    if (!started && !clip_is_optional) return started;
    Orbit camera = staging_.camera;
    MESHKILN_CHECK(frame_instance(camera, subject.instance, aspect_ratio(options_.size)));
    for (std::size_t turn = 0; turn < options_.turns; ++turn) {
      keep(model * options_.turns + turn,
           renderer_.render(&subject.instance, camera, staging_.mode, options_.size).read());
      camera.turn(2 * std::numbers::pi_v<float> / static_cast<float>(options_.turns), 0);
    }
    return {};
  }

  /// Returns whether every model could be shown.
  bool take_folder(const Source& folder, std::span<const std::string> names) {
    bool complete = true;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Result<void> taken =
          take({.path = join_paths(folder.path, names[i]), .loading = folder.loading}, i, true);
      if (sheet_) sheet_->label(i * options_.turns, names[i]);
      if (taken) continue;
      complete = false;
      cli::print_diagnostic(taken.error());
      if (sheet_) sheet_->label(i * options_.turns, name_of(taken.error().code), 1);
    }
    return complete;
  }

  Result<void> write() {
    if (sheet_) files_.push_back({options_.path, {encode_png(sheet_->pixels())}});
    for (const OutputFile& file : files_) {
      if (!options_.force) MESHKILN_CHECK(check_overwrite(file.path, inputs_));
    }
    MESHKILN_CHECK(write_files(files_));
    for (const OutputFile& file : files_) cli::print_line(printable(file.path));
    return {};
  }

 private:
  void keep(std::size_t number, const Pixels& picture) {
    if (sheet_) {
      sheet_->paste(number, picture);
    } else {
      files_.push_back({numbered(options_.path, number), {encode_png(picture)}});
    }
  }

  const Staging& staging_;
  const PictureOptions& options_;
  std::optional<Sheet> sheet_;
  InputFiles inputs_;
  std::vector<OutputFile> files_;
  Renderer renderer_;
};

}  // namespace

bool is_folder(const Source& source) {
  return !source.path.empty() && DiskFileSystem().kind(source.path) == FileKind::folder;
}

Result<cli::Exit> write_pictures(const Source& source, const Staging& staging,
                                 const PictureOptions& options) {
  std::vector<std::string> names;
  if (is_folder(source)) {
    MESHKILN_TRY(names, models_below(source.path));
  }
  MESHKILN_TRY(const std::shared_ptr<void> context, open_headless_context());
  if (std::max(options.size.width, options.size.height) > Canvas::max_side()) {
    return fail(
        InvalidArgument{"--size", fmt::format("{}x{}", options.size.width, options.size.height),
                        fmt::format("at most {} a side on this driver", Canvas::max_side())});
  }
  std::optional<Sheet> sheet;
  if (numbered(options.path, 0).empty()) {
    const std::size_t models = std::max<std::size_t>(names.size(), 1);
    MESHKILN_TRY(sheet, Sheet::create(options.size, models, options.turns));
  }

  Shoot shoot(staging, options, std::move(sheet));
  if (names.empty()) MESHKILN_CHECK(shoot.take(source, 0, false));
  const bool complete = shoot.take_folder(source, names);
  MESHKILN_CHECK(shoot.write());
  return complete ? cli::Exit::success : cli::Exit::failure;
}

}  // namespace meshkiln::viewer
