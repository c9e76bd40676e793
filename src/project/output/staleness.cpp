#include "project/output/staleness.hpp"

#include "core/paths.hpp"
#include "project/sources/imported_images.hpp"

namespace meshkiln {
namespace {

std::string why_file_differs(ProjectFiles& files, const CookInputs& inputs) {
  for (const Input& input : inputs.files) {
    const std::string state = files.state_now(input);
    if (state == input.state) continue;
    const std::string subject = input.path == inputs.source ? "the source" : input.path;
    if (state == "missing") return subject + " is gone";
    return subject + (input.state == "missing" ? " appeared" : " changed");
  }
  return {};
}

std::string why_inputs_differ(Project& project, const Source& source, const CookInputs& then) {
  if (source.error) return "its sidecar or settings are in error";
  if (source.path != then.source) return "moved from " + then.source;
  if (source.sidecar_state == SidecarState::recovered) return "its sidecar was lost";
  if (source.sidecar_state != SidecarState::own) return "it has no sidecar of its own";
  if (!then.texture.empty() && source.sidecar.find(then.texture) == nullptr) return "IDs changed";
  const CookInputs now = inputs_of(project, source, then.texture);
  if (now.cooker != then.cooker) return "last cooked by " + then.cooker;
  if (std::string reason = why_file_differs(project.files, then); !reason.empty()) return reason;
  if (now.settings != then.settings) return "settings changed";
  return now.guid != then.guid || now.ids != then.ids ? "IDs changed" : "";
}

std::string why_search_differs(ProjectFiles& files, const std::vector<Search>& searches) {
  for (const Search& search : searches) {
    if (files.find(search.folder, search.name, search.match) == search.found) continue;
    if (search.match == NameMatch::nearest) return "other files match " + search.name;
    const char* rest = search.match == NameMatch::prefix ? "*" : "";
    return "other files match " + join_paths(search.folder, search.name) + rest;
  }
  return {};
}

std::string why_new(const Source& source) {
  if (source.error) return "its sidecar is in error";
  if (source.sidecar_state == SidecarState::copied) return "copied from " + source.origin;
  if (source.sidecar_state == SidecarState::adopted) return "moved from " + source.origin;
  return source.sidecar_state == SidecarState::none ? "new" : "not cooked before";
}

}  // namespace

std::string why_outdated(Project& project, const Source& source, const Receipt& receipt) {
  std::string reason = why_inputs_differ(project, source, receipt.inputs);
  if (reason.empty()) reason = why_search_differs(project.files, receipt.searches);
  if (reason.empty() && receipt.inputs.texture.empty()) {
    reason = why_routes_differ(project, receipt.inputs.files, receipt.routes);
  }
  // An image's fingerprint covers only its `textures` setting, but any other can be wrong.
  const bool check_settings = reason.empty() && !receipt.inputs.texture.empty();
  if (check_settings && !read_settings(project.settings_of(source), {})) return "settings changed";
  return reason;
}

std::string why_texture_stale(Project& project, const Output& output, const std::string& name,
                              PackCheck packs) {
  const Receipt* receipt = output.find(name);

  if (receipt == nullptr || !receipt->inputs.is_texture()) return "a texture is not cooked";
  const Source image = project.copy_of_image(receipt->inputs.source);
  const std::string reason = why_stale(project, output, image, *receipt, packs);
  return reason.empty() ? "" : image.path + ": " + reason;
}

std::string why_stale(Project& project, const Output& output, const Source& source,
                      const Receipt& receipt, PackCheck packs) {
  std::string reason = why_outdated(project, source, receipt);
  for (const std::string& name : receipt.inputs.textures) {
    if (reason.empty()) reason = why_texture_stale(project, output, name, packs);
  }
  const bool check_pack = reason.empty() && packs == PackCheck::yes;
  if (check_pack && !output.is_intact(receipt, project.files.stamps())) {
    return "its pack is missing or damaged";
  }
  return reason;
}

const Receipt* current_receipt(Project& project, const Output& output, const Source& model,
                               CookedSource& result) {
  result.reason = why_new(model);
  if (!model.has_ids()) return nullptr;
  std::string texture;
  if (model.sidecar.importer == image_importer) {
    const Result<TextureUse> use = use_of_image(project, model);
    if (!use) return nullptr;
    texture = texture_key(*use);
  }
  for (const Receipt* receipt : output.receipts_of(model.sidecar.guid, texture)) {
    if (receipt->inputs.cutoff != 0) continue;  // It lasts only while a model asks for it.
    result.reason = why_stale(project, output, model, *receipt, PackCheck::yes);
    if (!result.reason.empty()) continue;
    for (const Diagnostic& warning : receipt->warnings) {
      result.warnings.push_back(project.files.located(warning, model.path));
    }
    return receipt;
  }
  return nullptr;
}

}  // namespace meshkiln
