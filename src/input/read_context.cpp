#include <algorithm>
#include <mutex>
#include <optional>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "core/warnings.hpp"
#include "input/allowed_roots.hpp"
#include "input/files_read.hpp"
#include "input/format_table.hpp"
#include "input/lies_beside.hpp"
#include "input/side_file_kinds.hpp"
#include "input/source_file.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln {
namespace {

Failure refuse(const std::string& path, const std::string& reason, const char* hint = nullptr) {
  Failure failure = fail(Code::side_file_refused, "'" + to_utf8(path) + "' " + reason);
  if (hint != nullptr) failure.value().hint = hint;
  return failure;
}

bool is_named_as_part_of_a_model(std::string_view path, const LoadOptions& options) {
  const std::string name = lowercase(file_name_of(path));
  const auto ends_name = [&](const std::string& ending) { return name.ends_with(ending); };
  return format_by_extension(path, options) != nullptr ||
         std::ranges::any_of(options.formats, [&](const Format* format) {
           return std::ranges::any_of(format->side_file_endings, ends_name);
         });
}

}  // namespace

struct ReadContext::State {
  State(Bytes file, std::string file_path, const LoadOptions& given)
      : bytes(std::move(file)), path(std::move(file_path)), options(given) {
    if (budget != nullptr) return;
    budget = &own_budget.emplace(options.limits);
    budget->set_progress(options.progress);
  }

  /// For a caller's reader, which gets a stop as a result, and may call from a thread of its own.
  template <class Value>
  Result<void> pass_on(void (*function)(Value), Value value) {
    const Budget::Entry entry(budget);
    return guarded([&] {
      function(value);
      return Result<void>();
    });
  }

  /// Resolving them takes system calls, which a model without side files is spared.
  const AllowedRoots& roots() {
    const std::scoped_lock lock(roots_mutex);
    if (!known_roots) known_roots.emplace(file_system_of(options), path, options);
    return *known_roots;
  }

  /// Fails if nothing may be read from there.
  Result<Destination> follow(const std::string& side_path) {
    const FileSystem& files = file_system_of(options);
    if (lies_beside(files, side_path, path)) return Destination{side_path, Reach::anything};
    Destination found = roots().follow(side_path);
    if (found.reach == Reach::nothing)
      return refuse(side_path, "leads outside the allowed folders");
    if (found.reach == Reach::hidden) {
      return refuse(side_path, "leads to a hidden file or through a hidden folder",
                    "if it belongs to the model, move it to a path where no name starts with a "
                    "dot, or allow the hidden folder itself with --allow-root");
    }
    if (files.kind(side_path) == FileKind::other)
      return refuse(side_path, "is a device or a pipe", "put an ordinary file in its place");
    return found;
  }

  Bytes bytes;
  std::string path;
  const LoadOptions& options;
  Warnings warnings;
  FilesRead* files_read = FilesRead::current();

  Budget* budget = Budget::current();
  /// For a context that is made outside `load`.
  std::optional<Budget> own_budget;

  std::mutex roots_mutex;
  std::optional<AllowedRoots> known_roots;
};

ReadContext::ReadContext(Bytes bytes, std::string path, const LoadOptions& options)
    : state_(std::make_unique<State>(std::move(bytes), std::move(path), options)) {}

ReadContext::~ReadContext() = default;

const Bytes& ReadContext::bytes() const { return state_->bytes; }
const std::string& ReadContext::path() const { return state_->path; }
const LoadOptions& ReadContext::options() const { return state_->options; }
const Executor& ReadContext::executor() const { return executor_or_default(options().executor); }
const FileSystem& ReadContext::files() const { return file_system_of(options()); }

Result<Bytes> ReadContext::read_side_file(const std::string& path, SideFileKind kind) const {
  MESHKILN_TRY(const Destination real, state_->follow(path));
  // Whoever wrote the model may have named a link too, so its name alone proves nothing.
  const auto fits = [&](const std::string& name) {
    return is_named_as(kind, name) ||
           (kind == SideFileKind::any && is_named_as_part_of_a_model(name, options()));
  };
  const bool is_named = fits(path) && fits(real.path);
  if (!is_named && kind == SideFileKind::buffer) return refuse_kind(kind, path, real.path);

  Result<Bytes> bytes = read_source_file(path, options());
  if (!bytes) {
    // A reader goes on without a file that is unreadable, but these are not the file's fault.
    const Code code = bytes.error().code;
    if (code == Code::limit_exceeded || code == Code::out_of_memory || code == Code::file_changed) {
      state_->budget->stop(bytes.error());
    }
  } else if (real.reach == Reach::images && !is_image_file(*bytes, real.path)) {
    return refuse(path, "lies outside the allowed folders and is not an image");
  } else if (!is_named && !starts_as(kind, *bytes, real.path)) {
    return refuse_kind(kind, path, real.path);
  }
  if (bytes && state_->files_read != nullptr) state_->files_read->add(path);
  return bytes;
}

void ReadContext::warn(Diagnostic warning) {
  if (warning.where.file.empty()) warning.where.file = path();
  state_->warnings.add(std::move(warning));
}

Result<void> ReadContext::advance(float done) { return state_->pass_on(report_progress, done); }

Result<void> ReadContext::reserve(std::uint64_t bytes) {
  return state_->pass_on(reserve_memory, bytes);
}

std::vector<Diagnostic> ReadContext::take_warnings() { return state_->warnings.take(); }

}  // namespace meshkiln
