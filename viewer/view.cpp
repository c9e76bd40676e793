#include "view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <numbers>
#include <utility>

#include "meshkiln/details.hpp"
#include "window.hpp"

namespace meshkiln::viewer {
namespace {

Failure invalid(const char* name, const std::string& value, const char* allowed) {
  return fail(InvalidArgument{name, value, allowed});
}

std::string catalog_of(const Options& options, const Host& host) {
  if (!options.catalog.empty()) return options.catalog;
  const std::filesystem::path project = options.project.empty() ? host.project : options.project;
  return (project / ".cooked" / options.profile / "catalog.json").string();
}

Result<Source> source_of(const Options& options) {
  if (!options.file.empty() && !options.guid.empty()) {
    return invalid("--guid", "given with a file", "left out");
  }
  if (!options.profile.empty() && !options.catalog.empty()) {
    return invalid("--profile", "given with --catalog", "left out");
  }
  const std::optional<Guid> guid = parse_guid(options.guid.empty() ? options.file : options.guid);
  if (guid && *guid) return Source{.guid = *guid};
  if (!options.guid.empty()) return invalid("--guid", options.guid, "an asset's GUID");
  const auto is_guid = [](const std::string& word) { return parse_guid(word).has_value(); };
  for (const auto& [name, value] : {std::pair{"--project", &options.project},
                                    {"--catalog", &options.catalog},
                                    {"--profile", &options.profile}}) {
    if (!value->empty() && std::ranges::none_of(options.add_clips, is_guid)) {
      return invalid(name, "given without a GUID", "left out, or come with --guid");
    }
  }
  return Source{.path = options.file};
}

Result<Staging> staging_of(const Options& options) {
  const auto text = [](float value) { return fmt::format("{}", value); };
  if (!std::isfinite(options.yaw)) return invalid("--yaw", text(options.yaw), "finite");
  if (!(std::abs(options.pitch) <= 90)) {
    return invalid("--pitch", text(options.pitch), "from -90 to 90");
  }
  if (const float time = options.time.value_or(0); !std::isfinite(time) || time < 0) {
    return invalid("--time", text(time), "finite and at least 0");
  }
  const auto mode = std::ranges::find(view_mode_names, options.view);
  if (mode == view_mode_names.end()) return invalid("--view", options.view, "the name of a view");
  constexpr float degree = std::numbers::pi_v<float> / 180;
  return Staging{.mode = static_cast<ViewMode>(mode - view_mode_names.begin()),
                 .camera = Orbit(options.yaw * degree, options.pitch * degree),
                 .clip = options.clip,
                 .time = options.time,
                 .lod = options.lod};
}

Result<Size> parse_size(const std::string& text, Size fallback) {
  if (text.empty()) return fallback;
  Size size;
  const char* const end = text.data() + text.size();
  const char* rest = std::from_chars(text.data(), end, size.width).ptr;
  size.height = size.width;
  if (end - rest > 1 && *rest == 'x') {
    size.height = 0;
    rest = std::from_chars(rest + 1, end, size.height).ptr;
  }
  const auto [shorter, longer] = std::minmax(size.width, size.height);
  if (rest == end && shorter != 0 && longer <= 16384) return size;
  return invalid("--size", text, "such as 800x600 or 512, with sides from 1 to 16384");
}

bool ends_in_png(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension().string();
  return std::ranges::equal(extension, std::string_view(".png"), {},
                            [](unsigned char c) { return std::tolower(c); });
}

Result<void> view_in_window(const Options& options, const Source& source, const Staging& staging,
                            const Host& host) {
  if (options.turntable || is_folder(source)) {
    return invalid("--png", "left out", "given for a turntable or a folder");
  }
  return parse_size(options.size, {1280, 800}).and_then([&](Size size) {
    return run_window(source, staging, size, host);
  });
}

Result<Pictures> view_as_pictures(const Options& options, const Source& source,
                                  const Staging& staging, const Host& host) {
  if (!source.guid && source.path.empty()) {
    return invalid("FILE", "left out", "given for --png, or else --guid");
  }
  if (!ends_in_png(options.png)) return invalid("--png", options.png, "a name that ends in .png");
  const unsigned turns = options.turntable.value_or(1);
  if (turns < 1 || turns > 3600) {
    return invalid("--turntable", std::to_string(turns), "from 1 to 3600");
  }
  const Size usual = options.turntable || is_folder(source) ? Size{320, 320} : Size{1024, 768};
  return parse_size(options.size, usual).and_then([&](Size size) {
    return take_pictures(source, staging, {options.png, size, turns}, host);
  });
}

}  // namespace

Result<Pictures> view(const Options& options, const Host& host) {
  Result<Source> source = source_of(options);
  if (!source) return fail(source.error());
  if (!options.add_clips.empty() && is_folder(*source)) {
    return invalid("--add-clips", "given with a folder", "given with one model");
  }
  source->catalog = catalog_of(options, host);
  source->add_clips = options.add_clips;
  source->bind = options.bind;
  const Result<Staging> staging = staging_of(options);
  if (!staging) return fail(staging.error());
  if (!options.png.empty()) return view_as_pictures(options, *source, *staging, host);
  return view_in_window(options, *source, *staging, host).map([] { return Pictures(); });
}

}  // namespace meshkiln::viewer
