// Hints name only the settings and flags that exist, and suggest only related ones.

#include <regex>
#include <set>

#include "core/codes.hpp"
#include "core/suggestion.hpp"
#include "project/settings/settings.hpp"
#include "project/small_project.hpp"

namespace meshkiln::test {
namespace {

using HintWords = std::set<std::string>;

void add_setting_names(const option::Rows& rows, HintWords& names) {
  for (const option::Row& row : rows) {
    names.emplace(row.name);
    if (const auto* object = std::get_if<option::Object>(&row.value))
      add_setting_names(object->rows(true), names);
    if (const auto* list = std::get_if<option::List>(&row.value))
      add_setting_names({list->add({})}, names);
  }
}

HintWords setting_names() {
  Settings settings;
  SourceChoice choice;
  HintWords names{"settings", "profiles"};
  add_setting_names(rows_of(settings, choice), names);
  return names;
}

HintWords words_like(const std::regex& pattern, const std::string& text) {
  HintWords words;
  for (std::sregex_iterator match(text.begin(), text.end(), pattern), end; match != end; ++match) {
    for (std::size_t i = 1; i < match->size(); ++i) {
      if ((*match)[i].matched) words.insert(match->str(i));
    }
  }
  return words;
}

HintWords flags_in(const std::string& text) {
  static const std::regex flag(R"((?:^|[ ",])(--[a-z][a-z-]*)(?![\w-]))");
  return words_like(flag, text);
}

/// What is quoted as JSON or as a setting, is told to be set, or is in camel case.
HintWords settings_in(const std::string& text) {
  static const std::regex setting(
      R"re("(\w+)\\?": |setting \\?"(\w+)|\bor set (\w+)|[ "]([a-z]{2,}[A-Z][a-z]\w*))re");
  return words_like(setting, text);
}

HintWords flags_of(std::initializer_list<const char*> commands) {
  std::string help;
  for (const char* command : commands) help += run_meshkiln({command, "--help"}).out;
  return flags_in(help);
}

/// The statements of src/ that give a hint.
std::vector<std::string> hints_in_the_sources() {
  std::vector<std::string> hints;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("src"))) {
    if (entry.path().extension() != ".cpp") continue;
    const std::string text = read_file(entry.path().string());
    for (const char* start : {"hint =", "hint +="}) {
      for (std::size_t at = 0; (at = text.find(start, at + 1)) != std::string::npos;) {
        hints.push_back(text.substr(at, text.find(";\n", at) - at));
      }
    }
  }
  return hints;
}

TEST(Hints, NameOnlySettingsAndFlagsThatExist) {
  std::vector<std::string> hints = hints_in_the_sources();
  ASSERT_GT(hints.size(), 60);
  for (const Code code : all_codes()) {
    // `clamp` is an option of `interleave`. A cook gives its own hint, which the next test sees.
    if (code != Code::value_does_not_fit) hints.emplace_back(info_of(code).hint);
  }
  const HintWords settings = setting_names();
  HintWords flags = flags_of({"cook", "import", "verify", "merge", "convert"});
  // The viewer's, which not every build has.
  flags.insert("--png");

  for (const std::string& hint : hints) {
    EXPECT_THAT(settings_in(hint), testing::IsSubsetOf(settings)) << hint;
    EXPECT_THAT(flags_in(hint), testing::IsSubsetOf(flags)) << hint;
  }
}

TEST(Hints, OfACookOfferASettingOrOneOfItsOwnFlags) {
  const SmallProject project;
  project.write("far.obj", obj_text({{"Big", 900}}));
  project.write("guess.obj", "v 0 0 0\nv 1 0 0\nv 0 0 90\nf 1 2 3\n");
  project.write_textured("bare", "map_Kd gone.png");
  project.write("alone.obj", obj_text({{"A"}}, "gone.mtl"));
  project.write("meshkiln.json", R"({"settings": {"assume": {"guessUp": true}}, "overrides": [
      {"files": ["far.obj"], "settings": {"vertexLayout": [{"attribute": "position", "encoding": "unorm8"}]}},
      {"files": ["bare.obj"], "settings": {"strict": true}}]})");
  std::vector<Diagnostic> shown;
  for (const CookedSource& source : project.cook().sources) {
    shown.insert(shown.end(), source.warnings.begin(), source.warnings.end());
    if (source.error) shown.push_back(*source.error);
  }
  for (const Code code : {Code::assimp_crashed, Code::assimp_timed_out, Code::side_file_refused,
                          Code::text_not_utf8}) {
    shown.push_back(diagnose(code, ""));
  }
  ASSERT_THAT(codes_of(shown),
              testing::IsSupersetOf({Code::value_does_not_fit, Code::up_axis_guessed,
                                     Code::texture_missing, Code::material_library_missing}));

  const HintWords settings = setting_names();
  const HintWords flags = flags_of({"cook"});
  for (const Diagnostic& each : shown) {
    const HintWords named = settings_in(each.hint);
    EXPECT_THAT(named, testing::IsSubsetOf(settings)) << each.hint;
    if (!named.empty()) continue;
    EXPECT_THAT(flags_in(each.hint), testing::IsSubsetOf(flags)) << each.hint;
  }
}

TEST(Hints, SuggestOnlyARelatedName) {
  const std::vector<std::string> names{"lods",   "weld",     "space",    "exclude", "up",
                                       "strict", "maxError", "--frozen", "--cache", "--cache-ca"};
  const std::map<std::string, std::string> cases{{"clips", ""},
                                                 {"clamp", ""},
                                                 {"scale", ""},
                                                 {"include", ""},
                                                 {"uv", ""},
                                                 {"s", ""},
                                                 {"", ""},
                                                 {"--force", ""},
                                                 {"group", ""},
                                                 {"maxArea", ""},
                                                 {"lod", "lods"},
                                                 {"wedl", "weld"},
                                                 {"UP", "up"},
                                                 {"excl", "exclude"},
                                                 {"error", "maxError"},
                                                 {"max_error", "maxError"},
                                                 {"generateLODs", "lods"},
                                                 {"--cach", "--cache"},
                                                 {"--forzen", "--frozen"}};
  for (const auto& [typed, meant] : cases)
    EXPECT_EQ(closest_name(typed, names).value_or(""), meant) << typed;
}

TEST(Hints, AnUnrelatedSettingGetsTheListOfThoseThatMayStandThere) {
  const Diagnostic error = error_of(read_settings(Json::parse(R"({"weld": {"clamp": 1}})"), "f"));
  EXPECT_EQ(detail_of<UnknownSetting>(error).nearest, "");
  EXPECT_EQ(error.hint, "remove it, or use one of tolerance");
}

}  // namespace
}  // namespace meshkiln::test
