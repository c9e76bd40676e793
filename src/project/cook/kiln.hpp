#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "meshkiln/project/cook.hpp"
#include "project/cache/cache.hpp"
#include "project/output/output.hpp"
#include "project/sources/sidecar_update.hpp"

namespace meshkiln {

/// Cooks models one at a time, and each image file that they share once, unless a cache has them.
/// It writes sidecars, packs and receipts, and leaves the catalog alone. Any thread may call.
class Kiln {
 public:
  /// `project`, `output` and `cache`, which may be null, must outlive it.
  Kiln(Project& project, const Output& output, bool frozen, cache::Cache* cache);

  struct Job {
    Source& source;
    const Recorder& recorder;
    const Executor& executor;
    /// Whether the source is known to have moved since its last cook.
    bool moved = false;
    /// Whether it is an imported image, of whose `source` only the path is read.
    bool is_image = false;
  };

  struct Product {
    Receipt receipt{};
    /// `cooked` or `cached`.
    CookOutcome outcome = CookOutcome::cooked;
  };

  /// Sets the outcome, warnings and error of `result`. They name files as the user would.
  [[nodiscard]] std::optional<Product> cook(const Job& job, CookedSource& result);

  // Neither is safe during `cook`.

  /// The receipt of a texture, from this kiln or else from the output. Null if neither has it.
  [[nodiscard]] const Receipt* texture(const std::string& name) const;
  /// Counts it in the report as cooked, cached or current.
  void count_texture(const std::string& name, CookReport& report) const;

 private:
  struct Built {
    /// As `Output::store` takes it.
    Receipt receipt{};
    WrittenPack pack{};
    CookOutcome outcome = CookOutcome::cooked;
  };

  /// Shared by all models that ask for the same output. Whoever holds its lock is running, so
  /// waiting for it cannot stall an executor.
  struct TextureTask {
    std::mutex mutex;
    std::optional<Result<Product>> product;
    bool offered = false;
  };

  /// `news` gets the warnings that only this cook gives, since they tell of a sidecar's change.
  Result<Built> build(const Job& job, std::vector<Diagnostic>& news);
  Result<Product> cook_image(const Job& job, std::vector<Diagnostic>& news);
  Result<std::vector<std::string>> cook_textures(const Job& job, LoadedSource& loaded,
                                                 AssetIds& ids, std::vector<Diagnostic>& news);
  Result<std::string> cook_texture(const SharedTexture& shared, const Image& image,
                                   TextureRole role, const Executor& executor);
  Result<Product> store(Built built, const Sidecar& sidecar);
  /// Makes the file of a failed write relative to the project, as those of other errors are.
  [[nodiscard]] Diagnostic relocated(Diagnostic error) const;
  [[nodiscard]] std::string pack_path(const CookInputs& inputs) const;
  void share(const Receipt& receipt);
  TextureTask& task_for(const std::string& name);
  [[nodiscard]] const Product* new_texture(const std::string& name) const;

  // In kiln_cache.cpp.

  /// The cache's pack for just these inputs.
  std::optional<Built> fetch(const CookInputs& inputs, const Sidecar& sidecar);
  /// Takes a model and its textures from the cache without loading it.
  std::optional<Product> recall(const Source& source);
  bool recall_texture(const std::string& name);
  [[nodiscard]] bool can_be_checked(const Receipt& receipt) const;

  Project& project_;
  const Output& output_;
  ImportMode mode_;
  cache::Cache* cache_;
  /// The project's folder with every link followed, and a slash.
  std::string real_root_;
  SharedPacks shared_packs_;
  std::mutex mutex_;
  std::map<std::string, TextureTask> textures_;
};

}  // namespace meshkiln
