#include "project/cook/depfile.hpp"

#include <fmt/core.h>

#include <array>

#include "project/team.hpp"

namespace meshkiln::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

/// Dates a file later than the last build, and earlier than the next.
void save_again(const std::string& path) {
  std::filesystem::last_write_time(path, await_next_file_time());
  await_next_file_time();
}

/// Runs "make", "ninja" or "cmake", without the flags of a Make that runs these tests.
Outcome run_builder(std::vector<std::string> words) {
  words.insert(words.begin(), {"env", "-u", "MAKEFLAGS", "-u", "GNUMAKEFLAGS"});
  return run_program(words);
}

/// The parameter is "make", "ninja", or a generator of CMake. Each has a step for each of `names`,
/// whose depfile names that file or folder of the project, between two that are never touched.
class DepfileReader : public testing::TestWithParam<std::string> {
 protected:
  void configure(const std::vector<std::string>& names) {
    std::string make = "all:\n";
    std::string ninja = "rule step\n  command = sh step $number\n  depfile = $number/inputs.d\n";
    std::string cmake = "cmake_minimum_required(VERSION 3.25)\nproject(steps NONE)\n";
    std::string outputs;
    ProjectFiles files(project.path(), 0);
    for (std::size_t i = 0; i < names.size(); ++i) {
      Depfile depfile(files);
      for (const std::string& name :
           {std::string(" first"), names[i], std::string("é (last) one")}) {
        if (!std::filesystem::exists(project / name)) project.write(name, "");
        depfile.add(name);
      }
      std::filesystem::create_directory(build / std::to_string(i));
      depfile.link_odd_paths(build / std::to_string(i));
      build.write(fmt::format("{}/rules", i), depfile.rules_for(fmt::format("{}/catalog.json", i)));
      make += fmt::format(
          "all: {0}/catalog.json\n{0}/catalog.json:\n\tsh step {0}\n-include {0}/inputs.d\n", i);
      ninja += fmt::format("build {0}/catalog.json: step\n  number = {0}\n", i);
      cmake += fmt::format(
          "add_custom_command(OUTPUT {0}/catalog.json COMMAND sh step {0} DEPFILE {0}/inputs.d)\n",
          i);
      outputs += fmt::format(" {}/catalog.json", i);
    }
    names_ = names;
    build.write("step", "cp $1/rules $1/inputs.d && touch $1/catalog.json && echo $1 >>ran\n");
    if (GetParam() == "make") build.write("Makefile", make);
    if (GetParam() == "ninja") build.write("build.ninja", ninja);
    if (!is_generator()) return;
    build.write("CMakeLists.txt", cmake + "add_custom_target(steps ALL DEPENDS" + outputs + ")\n");
    const Outcome outcome =
        run_builder({"cmake", "-G", GetParam(), "-S", build.path(), "-B", build.path()});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  /// The names whose steps ran, in their own order.
  [[nodiscard]] std::vector<std::string> run() const {
    build.write("ran", "\n");
    const Outcome outcome = is_generator() ? run_builder({"cmake", "--build", build.path()})
                                           : run_builder({GetParam(), "-C", build.path()});
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    const std::string log = build.read("ran");
    std::vector<std::string> ran;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (log.find(fmt::format("\n{}\n", i)) != std::string::npos) ran.push_back(names_[i]);
    }
    return ran;
  }

  SmallProject project;
  SmallProject build;

 private:
  static bool is_generator() { return GetParam() != "make" && GetParam() != "ninja"; }

  std::vector<std::string> names_;
};

TEST_P(DepfileReader, WatchesAFileOfAnyNameUntilItIsGone) {
  std::vector<std::string> names{"a[1]b",          "a\\ b",  "a (1).png", "folder (old)",
                                 "Bob's/wood.png", "木.png", "\xff.png"};
  for (const char c : std::string_view("\t\n\r\x01\x7f !\"#$%&'()*+,-.:;<=>?@[\\]^_`{|}~")) {
    // CMake 3.25 hands these two to Ninja unescaped, which then runs the step in every build.
    if (GetParam() == "Ninja" && (c == '#' || c == '$')) continue;
    names.push_back(fmt::format("a{}b", c));
    if (std::string_view(" #$&):\\").find(c) != std::string_view::npos)
      names.push_back(fmt::format("end{}", c));
  }
  project.write("folder (old)/file", "");
  // What a wildcard, or a name that is cut short, would stand for.
  for (const char* decoy : {"a", "a1b", "end"}) project.write(decoy, "");
  configure(names);
  EXPECT_EQ(run(), names);
  EXPECT_THAT(run(), IsEmpty());

  save_again(project / "a1b");
  EXPECT_THAT(run(), IsEmpty());
  for (const std::string& name : names) {
    std::filesystem::last_write_time(project / name,
                                     std::filesystem::last_write_time(project / "a1b"));
  }
  EXPECT_EQ(run(), names);
  EXPECT_THAT(run(), IsEmpty());

  for (const std::string& name : names) project.remove(name);
  EXPECT_EQ(run(), names);
}

std::string reader_name(const testing::TestParamInfo<std::string>& reader) {
  return std::array{"Make", "Ninja", "CMakeAndNinja", "CMakeAndMake"}.at(reader.index);
}

INSTANTIATE_TEST_SUITE_P(Each, DepfileReader,
                         testing::Values("make", "ninja", "Ninja", "Unix Makefiles"), reader_name);

/// A project of one textured model, which a hand-written Makefile cooks.
class DepfileInMake : public testing::Test {
 protected:
  DepfileInMake() {
    top.write("assets/meshkiln.json", "{}");
    top.write("assets/old:1;2|3.png", png_text(1));
    top.write_textured("assets/chair", "map_Kd old:1;2|3.png");
    top.import({}, "assets");
  }

  /// `target` is how Make spells the folder `out`.
  void write_makefile(const std::string& target, const std::string& out) const {
    // Make never picks a target with a "%" as its goal.
    const std::string goal = out == "a%b" ? ".DEFAULT_GOAL := a%b/catalog.json\n" : "";
    top.write("Makefile", goal + fmt::format("{}/catalog.json:\n\t'{}' cook assets/chair.obj --out "
                                             "'{}' --depfile chair.d\n-include chair.d\n",
                                             target, built_path("meshkiln"), out));
  }

  [[nodiscard]] static bool cooks(const std::filesystem::path& folder) {
    const Outcome outcome = run_builder({"make", "-C", folder});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out.find(" failed") != std::string::npos;
  }

  [[nodiscard]] std::vector<std::string> links() const {
    std::vector<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(top / "part")) {
      if (entry.is_symlink()) found.push_back(entry.path());
    }
    return found;
  }

  SmallProject top;
};

TEST_F(DepfileInMake, ARenamedTextureRunsTheCookOnce) {
  write_makefile("part", "part");
  EXPECT_TRUE(cooks(top.path()));
  EXPECT_FALSE(cooks(top.path()));
  EXPECT_THAT(links(), SizeIs(2));
  for (const auto& [from, to] : {std::pair<std::string, std::string>{"old:1;2|3.png", "new.png"},
                                 {"new.png", "newer.png"}}) {
    top.move("assets/" + from, "assets/" + to);
    top.move("assets/" + from + ".meta.json", "assets/" + to + ".meta.json");
    top.edit("assets/chair.mtl", from, to);
    top.import({}, "assets");
    EXPECT_TRUE(cooks(top.path())) << to;
    EXPECT_FALSE(cooks(top.path())) << to;
    EXPECT_THAT(top.read("chair.d"), Not(HasSubstr(from)));
    EXPECT_THAT(links(), IsEmpty());
  }
}

TEST_F(DepfileInMake, AMovedTreeWatchesItsOwnFiles) {
  write_makefile("part", "part");
  EXPECT_TRUE(cooks(top.path()));
  const Scratch other;
  ASSERT_EQ(run_program({"cp", "-a", top.path(), other / "copy"}).status, 0);
  EXPECT_FALSE(cooks(other / "copy"));
  save_again(other / "copy/assets/old:1;2|3.png");
  EXPECT_TRUE(cooks(other / "copy"));
}

TEST_F(DepfileInMake, AnOutputFolderOfAnOddNameIsNeverStale) {
  for (const auto& [target, out] : {std::pair{"a\\:b", "a:b"},
                                    {"a\\%b", "a%b"},
                                    {"a$(strip =)b", "a=b"},
                                    {R"(a\\\;b)", "a;b"},
                                    {"a|b", "a|b"},
                                    {"a\\ \\#b", "a #b"}}) {
    write_makefile(target, out);
    std::filesystem::remove(top / "chair.d");
    EXPECT_TRUE(cooks(top.path())) << out;
    EXPECT_TRUE(is_depfile(top.read("chair.d"))) << out;
    save_again(top / "assets/old:1;2|3.png");
    EXPECT_TRUE(cooks(top.path())) << out;
  }
}

TEST(DepfileInCMake, AssetsAndABuildInOddFoldersAreCookedOnlyWhenTheyChange) {
  for (const char* generator : {"Ninja", "Unix Makefiles"}) {
    const SmallProject game;
    const std::string assets = "os=linux/Bob's [100%]/";
    game.write(assets + "meshkiln.json", "{}");
    game.write(assets + "a:b|c.png", png_text(1));
    game.write_textured(assets + "R&D", "map_Kd a:b|c.png");
    game.import({}, assets);
    game.write("os=linux/CMakeLists.txt",
               fmt::format(R"(
      cmake_minimum_required(VERSION 3.25)
      project(game LANGUAGES NONE)
      add_executable(meshkiln::cli IMPORTED)
      set_target_properties(meshkiln::cli PROPERTIES IMPORTED_LOCATION "{}")
      include("{}")
      meshkiln_add_assets(game "Bob's [100%]"))",
                           built_path("meshkiln"), source_path("cmake/meshkiln_add_assets.cmake")));
    const std::string build = game / "os=linux/build";
    ASSERT_EQ(run_builder({"cmake", "-G", generator, "-S", game / "os=linux", "-B", build}).status,
              0);
    const auto cooks = [&] {
      const Outcome outcome = run_builder({"cmake", "--build", build});
      EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
      return outcome.out.find("Cooking") != std::string::npos;
    };
    EXPECT_TRUE(cooks()) << generator;
    EXPECT_FALSE(cooks()) << generator;
    save_again(game / (assets + "a:b|c.png"));
    EXPECT_TRUE(cooks()) << generator;
    EXPECT_FALSE(cooks()) << generator;

    game.move(assets + "a:b|c.png", assets + "wood.png");
    game.edit(assets + "R&D.mtl", "a:b|c.png", "wood.png");
    game.import({}, assets);
    EXPECT_TRUE(cooks()) << generator;
    EXPECT_FALSE(cooks()) << generator;
  }
}

}  // namespace
}  // namespace meshkiln::test
