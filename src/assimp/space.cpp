#include <algorithm>
#include <array>
#include <numbers>

#include "assimp/convert.hpp"
#include "core/number.hpp"
#include "meshkiln/details.hpp"
#include "steps/step.hpp"

namespace meshkiln::assimp {
namespace {

constexpr float millimetre = 1e-3f;

/// Metres in a unit of AMF, which Assimp does not report. It defaults to millimetres.
float printing_unit(ReadContext& context) {
  const std::string head = text_head(context.bytes().span());
  const std::size_t start = head.find("<amf");
  if (start == std::string::npos) {
    context.warn(diagnose(FeatureApproximated{"the unit of a zipped model", "millimetres"}));
    return millimetre;
  }
  const std::string tag = lowercase(head.substr(start, head.find('>', start) - start));
  constexpr std::array<std::pair<const char*, float>, 5> units{{{"millimeter", millimetre},
                                                                {"micron", 1e-6f},
                                                                {"meter", 1},
                                                                {"inch", 0.0254f},
                                                                {"feet", 0.3048f}}};
  for (const auto& [name, metres] : units) {
    if (tag.find(name) != std::string::npos) return metres;
  }
  return millimetre;
}

bool is_unit(float metres) { return metres >= 1e-9f && metres <= 1e9f; }

/// What follows the inner brace of OpenGEX's `Metric (key = "up") {string {"z"}}`, if it is there.
std::string_view metric(std::string_view text, std::string_view quoted_key) {
  for (const std::string_view mark : {std::string_view("Metric"), quoted_key, {"{"}, {"{"}}) {
    const std::size_t at = text.find(mark);
    if (at == std::string_view::npos) return {};
    text.remove_prefix(at + mark.size());
  }
  return trim(text);
}

Space opengex_space(const ReadContext& context) {
  const std::string head = text_head(context.bytes().span());
  const std::string_view distance = metric(head, "\"distance\"");
  float unit = 1;
  static_cast<void>(
      parse_number(distance.data(), distance.data() + distance.size(), unit, DecimalComma::no));
  return {.up = metric(head, "\"up\"").starts_with("\"y\"") ? Axis::y : Axis::z,
          .unit = is_unit(unit) ? unit : 1};
}

bool is_animated(const Scene& scene, NodeIndex node) {
  return std::ranges::any_of(scene.clips, [&](const Clip& clip) {
    return std::ranges::count(clip.channels, node, &Channel::node) != 0;
  });
}

/// Assimp makes most +Z-up formats upright by turning the root, and gives IFC its unit by scaling
/// it. Takes both off the root, and returns the space that the scene is then in.
Space cancel_compensation(Scene& scene) {
  Transform& root = scene.nodes.front().transform;
  const bool is_turned = length(rotate(root.rotation, {0, 0, 1}) - Vec3{0, 1, 0}) < 1e-4f;
  if (!is_turned || is_animated(scene, NodeIndex(0))) return {};

  Space space{.up = Axis::z};
  const float scale = root.scale.x;
  if (is_unit(scale) && length(root.scale * (1 / scale) - Vec3{1, 1, 1}) < 1e-5f) {
    if (std::abs(scale - 1) > 1e-5f) space.unit = scale;
    root.scale = {1, 1, 1};
  }
  constexpr float half = std::numbers::sqrt2_v<float> / 2;
  constexpr Quat back{half, 0, 0, half};
  root.translation = rotate(back, root.translation) * (1 / space.unit);
  root.rotation = normalize(back * root.rotation);
  if (length(rotate(root.rotation, {1, 0, 0}) - Vec3{1, 0, 0}) < 1e-6f) root.rotation = {};
  return space;
}

Space space_of(std::string_view kind, ReadContext& context, Scene& scene) {
  if (kind == "amf") return {.up = Axis::z, .unit = printing_unit(context)};
  if (kind == "csm") return {.up = Axis::z, .unit = millimetre};
  if (kind == "ogex") return opengex_space(context);
  constexpr std::array<std::string_view, 5> left_z_up{"blend", "cob", "hmp", "smd", "ter"};
  if (std::ranges::count(left_z_up, kind) != 0) return {.up = Axis::z};
  return cancel_compensation(scene);
}

}  // namespace

Result<void> settle_space(std::string_view kind, ReadContext& context, Scene& scene) {
  const Space space = space_of(kind, context, scene);
  step::Warned changed = apply_space(scene, {.from = space}, context.executor());
  if (!changed) return fail(Code::invalid_value, "a length does not fit a float in metres");
  for (Diagnostic& warning : *changed) context.warn(std::move(warning));
  return {};
}

}  // namespace meshkiln::assimp
