#include "fuzz/checks.hpp"
#include "project/identity/sidecar.hpp"
#include "project/settings/settings.hpp"

namespace meshkiln::fuzz {

bool check_sidecar(std::string_view input) {
  const std::string file = "model.obj.meta.json";
  const Result<Sidecar> sidecar = parse_sidecar(exact_copy(input), file);
  if (!accepted(sidecar)) return false;

  const Result<Sidecar> again = parse_sidecar(exact_copy(to_string(*sidecar)), file);
  require_success(again, "reading the written sidecar");
  require(again->guid == sidecar->guid && again->assets.size() == sidecar->assets.size(),
          "a written sidecar keeps its GUID and its assets");
  for (std::size_t i = 0; i < again->assets.size(); ++i) {
    const Entry& entry = sidecar->assets[i];
    require(again->assets[i].guid == entry.guid && again->find(entry.key) != nullptr,
            "a written sidecar keeps each key and GUID");
    require(again->assets[i].is_labelled() == entry.is_labelled(), "labels survive writing");
  }
  accepted(read_settings(sidecar->settings, file));
  accepted(read_settings(merge_settings(again->settings, sidecar->settings), file));
  return true;
}

}  // namespace meshkiln::fuzz
