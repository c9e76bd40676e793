#include "project/settings/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/try.hpp"
#include "meshkiln/project/details.hpp"
#include "project/settings/profiles.hpp"
#include "project/settings/settings_reader.hpp"

namespace meshkiln {
namespace {

constexpr std::array<std::string_view, 2> choice_names{"exclude", "assimp"};

/// `rows` refer to `settings`.
void read_with_rows(SettingsReader& reader, const option::Rows& rows, const Json& json,
                    Settings& settings) {
  reader.read_rows(rows, json);
  if (const Json* normals = find_setting(json, "normals"); normals && reader.is_on(*normals)) {
    settings.load = with_normals(settings.load, settings.process.normals);
  }
  if (const Json* layout = find_setting(json, "vertexLayout")) {
    if (Result<VertexLayout> placed = make_layout(settings.pack.vertex_layout); !placed) {
      placed.error().hint =
          "list each attribute once, with an encoding and components that suit it";
      reader.refuse(*layout, std::move(placed.error()));
    }
  }
}

void read_source_settings(SettingsReader& reader, const Json& json, Settings& settings) {
  for (const std::string_view name : choice_names) {
    const Json* misplaced = find_member(json, name);
    if (misplaced == nullptr) continue;
    Diagnostic error = diagnose(UnknownSetting{std::string(name)});
    error.message += " of a sidecar or an override";
    error.hint = R"(move it to the "settings" at the top of meshkiln.json)";
    reader.refuse(*misplaced, std::move(error));
  }
  read_with_rows(reader, rows_of(settings), json, settings);
}

/// Checks a "settings", and returns it.
using SettingsCheck = const Json& (*)(SettingsReader&, const Json&);

const Json& source_settings(SettingsReader& reader, const Json& json) {
  Settings settings;
  read_source_settings(reader, reader.object(json), settings);
  return reader.object(json);
}

const Json& settings_of_profile(SettingsReader& reader, const Json& json) {
  Settings settings;
  SourceChoice choice;
  std::string allowed;
  const Json* misplaced = nullptr;
  std::string name;
  for (const option::Row& row : rows_of(settings, choice)) {
    if (varies_by_profile(row.name)) {
      allowed.append(allowed.empty() ? "" : ", ").append(row.name);
    } else if (misplaced == nullptr) {
      misplaced = find_member(json, row.name);
      name = row.name;
    }
  }
  if (misplaced != nullptr) {
    Diagnostic error = diagnose(UnknownSetting{name});
    error.message += " of a profile, since all profiles have the same sources and IDs";
    error.hint = "move it out of the profile, which may hold " + allowed;
    reader.refuse(*misplaced, std::move(error));
  }
  return source_settings(reader, json);
}

std::vector<ProjectFile::Override> read_overrides(SettingsReader& reader, const Json& owner,
                                                  SettingsCheck check) {
  std::vector<ProjectFile::Override> overrides;
  const Json* list = find_setting(owner, "overrides");
  for (const Json& json : list != nullptr ? reader.elements(*list) : std::span<const Json>()) {
    reader.refuse_unknown(reader.object(json), {"files", "settings"});
    static_cast<void>(reader.elements(reader.member(json, "files")));
    const Json& given = check(reader, reader.member(json, "settings"));
    overrides.push_back({reader.patterns(json, "files"), given});
  }
  return overrides;
}

ProjectFile::Profile read_profile(SettingsReader& reader, const Json& json) {
  ProjectFile::Profile profile;
  const std::vector<std::string> members{"extends", "settings", "overrides"};
  for (const auto& [name, value] : reader.object(json).items()) {
    if (std::ranges::count(members, name) != 0) continue;
    Diagnostic error = unknown_setting(name, members);
    error.message += " at the top of a profile";
    if (varies_by_profile(name)) error.hint = R"(move it into the profile's "settings")";
    reader.refuse(value, std::move(error));
  }
  if (const Json* extends = find_setting(json, "extends")) profile.extends = reader.text(*extends);
  if (const Json* given = find_setting(json, "settings"))
    profile.settings = settings_of_profile(reader, *given);
  profile.overrides = read_overrides(reader, json, settings_of_profile);
  return profile;
}

void read_profiles(SettingsReader& reader, const Json& json, ProjectFile& project) {
  for (const auto& [name, profile] : reader.object(json).items()) {
    if (!is_profile_name(name))
      reader.refuse(profile, "named with up to 64 small letters, digits, - and _");
    project.profiles[name] = read_profile(reader, profile);
  }
  const std::vector<std::string> names = profile_names(project);
  for (const auto& [name, profile] : reader.object(json).items()) {
    const Json* extends = find_setting(profile, "extends");
    if (extends == nullptr) continue;
    if (!std::ranges::binary_search(names, reader.text(*extends))) {
      reader.refuse(*extends, "a built-in profile, or another of this file");
    } else if (chain_of(project, name).loops) {
      reader.refuse(*extends, fmt::format("a profile that does not lead back to '{}'", name));
    }
  }
}

}  // namespace

Json merge_settings(const Json& defaults, const Json& overrides) {
  Json merged = defaults;
  for (const auto& [name, member] : overrides.items()) {
    Json& target = merged[name];
    target = target.is_object() && member.is_object() ? merge_settings(target, member) : member;
  }
  return merged;
}

Result<Settings> read_settings(const Json& json, const std::string& file) {
  Settings settings;
  if (json.empty()) return settings;
  SettingsReader reader(json, file, "/settings");
  read_source_settings(reader, json, settings);
  MESHKILN_CHECK(reader.outcome());
  return settings;
}

Result<ProjectFile> read_project_file(const Bytes& bytes, const std::string& file) {
  MESHKILN_TRY(const Json root, parse_json(bytes, file));
  SettingsReader reader(root, file);
  static_cast<void>(reader.object(root));
  if (const Json* schema = find_setting(root, "$schema")) static_cast<void>(reader.text(*schema));
  if (find_setting(root, "version") != nullptr) reader.check_version("project file", 1);
  MESHKILN_CHECK(reader.outcome());
  reader.refuse_unknown(root, {"version", "settings", "overrides", "profiles", "$schema"});
  if (Result<void> known = reader.outcome(); !known) {
    Diagnostic& error = known.error();
    error.message += " at the top of this file";
    if (error.detail_as<UnknownSetting>()->nearest.empty())
      error.hint = R"(write it as {"settings": {...}}, with every setting inside)";
    return fail(std::move(error));
  }
  ProjectFile project;
  if (const Json* found = find_setting(root, "settings")) {
    const Json& given = reader.object(*found);
    Settings settings;
    SourceChoice choice;
    read_with_rows(reader, rows_of(settings, choice), given, settings);
    project.exclude = reader.patterns(given, "exclude");
    project.assimp = reader.patterns(given, "assimp");
    project.settings = given;
    for (const std::string_view name : choice_names) project.settings.erase(std::string(name));
  }
  project.overrides = read_overrides(reader, root, source_settings);
  if (const Json* profiles = find_setting(root, "profiles"))
    read_profiles(reader, *profiles, project);
  MESHKILN_CHECK(reader.outcome());
  return project;
}

}  // namespace meshkiln
