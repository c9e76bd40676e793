#pragma once

// What `inspect` and `convert` share when they are given several files, or a folder.

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/load_flags.hpp"

namespace meshkiln::cli {

/// Gives typed paths the form that core/paths.hpp takes, which on Windows has other slashes.
void normalize_typed(std::vector<std::string>& paths);

/// Whether these are anything but one file.
[[nodiscard]] bool names_many(std::span<const std::string> inputs);

struct ListedModel {
  std::string path;
  /// Its path within the folder that was given, or else its file's name.
  std::string name;
};

struct ModelList {
  std::vector<ListedModel> models{};
  /// Folders that could not be listed, or that hold no model.
  std::vector<Diagnostic> errors{};
};

/// The files as they are given, and the models below each folder in the order of their paths. A
/// file counts once. Hidden files are left out, as is the folder `skip` where it lies below one.
[[nodiscard]] ModelList list_models(std::span<const std::string> inputs,
                                    const std::string& skip = {});

struct ManyOptions {
  std::string_view label;
  /// Errors also go to stdout, as JSON.
  bool json = false;
  bool side_by_side = true;
};

/// Calls `work` for each model, within one memory limit and under one progress bar, and returns how
/// many failed. What it prints, and then its error, appear in the order of the list. It may be
/// called again for a model that ran out of memory beside others.
[[nodiscard]] Result<std::size_t> for_each_model(
    const ModelList& list, const LoadFlags& flags, const ManyOptions& options,
    const std::function<Result<void>(std::size_t)>& work);

}  // namespace meshkiln::cli
