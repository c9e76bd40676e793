#include "panel.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include <set>

namespace meshkiln::viewer {
namespace {

using runtime::Instance;
using runtime::MaterialAsset;
using runtime::SceneAsset;

// Names from a file are never an ImGui label or format, where "##" and "%" have meanings.
void text(const std::string& line) { ImGui::TextWrapped("%s", line.c_str()); }

std::string shown_name(std::string_view name) { return name.empty() ? "(unnamed)" : escaped(name); }

bool section(const char* name, std::size_t count) {
  const std::string label = fmt::format("{0} ({1})###{0}", name, count);
  return count != 0 && ImGui::CollapsingHeader(label.c_str(), ImGuiTreeNodeFlags_DefaultOpen);
}

void show_diagnostic(const Diagnostic& diagnostic) {
  const bool error = diagnostic.severity == Severity::error;
  ImGui::PushStyleColor(ImGuiCol_Text, ImVec4(1, error ? 0.4f : 0.8f, 0.35f, 1));
  text(to_string(diagnostic));
  ImGui::PopStyleColor();
}

void show_totals(const Instance& instance) {
  std::size_t triangles = 0;
  for (const runtime::Draw& draw : instance.draws()) {
    const runtime::Submesh& part = draw.part();
    if (part.topology != Topology::triangles) continue;
    triangles += part.index_count / 3 * std::max<std::size_t>(draw.instances.size(), 1);
  }
  ImGui::TextDisabled("triangles: %zu  draws: %zu", triangles, instance.draws().size());
}

void show_view_controls(Session& session) {
  int mode = static_cast<int>(session.mode);
  if (ImGui::Combo("##view", &mode, view_mode_names.data(), view_mode_names.size())) {
    session.mode = static_cast<ViewMode>(mode);
    session.changed = true;
  }
  ImGui::SameLine();
  if (ImGui::Button("Frame", ImVec2(-1, 0))) session.wants_framing = true;
}

void show_lods(Session& session, Instance& instance) {
  const std::uint32_t last = instance.scene()->lod_count() - 1;
  int level = static_cast<int>(std::min(session.lod, last));
  if (last == 0 || !ImGui::SliderInt("##lod", &level, 0, static_cast<int>(last), "LOD %d")) return;
  session.lod = static_cast<std::uint32_t>(level);
  instance.set_lod(session.lod);
  session.changed = true;
}

void show_scrubber(Session& session, Instance& instance) {
  const float duration = instance.playing()->duration;
  float time = instance.time();
  if (ImGui::SliderFloat("##time", &time, 0, duration, "%.2f s")) {
    // At its very end a looping clip would start over.
    instance.seek(std::min(time, std::nextafter(duration, 0.0f)));
    session.paused = session.changed = true;
  }
  ImGui::SameLine();
  if (ImGui::Button(session.paused ? "Play###pause" : "Pause###pause", ImVec2(-1, 0))) {
    session.paused = !session.paused;
  }
}

void show_clips(Session& session, Instance& instance) {
  const SceneAsset& scene = *instance.scene();
  if (!section("Clips", scene.clips.size())) return;
  if (instance.playing()) show_scrubber(session, instance);
  if (ImGui::RadioButton("rest pose", !instance.playing())) {
    instance.stop();
    session.changed = true;
  }
  for (std::size_t i = 0; i < scene.clips.size(); ++i) {
    const runtime::BoundClip& bound = scene.clips[i];
    ImGui::PushID(&bound);
    ImGui::BeginGroup();
    ImGui::RadioButton("##clip", instance.playing() == bound.clip);
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    ImGui::Text("%s  %.2f s", escaped(clip_label(scene, i)).c_str(),
                static_cast<double>(bound.clip->duration));
    ImGui::EndGroup();
    if (ImGui::IsItemClicked()) {
      instance.play(bound);
      session.paused = false;
    }
    ImGui::PopID();
  }
}

void show_node(Session& session, Instance& instance, std::uint32_t index, int depth) {
  const std::vector<runtime::SceneNode>& nodes = instance.scene()->nodes;
  const runtime::SceneNode& node = nodes[index];
  Session::NodeRow& row = session.rows[index];
  ImGui::PushID(&node);
  if (ImGui::Checkbox("##visible", &row.visible)) {
    instance.set_visible(index, row.visible);
    session.changed = true;
  }
  ImGui::SameLine(0, static_cast<float>(depth) * ImGui::GetFontSize() * 0.7f);
  const bool has_children = index + 1 < nodes.size() && nodes[index + 1].parent == index;
  const ImGuiTreeNodeFlags flags =
      ImGuiTreeNodeFlags_NoTreePushOnOpen | (has_children ? 0 : ImGuiTreeNodeFlags_Leaf);
  ImGui::SetNextItemOpen(row.open);
  row.open = ImGui::TreeNodeEx("node", flags, "%s", shown_name(node.name).c_str());
  if (node.mesh) {
    ImGui::SameLine();
    ImGui::TextDisabled("%s", node.skin == runtime::none ? "mesh" : "skinned mesh");
  }
  ImGui::PopID();
}

void show_nodes(Session& session, Instance& instance) {
  const std::vector<runtime::SceneNode>& nodes = instance.scene()->nodes;
  if (!section("Nodes", nodes.size() - 1)) return;
  // Nodes come depth first, so the tree is a list. A depth of zero marks what is folded away.
  std::vector<int> depths(nodes.size());
  std::vector<std::uint32_t> listed;
  depths[runtime::root_node] = 1;
  for (std::uint32_t i = runtime::root_node + 1; i < nodes.size(); ++i) {
    const std::uint32_t parent = nodes[i].parent;
    if (depths[parent] == 0 || !session.rows[parent].open) continue;
    depths[i] = depths[parent] + 1;
    listed.push_back(i);
  }
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(2, 0));
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(listed.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      show_node(session, instance, listed[i], depths[listed[i]] - 2);
    }
  }
  ImGui::PopStyleVar();
}

void show_material(const MaterialAsset& material) {
  const Material& values = material.values;
  const Vec4 color = values.base_color;
  const auto encoded = [](float linear) { return std::pow(std::max(linear, 0.0f), 1 / 2.2f); };
  ImGui::PushID(&material);
  ImGui::ColorButton("##color", {encoded(color.x), encoded(color.y), encoded(color.z), 1},
                     ImGuiColorEditFlags_NoTooltip, {ImGui::GetFontSize(), ImGui::GetFontSize()});
  ImGui::SameLine();
  if (ImGui::TreeNode("material", "%s", shown_name(material.name).c_str())) {
    constexpr std::array passes{"opaque", "alpha mask", "alpha blend", "transmission"};
    text(fmt::format("{}{}{}", passes[static_cast<std::size_t>(material.pass)],
                     values.double_sided ? ", double-sided" : "", values.unlit ? ", unlit" : ""));
    text(fmt::format("colour {:.2f} {:.2f} {:.2f} {:.2f}", color.x, color.y, color.z, color.w));
    text(fmt::format("metallic {:.2f}  roughness {:.2f}", values.metallic, values.roughness));
    for (const runtime::MaterialTexture& map : material.textures) {
      const runtime::Mip& top = map.texture->mips.front();
      text(map.texture->placeholder
               ? fmt::format("{} map: a placeholder", name_of(map.slot))
               : fmt::format("{} map: {}x{}", name_of(map.slot), top.width, top.height));
    }
    ImGui::TreePop();
  }
  ImGui::PopID();
}

void show_materials(const Instance& instance) {
  std::set<const MaterialAsset*> seen;
  std::vector<const MaterialAsset*> materials;
  for (const runtime::Draw& draw : instance.draws()) {
    if (seen.insert(draw.material).second) materials.push_back(draw.material);
  }
  if (!section("Materials", materials.size())) return;
  for (const MaterialAsset* material : materials) show_material(*material);
}

void show_subject(Session& session, Subject& subject) {
  text(escaped(subject.title));
  show_totals(subject.instance);
  show_view_controls(session);
  show_lods(session, subject.instance);
  if (section("Warnings", subject.warnings.size())) {
    for (const Diagnostic& warning : subject.warnings) show_diagnostic(warning);
  }
  show_clips(session, subject.instance);
  show_materials(subject.instance);
  show_nodes(session, subject.instance);
}

}  // namespace

void show_panel(Session& session, float width) {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({width, ImGui::GetIO().DisplaySize.y});
  ImGui::Begin("panel", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_HorizontalScrollbar);
  if (session.error) show_diagnostic(*session.error);
  if (session.subject) {
    show_subject(session, *session.subject);
  } else {
    text("Drop a model file on this window.");
  }
  ImGui::End();
}

}  // namespace meshkiln::viewer
