#pragma once

#include <filesystem>

#include "c/call.hpp"
#include "core/native_path.hpp"
#include "meshkiln/c/import.h"
#include "meshkiln/executor.hpp"
#include "meshkiln/project/read_options.hpp"

namespace meshkiln::c {

[[nodiscard]] inline std::filesystem::path path_of(const char* path) {
  return to_native(required(path, "path"));
}

/// The C++ options of one call, with the executor that they point to.
template <class Options>
class Call {
 public:
  /// `fields` has what the rest of the C struct says.
  Call(const mk_call_options& common, Options fields)
      : executor_(common.threads), options_(std::move(fields)) {
    check_reserved(common.reserved);
    options_.strict = common.strict;
    options_.limits = from_c(common.limits);
    if (common.threads != 0) options_.executor = &executor_;
    if (common.progress != nullptr) {
      options_.progress = [tell = common.progress, user = common.user](float done) {
        return tell(done, user);
      };
    }
    if (common.settings != nullptr && *common.settings != '\0')
      take(read_options(common.settings, options_));
  }

  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  [[nodiscard]] const Options& options() const { return options_; }

 private:
  ThreadExecutor executor_;
  Options options_;
};

[[nodiscard]] Call<LoadOptions> load_call(const mk_load_options* options);

/// A copy of the caller's memory.
[[nodiscard]] Bytes bytes_of(const void* data, std::size_t size);

}  // namespace meshkiln::c
