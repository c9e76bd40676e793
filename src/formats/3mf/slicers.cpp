#include "formats/3mf/slicers.hpp"

#include "core/text.hpp"

namespace meshkiln::threemf {
namespace {

std::string slicer_setting(Element owner, const char* key) {
  return to_utf8(owner.find_child_by_attribute("metadata", "key", key).attribute("value").value());
}

SlicerObject read_slicer_object(Element element) {
  SlicerObject object{slicer_setting(element, "name")};
  for (const Element volume : element.children("volume")) {
    const std::string type = slicer_setting(volume, "volume_type");
    object.ranges.push_back(
        {slicer_setting(volume, "name"),
         (type.empty() || type == "ModelPart") && slicer_setting(volume, "modifier") != "1",
         volume.attribute("firstid").as_uint(), volume.attribute("lastid").as_uint()});
  }
  for (const Element part : element.children("part")) {
    const std::string_view type = part.attribute("subtype").value();
    object.components.emplace(
        part.attribute("id").as_uint(),
        Volume{slicer_setting(part, "name"), type.empty() || type == "normal_part"});
  }
  return object;
}

}  // namespace

std::map<std::uint32_t, SlicerObject> read_slicer_objects(Package& package) {
  std::map<std::uint32_t, SlicerObject> objects;
  for (const char* name : {"/Metadata/Slic3r_PE_model.config", "/Metadata/model_settings.config"}) {
    const std::string path = package.find(name);
    const Part* settings = path.empty() ? nullptr : package.parse(path).value_or(nullptr);
    if (settings == nullptr) continue;
    for (const Element element : settings->root().children("object"))
      objects.emplace(element.attribute("id").as_uint(), read_slicer_object(element));
  }
  return objects;
}

}  // namespace meshkiln::threemf
