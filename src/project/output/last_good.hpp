#pragma once

// What a cook carries over from the last catalog, and what it says of the rest.

#include <set>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "meshkiln/project/cook.hpp"
#include "project/output/output.hpp"

namespace meshkiln {

/// The published receipts of models that are not known to be gone.
struct LastGood {
  /// One for each of the project's models, or null. It goes by GUID or, where the sidecar is what
  /// is wrong, by path.
  std::vector<const Receipt*> of_models{};
  /// Of models in a folder that cannot be listed or is not being cooked, and of those in `refused`.
  std::vector<const Receipt*> unseen{};
  /// The models that are gone although their settings are strict, as failed sources.
  std::vector<CookedSource> refused{};
};

[[nodiscard]] LastGood find_last_good(const Project& project, const Surroundings& place,
                                      const Output& output);

/// The published textures of the imported images that are not among `cooked`, and of all images in
/// a folder that cannot be listed.
[[nodiscard]] std::vector<const Receipt*> last_good_images(const Project& project,
                                                           const Output& output,
                                                           const std::set<std::string>& cooked);

/// An `id_retired` for each ID of the last catalog that the next one, of `receipts`, lacks. It
/// leaves out those that `sources` warn of, and those that are only excluded or out of use.
[[nodiscard]] std::vector<Diagnostic> find_retired(const Project& project, const Output& output,
                                                   std::span<const Receipt* const> receipts,
                                                   std::span<const CookedSource> sources);
/// The same without the project, and so without the textures of any image file.
[[nodiscard]] std::vector<Diagnostic> find_retired(const Output& output,
                                                   std::span<const Receipt* const> receipts,
                                                   const std::unordered_set<Guid>& excluded = {});

}  // namespace meshkiln
