#include "save/write_log.hpp"

#include <fmt/core.h>

#include <utility>

#include "meshkiln/details.hpp"

namespace meshkiln {

void WriteLog::repaired(std::string_view what, Place place) {
  add(diagnose(Code::repaired_for_gltf, std::string(what)), place);
}

void WriteLog::dropped(std::string_view feature, Place place) {
  add_loss(diagnose(FeatureDropped{.feature = std::string(feature)}), place);
}

void WriteLog::approximated(std::string_view feature, std::string_view replacement, Place place) {
  add_loss(diagnose(FeatureApproximated{.feature = std::string(feature),
                                        .replacement = std::string(replacement)}),
           place);
}

void WriteLog::dropped_texture(Place place) {
  Diagnostic warning = diagnose(FeatureDropped{.feature = "a texture without a usable image"});
  warning.hint = "supply the image that an earlier warning names";
  add(std::move(warning), place);
}

void WriteLog::add_loss(Diagnostic warning, Place place) {
  warning.hint = loss_hint_;
  add(std::move(warning), place);
}

void WriteLog::add(Diagnostic warning, Place place) {
  warning.severity = Severity::warning;
  warning.where = {.file = file_};
  if (!place.list.empty()) warning.where.pointer = fmt::format("/{}/{}", place.list, place.index);
  warnings_.add(std::move(warning));
}

}  // namespace meshkiln
