#include "pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <numbers>

#include "context.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/png.hpp"
#include "renderer.hpp"
#include "sheet.hpp"

namespace meshkiln::viewer {
namespace {

/// Sorted, relative to the folder, and without what is hidden.
Result<std::vector<std::string>> models_below(const std::string& folder) {
  namespace fs = std::filesystem;
  const fs::path root = folder;
  std::vector<std::string> names;
  std::error_code error;
  fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied,
                                         error);
  for (; !error && entry != fs::end(entry); entry.increment(error)) {
    std::error_code ignored;
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (is_supported(entry->path()) && !entry->is_directory(ignored)) {
      names.push_back(entry->path().lexically_relative(root).generic_string());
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
  const std::size_t start = path.find('#', path.rfind('/') + 1);
  if (start == std::string::npos) return {};
  const std::size_t digits = std::min(path.find_first_not_of('#', start), path.size()) - start;
  return path.replace(start, digits, fmt::format("{:0{}}", number, digits));
}

class Shoot {
 public:
  Shoot(const Staging& staging, const PictureOptions& options, const Host& host,
        std::optional<Sheet> sheet)
      : staging_(staging), options_(options), host_(host), sheet_(std::move(sheet)) {}

  /// The models of a folder cannot all have the clip, so those without it stay at rest.
  Result<void> take(const Source& source, std::size_t model, bool clip_is_optional) {
    FileWatcher unpolled;
    Result<Subject> subject = open_subject(source, host_, unpolled);
    if (!subject) return fail(subject.error());
    std::ranges::copy(subject->files, std::back_inserter(pictures_.inputs));
    Result<void> done = start_clip(subject->instance, staging_, false);
    if (!done && !clip_is_optional) return done;
    Orbit camera = staging_.camera;
    done = frame_instance(camera, subject->instance, aspect_ratio(options_.size));
    subject->instance.set_lod(staging_.lod);
    for (std::size_t turn = 0; done && turn < options_.turns; ++turn) {
      done =
          keep(model * options_.turns + turn,
               renderer_.render(&subject->instance, camera, staging_.mode, options_.size).read());
      camera.turn(2 * std::numbers::pi_v<float> / static_cast<float>(options_.turns), 0);
    }
    return done;
  }

  void take_folder(const std::filesystem::path& folder, std::span<const std::string> names) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Result<void> taken = take({.path = (folder / names[i]).generic_string()}, i, true);
      if (sheet_) sheet_->label(i * options_.turns, names[i]);
      if (taken) continue;
      pictures_.complete = false;
      host_.report(taken.error());
      if (sheet_) sheet_->label(i * options_.turns, name_of(taken.error().code), 1);
    }
  }

  Result<Pictures> finish() {
    const Result<void> added = sheet_ ? add_file(options_.path, sheet_->pixels()) : Result<void>();
    return added.map([&] { return std::move(pictures_); });
  }

 private:
  Result<void> keep(std::size_t number, const Bitmap& picture) {
    if (!sheet_) return add_file(numbered(options_.path, number), picture);
    sheet_->paste(number, picture);
    return {};
  }

  Result<void> add_file(const std::string& path, const Bitmap& picture) {
    const Result<Bytes> png = encode_png(picture.rgba, picture.size.width, picture.size.height);
    if (!png) return fail(png.error());
    pictures_.files.push_back({path, *png});
    return {};
  }

  const Staging& staging_;
  const PictureOptions& options_;
  const Host& host_;
  std::optional<Sheet> sheet_;
  Pictures pictures_;
  Renderer renderer_;
};

}  // namespace

bool is_folder(const Source& source) {
  return !source.path.empty() && DiskFileSystem().kind(source.path) == FileKind::folder;
}

Result<Pictures> take_pictures(const Source& source, const Staging& staging,
                               const PictureOptions& options, const Host& host) {
  const Result<std::vector<std::string>> names =
      is_folder(source) ? models_below(source.path) : std::vector<std::string>();
  if (!names) return fail(names.error());
  const Result<std::shared_ptr<void>> context = open_headless_context();
  if (!context) return fail(context.error());
  if (std::max(options.size.width, options.size.height) > Canvas::max_side()) {
    return fail(
        InvalidArgument{"--size", fmt::format("{}x{}", options.size.width, options.size.height),
                        fmt::format("at most {} a side on this driver", Canvas::max_side())});
  }
  std::optional<Sheet> sheet;
  if (numbered(options.path, 0).empty()) {
    const std::size_t models = std::max<std::size_t>(names->size(), 1);
    Result<Sheet> blank = Sheet::create(options.size, models, options.turns);
    if (!blank) return fail(blank.error());
    sheet = std::move(*blank);
  }

  Shoot shoot(staging, options, host, std::move(sheet));
  if (names->empty()) {
    const Result<void> taken = shoot.take(source, 0, false);
    if (!taken) return fail(taken.error());
  }
  shoot.take_folder(source.path, *names);
  return shoot.finish();
}

}  // namespace meshkiln::viewer
