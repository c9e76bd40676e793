#include "meshkiln/project/bundle.hpp"

#include <fmt/core.h>

#include <memory>

#include "cli/console.hpp"
#include "cli/project_console.hpp"
#include "cli/table.hpp"
#include "core/native_path.hpp"
#include "core/platform/process.hpp"
#include "core/text.hpp"
#include "core/try.hpp"

namespace meshkiln::cli {
namespace {

struct BundleFlags {
  std::string cooked;
  std::string out;
  std::vector<std::string> guids;
  bool compress = false;
  unsigned level = BundleOptions().level;
  bool has_level = false;
  bool json = false;
  unsigned threads = 0;
};

Result<BundleReport> bundle_as_asked(const BundleFlags& flags) {
  const ThreadExecutor executor(flags.threads);
  ProgressBar bar("bundling");
  BundleOptions options{.compress = flags.compress || flags.has_level,
                        .level = flags.level,
                        .progress =
                            [&](float done) {
                              // Not sooner, or Ctrl-C could not end the wait for a cook.
                              platform::note_interrupts();
                              bar.show(done);
                              return !platform::was_interrupted();
                            },
                        .on_wait = print_waiting,
                        .executor = &executor};
  for (const std::string& text : flags.guids) {
    MESHKILN_TRY(const Guid guid, LookupFlags{.guid = text}.parsed_guid());
    options.guids.push_back(guid);
  }
  return write_bundle(to_native(flags.cooked), to_native(flags.out), options);
}

Exit make_bundle(const BundleFlags& flags) {
  const Result<BundleReport> report = bundle_as_asked(flags);
  if (!report) return report_failure(report.error(), flags.json);
  if (flags.json) {
    JsonWriter json;
    json.begin_object().field("bundle", flags.out);
    json.field("assets", report->assets).field("packs", report->packs);
    json.field("bytes", report->bytes).field("unpacked_bytes", report->unpacked_bytes);
    print_line(json.end_object().take());
  } else {
    const std::string assets = counted(report->assets, "asset", "assets");
    print_line(printable(fmt::format("{}: {}, {}", flags.out, assets, byte_size(report->bytes))));
  }
  return Exit::success;
}

}  // namespace

Command bundle_command() {
  const auto flags = std::make_shared<BundleFlags>();
  return {
      .name = "bundle",
      .summary = "Write a cooked folder as one file, for a game to ship",
      .examples = {"meshkiln bundle assets/.cooked game.bundle",
                   "meshkiln bundle assets/.cooked/mobile level1.bundle --compress --guid GUID"},
      .arguments = {{"COOKED_DIR", &flags->cooked, "A folder that a cook or merge has written"},
                    {"OUT", &flags->out, "The file to write; it replaces only a bundle"},
                    {"--guid", &flags->guids,
                     "Take only this asset or source, and what it needs; may be repeated", "GUID"},
                    {"--compress", &flags->compress, "Compress the packs with zstd"},
                    {"--level",
                     &flags->level,
                     "Compress at this level, from 1 to 19; --compress alone is 9",
                     "N",
                     {},
                     &flags->has_level},
                    threads_option(flags->threads),
                    json_flag(flags->json)},
      .run = [flags] { return make_bundle(*flags); }};
}

}  // namespace meshkiln::cli
