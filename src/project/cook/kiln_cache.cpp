// What a kiln takes from a cache.

#include <algorithm>

#include "core/paths.hpp"
#include "project/cook/kiln.hpp"
#include "project/output/staleness.hpp"

namespace meshkiln {

std::optional<Kiln::Built> Kiln::fetch(const CookInputs& inputs, const Sidecar& sidecar) {
  if (cache_ == nullptr) return std::nullopt;
  const std::optional<cache::Record> record = cache_->find(inputs.output_name());
  std::optional<WrittenPack> pack =
      record ? cache_->fetch(*record, sidecar, shared_packs_) : std::nullopt;
  if (!pack) return std::nullopt;
  return Built{{.inputs = inputs, .warnings = record->receipt.warnings},
               std::move(*pack),
               CookOutcome::cached};
}

/// A stranger's receipt must not make the cook look outside the project. Nor does it say why a file
/// was there and yet not read. In both cases the model is loaded, and then asked for by `fetch`.
bool Kiln::can_be_checked(const Receipt& receipt) const {
  const auto is_within = [&](const std::string& path) {
    if (is_outside(path) || path.find('\0') != std::string::npos) return false;
    const std::string on_disk = path.empty() ? real_root_ : project_.files.on_disk(path);
    return (DiskFileSystem().resolve(on_disk) + "/").starts_with(real_root_);
  };
  const auto is_plain = [&](const Input& input) {
    return (input.state == "missing" || input.state == "folder" || parse_digest(input.state)) &&
           is_within(input.path);
  };
  const CookInputs& inputs = receipt.inputs;
  const auto source = std::ranges::find(inputs.files, inputs.source, &Input::path);
  return source != inputs.files.end() && parse_digest(source->state) &&
         std::ranges::all_of(inputs.files, is_plain) &&
         std::ranges::all_of(receipt.searches, is_within, &Search::folder);
}

std::optional<Kiln::Product> Kiln::recall(const Source& source) {
  if (cache_ == nullptr || source.error || source.sidecar_state != SidecarState::own)
    return std::nullopt;
  // A receipt does not show the files that its cook was refused, and this one may read.
  if (!project_.options.allowed_roots.empty()) return std::nullopt;
  std::optional<cache::Record> record = cache_->find_latest(inputs_of(project_, source));
  if (!record) return std::nullopt;
  Receipt& receipt = record->receipt;
  const bool stands = can_be_checked(receipt) && why_outdated(project_, source, receipt).empty() &&
                      std::ranges::all_of(receipt.inputs.textures, [&](const std::string& name) {
                        return recall_texture(name);
                      });
  std::optional<WrittenPack> pack =
      stands ? cache_->fetch(*record, source.sidecar, shared_packs_) : std::nullopt;
  if (!pack) return std::nullopt;
  Result<Product> product =
      store({std::move(receipt), std::move(*pack), CookOutcome::cached}, source.sidecar);
  return product ? std::optional(std::move(*product)) : std::nullopt;
}

bool Kiln::recall_texture(const std::string& name) {
  TextureTask& task = task_for(name);
  const std::scoped_lock lock(task.mutex);
  if (task.product) return task.product->has_value();
  if (why_texture_stale(project_, output_, name, PackCheck::yes).empty()) return true;

  const std::optional<cache::Record> record = cache_->find(name);
  if (!record) return false;
  const CookInputs& inputs = record->receipt.inputs;
  if (!inputs.is_texture() || !can_be_checked(record->receipt)) return false;
  const Source image = project_.copy_of_image(inputs.source);
  if (image.sidecar.importer != image_importer) return false;
  if (!why_outdated(project_, image, record->receipt).empty()) return false;
  std::optional<WrittenPack> pack = cache_->fetch(*record, image.sidecar, shared_packs_);
  if (!pack) return false;
  task.product = store({{.inputs = inputs}, std::move(*pack), CookOutcome::cached}, image.sidecar);
  return task.product->has_value();
}

}  // namespace meshkiln
