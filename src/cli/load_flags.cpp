#include "cli/load_flags.hpp"

#include "assimp/child.hpp"
#include "cli/console.hpp"
#include "core/native_path.hpp"
#include "core/try.hpp"
#include "meshkiln/executor.hpp"
#include "steps/load_table.hpp"

namespace meshkiln::cli {

void LoadFlags::add_to(std::vector<Argument>& arguments) {
  arguments.push_back({"--search-path", &search_paths,
                       "Also look here for textures and material libraries; may be repeated",
                       "DIR"});
  arguments.push_back(trust.root_option());
  arguments.push_back(trust.limit_option());
  LoadOptions defaults;
  for (const option::Row& row : step::rows_of(defaults)) {
    arguments.push_back(argument_for(row, typed[row.flag.name]));
  }
  arguments.push_back({"--strict", &strict, "Fail on the first warning"});
  arguments.push_back(
      {"--threads", &threads, "Threads to use; the default is one for each core", "N"});
  arguments.push_back(
      {"--mmap", &map_files,
       "Map large files instead of reading them; one that changes can then crash the command"});
  arguments.push_back(trust.assimp_seconds_option());
  arguments.push_back(trust.assimp_memory_option());
}

Result<LoadOptions> LoadFlags::applied_to(LoadOptions options) const {
  MESHKILN_TRY(options.limits, trust.limits());
  options.allowed_roots = trust.allowed_roots;
  for (const option::Row& row : step::rows_of(options)) {
    const TypedFlag& flag = typed.at(row.flag.name);
    if (flag.is_given) MESHKILN_CHECK(set_from_flag(row, flag));
  }
  options.search_paths = search_paths;
  options.strict = strict;
  return options;
}

Result<Model> LoadFlags::load(const std::string& path, LoadOptions options) const {
  MESHKILN_TRY(options, applied_to(std::move(options)));
  const ThreadExecutor executor(threads);
  const DiskFileSystem disk(read_mode());
  if (options.file_system == nullptr) options.file_system = &disk;
  options.executor = &executor;
  ProgressBar bar("loading");
  if (!is_output_held()) {
    options.progress = [&](float done) {
      bar.show(done);
      return true;
    };
  }
  Format bridge;
  static const std::optional<std::string> worker = assimp::find_worker();
  if (worker) {
    const AssimpOptions child = trust.assimp();
    bridge = assimp::child_format({*worker, child.time, child.memory_bytes});
    options.formats.push_back(&bridge);
  }
  return meshkiln::load(to_native(path), options).map_error(assimp::explain_missing_bridge);
}

}  // namespace meshkiln::cli
