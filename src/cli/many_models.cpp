#include "cli/many_models.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "cli/console.hpp"
#include "core/code_page.hpp"
#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "core/share_memory.hpp"
#include "core/try.hpp"
#include "input/shared_listings.hpp"
#include "project/files/scan.hpp"

namespace meshkiln::cli {
namespace {

bool is_folder(const std::string& path) {
  return !path.empty() && platform::kind_at(path) == FileKind::folder;
}

void add_folder(const std::string& folder, const std::string& skip, ModelList& list) {
  Result<Scan> scan = scan_folder(folder, {.skip = skip.empty() ? "" : path_within(folder, skip)});
  if (!scan) return list.errors.push_back(std::move(scan.error()));
  const std::size_t before = list.models.size();
  for (const std::string& name : scan->files) {
    if (is_supported(to_native(name))) list.models.push_back({join_paths(folder, name), name});
  }
  for (UnlistedFolder& unlisted : scan->unlisted) list.errors.push_back(std::move(unlisted.error));
  if (list.models.size() != before) return;
  list.errors.push_back(
      diagnose(Code::file_not_found,
               Description{.message = "this folder holds no model",
                           .expected = "a folder with files of the built-in formats",
                           .hint = "meshkiln formats lists their extensions"},
               {.file = folder}));
}

/// Prints what each model's work has held back, once all before it are done.
class OrderedOutput {
 public:
  OrderedOutput(std::size_t count, std::string_view label) : entries_(count), bar_(label) {}

  HeldOutput& start(std::size_t i) { return entries_[i].output = {}; }

  void finish(std::size_t i) {
    const std::scoped_lock lock(mutex_);
    entries_[i].is_done = true;
    for (; next_ < entries_.size() && entries_[next_].is_done; ++next_) {
      if (!entries_[next_].output.empty()) bar_.clear();
      print_held(std::exchange(entries_[next_].output, {}));
    }
    bar_.show(static_cast<float>(++done_) / static_cast<float>(entries_.size()));
  }

 private:
  struct Entry {
    HeldOutput output;
    bool is_done = false;
  };

  std::vector<Entry> entries_;
  std::mutex mutex_;
  ProgressBar bar_;
  std::size_t next_ = 0;
  std::size_t done_ = 0;
};

}  // namespace

void normalize_typed(std::vector<std::string>& paths) {
  for (std::string& path : paths) path = from_native(to_native(path));
}

bool names_many(std::span<const std::string> inputs) {
  return inputs.size() != 1 || is_folder(inputs[0]);
}

ModelList list_models(std::span<const std::string> inputs, const std::string& skip) {
  ModelList list;
  for (const std::string& input : inputs) {
    if (is_folder(input)) {
      add_folder(input, skip, list);
    } else {
      list.models.push_back({input, std::string(file_name_of(input))});
    }
  }
  if (inputs.size() == 1) return list;
  std::set<std::string> seen;
  std::erase_if(list.models, [&](const ListedModel& model) {
    const std::string folder = platform::real_path(std::string(folder_of(model.path)));
    return !folder.empty() && !seen.insert(join_paths(folder, file_name_of(model.path))).second;
  });
  return list;
}

Result<std::size_t> for_each_model(const ModelList& list, const LoadFlags& flags,
                                   const ManyOptions& options,
                                   const std::function<Result<void>(std::size_t)>& work) {
  MESHKILN_TRY(const LoadOptions checked, flags.applied_to({}));
  MESHKILN_CHECK(check_encoding(checked.encoding));
  const Limits& limits = checked.limits;
  for (const Diagnostic& error : list.errors) print_failure(error, options.json);

  const std::size_t count = list.models.size();
  OrderedOutput output(count, options.label);
  std::vector<char> failed(count);
  SharedListings listings;
  const auto attempt = [&](std::size_t i) {
    const SharedListings::Use shared(listings);
    const HoldOutput hold(output.start(i));
    Result<void> done = within_budget(limits, [&] { return work(i); });
    failed[i] = done ? 0 : 1;
    if (done) return;
    if (done.error().where.file.empty()) done.error().where.file = list.models[i].path;
    print_failure(done.error(), options.json);
  };
  const auto finish = [&](std::size_t i) {
    output.finish(i);
    return Result<void>();
  };
  const ThreadExecutor threads(options.side_by_side ? flags.threads : 1);
  MESHKILN_CHECK(share_memory(limits.memory_bytes, threads, count, attempt, finish));
  return static_cast<std::size_t>(std::ranges::count(failed, 1));
}

}  // namespace meshkiln::cli
