#include <clocale>
#include <locale>
#include <map>

#include "meshkiln/save.hpp"
#include "project/small_project.hpp"
#include "support/regex.hpp"
#include "untrusted/models.hpp"

namespace meshkiln::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string with_line_ends(const std::string& text, const std::string& end) {
  std::string changed;
  for (const char c : text) changed += c == '\n' ? end : std::string(1, c);
  return changed;
}

/// `text` is Latin-1, whose bytes are its code points.
std::string utf16_of(const std::string& text, bool big_endian) {
  std::string wide;
  for (const char c : text) wide += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return wide;
}

TEST(SavedDifferently, ASidecarAndAProjectFileMeanTheSame) {
  const SmallProject project;
  project.write("a.mtl", "newmtl Paint\nnewmtl Crème\n");
  project.write("a.obj", obj_text({{"Café"}}, "a.mtl") + "usemtl Crème\n" + obj_text({{"Top", 2}}));
  const std::string settings = "{\n  \"settings\": {\"drop\": {\"patterns\": [\"crème\"]}}\n}\n";
  project.write("meshkiln.json", settings);
  project.import();
  project.set("a.obj", R"({"minRoughness": 0.5})");
  const Ids ids = project.ids("a.obj");
  ASSERT_FALSE(ids.contains("mesh:Top"));
  ASSERT_EQ(project.cook().count(CookOutcome::cooked), 1);
  const std::string sidecar = project.read("a.obj.meta.json");

  const auto latin1 = [](std::string text) {
    for (std::size_t at = 0; (at = text.find('\xC3', at)) != std::string::npos;) {
      text.replace(at, 2, 1, static_cast<char>(text[at + 1] + 0x40));
    }
    return text;
  };
  using Editor = std::function<std::string(const std::string&)>;
  const std::map<std::string, Editor> editors{
      {"UTF-8 with a mark", [](const auto& text) { return "\xEF\xBB\xBF" + text; }},
      {"CRLF", [](const auto& text) { return with_line_ends(text, "\r\n"); }},
      {"CR and tabs", [](const auto& text) { return with_line_ends(text, "\t\r"); }},
      {"one line", [](const auto& text) { return with_line_ends(text, ""); }},
      {"Windows-1252", latin1},
      {"UTF-16LE",
       [&](const auto& text) {
         return "\xFF\xFE" + utf16_of(with_line_ends(latin1(text), "\r\n"), false);
       }},
      {"UTF-16BE", [&](const auto& text) { return "\xFE\xFF" + utf16_of(latin1(text), true); }},
      {"UTF-16 without a mark", [&](const auto& text) { return utf16_of(latin1(text), false); }}};
  for (const auto& [name, editor] : editors) {
    project.write("a.obj.meta.json", editor(sidecar));
    project.write("meshkiln.json", editor(settings));
    EXPECT_EQ(project.import().sources.at(0).outcome, ImportOutcome::unchanged) << name;
    EXPECT_EQ(project.cook().count(CookOutcome::current), 1) << name;
    EXPECT_EQ(project.ids("a.obj"), ids) << name;
    EXPECT_EQ(project.read("a.obj.meta.json"), editor(sidecar)) << name;
  }
}

/// Every file that converting and cooking the models of each format leaves.
std::map<std::string, std::string> outputs_in(const SmallProject& project) {
  const SmallProject out;
  for (const std::string& name : project.files()) {
    if (!is_supported(name)) continue;
    const Model model = value_of(load(project / name));
    for (const char* extension : {".gltf", ".obj"}) {
      value_of(save(model.scene, out / (name + extension)));
    }
  }
  EXPECT_EQ(project.cook({.out = out / "cooked"}).first_error(), nullptr);
  std::filesystem::remove(out / "cooked/.stamps");
  std::map<std::string, std::string> outputs = out.contents();
  outputs.merge(project.contents(".meta.json"));
  return outputs;
}

TEST(DecimalCommaLocale, ChangesNothingThatIsReadOrWritten) {
  if (std::setlocale(LC_ALL, "de_DE.UTF-8") == nullptr) {
    GTEST_SKIP() << "the locale de_DE.UTF-8 is not installed";
  }
  std::locale::global(std::locale::classic());
  const SmallProject project;
  write_all(project, strips(1200));
  for (const Files& files : textured_models("", "wood.png")) write_all(project, files);
  project.write("wood.png", png_text(1));
  project.write("a.mtl", "newmtl Paint\nKd 0.25 0.5 0.75\nNs 12.5\nmap_Kd -s 1.5 2.5 wood.png\n");
  project.write("robot.fbx", read_file(source_path("samples/robot.fbx")));
  project.import();
  project.set("a.obj", R"({"minRoughness": 0.75})");
  const std::map<std::string, std::string> expected = outputs_in(project);

  // This sets the C library's locale too.
  std::locale::global(std::locale("de_DE.UTF-8"));
  const std::string half = std::to_string(0.5);
  project.set("a.obj", R"({"minRoughness": 0.75})");
  const std::map<std::string, std::string> actual = outputs_in(project);
  std::locale::global(std::locale::classic());

  ASSERT_THAT(half, testing::StartsWith("0,5"));
  ASSERT_EQ(actual.size(), expected.size());
  for (const auto& [name, contents] : expected) EXPECT_TRUE(actual.at(name) == contents) << name;
}

TEST(HostileNames, StayTextInEveryOutput) {
  // Escape, the one-byte escape of a terminal, a line break, a statement and a way up.
  const std::string in_json = R"(\u001b[2J\u009b2J\u007f\"\nmtllib ../../x\r\\)";
  std::string text = textured_models("", "wood.png").at(1).at(0).second;
  for (const std::string list : {"nodes", "meshes", "materials", "images"}) {
    const std::string start = '"' + list + "\": [{";
    text.insert(text.find(start) + start.size(), R"("name": ")" + in_json + "\", ");
  }
  text.insert(text.find(R"("version")"),
              R"("generator": ")" + in_json + R"(", "copyright": ")" + in_json + "\", ");
  const SmallProject project;
  write_all(project, textured_models("in/", "wood.png").at(1));
  project.write("in/wood.png", png_text(1));
  const std::string model = project.write("in/a.gltf", text);
  project.write("in/b.gltf",
                R"({"asset": {"version": "2.0"}, "extensionsRequired": [")" + in_json + "\"]}");

  const auto expect_text = [](const std::string& output) {
    for (const char* raw : {"\x1B", "\xC2\x9B", "\x7F", "\r", "\nmtllib ../"}) {
      EXPECT_THAT(output, Not(HasSubstr(raw)));
    }
  };
  for (const std::vector<std::string>& words :
       std::vector<std::vector<std::string>>{{"inspect", model, "--all"},
                                             {"inspect", model, "--json"},
                                             {"import", project / "in", "--dry-run"},
                                             {"import", project / "in", "--json"},
                                             {"cook", project / "in"}}) {
    const Outcome outcome = run_meshkiln(words);
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr("2J")) << words[0];
    expect_text(outcome.out + outcome.err);
  }
  expect_text(project.read("in/a.gltf.meta.json"));

  const Scene scene = value_of(load(model)).scene;
  const Scratch out;
  value_of(save(scene, out / "deep/er/a.gltf"));
  value_of(save(scene, out / "deep/er/a.obj"));
  EXPECT_THAT(out.files(), testing::Each(matches_regex("deep/er/a[-_a-z0-9]*\\.[a-z]+")));
  for (const std::string name : {"a.gltf", "a.obj", "a.mtl"})
    expect_text(out.read("deep/er/" + name));
  EXPECT_EQ(value_of(load(out / "deep/er/a.gltf")).scene.nodes.at(0).name, scene.nodes[0].name);
}

}  // namespace
}  // namespace meshkiln::test
