// What is broken never passes as good, and what is out of date never as current.

#ifndef _WIN32
#include <unistd.h>
#endif

#include "meshkiln/project/parts.hpp"
#include "project/cook_lines.hpp"
#include "project/team.hpp"

namespace meshkiln::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::SizeIs;

#ifndef _WIN32
/// Makes permissions bind while it lives, by handing the project to an ordinary user if need be.
class WithoutPrivileges {
 public:
  explicit WithoutPrivileges(const SmallProject& project) {
    if (!was_root_) return;
    EXPECT_EQ(project.shell("chown -R 65534 .").status, 0);
    EXPECT_EQ(seteuid(65534), 0);
  }
  WithoutPrivileges(const WithoutPrivileges&) = delete;
  WithoutPrivileges& operator=(const WithoutPrivileges&) = delete;
  ~WithoutPrivileges() {
    if (was_root_) static_cast<void>(seteuid(0) == 0);
  }

 private:
  bool was_root_ = geteuid() == 0;
};
#endif

class LastGoodPack : public testing::Test {
 protected:
  void SetUp() override {
    project.cook();
    good = cooked_files(project);
  }

  TeamProject project;
  CookedFiles good;
};

TEST_F(LastGoodPack, StaysWhenTheMaterialLibraryGoes) {
  const auto expect_failure = [&](Code code) {
    EXPECT_EQ(failure_of(project.import()).code, code);
    EXPECT_EQ(failure_of(project.cook()).code, code);
    EXPECT_EQ(failure_of(Checkout(project).cook({.frozen = true})).code, code);
    EXPECT_EQ(cooked_files(project), good);
    EXPECT_THAT(problems_of(project), Contains(HasSubstr("stale")));
  };
  project.write("chair.mtl", "");
  expect_failure(Code::material_missing);
  project.remove("chair.mtl");
  expect_failure(Code::material_library_missing);
  project.edit("chair.obj", "usemtl Paint", "usemtl Lacquer");
  expect_failure(Code::material_library_missing);

  project.set("chair.obj", R"({"allow": ["material-library-missing"]})");
  EXPECT_EQ(project.cook().first_error(), nullptr);
}

TEST_F(LastGoodPack, ALibraryThatWasNeverThereOnlyWarns) {
  project.write("bare.obj", obj_text({{"Bare", 7}}, "absent.mtl"));
  project.edit("chair.obj", "chair.mtl", "old name.mtl");
  EXPECT_EQ(project.cook().first_error(), nullptr);
  project.edit("bare.obj", "v 7", "v 8");
  project.edit("chair.mtl", "Kd 1", "Kd 0");
  EXPECT_EQ(project.cook().count(CookOutcome::cooked), 2);
}

// Windows has no permission bits.
#ifndef _WIN32
TEST_F(LastGoodPack, StaysWhenItsFolderCannotBeListed) {
  const WithoutPrivileges ordinary(project);
  fs::permissions(project / "my props", fs::perms::none);
  const CookReport report = project.cook();
  const Result<ImportReport> imported = import_sources(project.path());
  const std::vector<std::string> problems = problems_of(project);
  fs::permissions(project / "my props", fs::perms::owner_all);

  EXPECT_EQ(failure_of(report).code, Code::read_failed);
  EXPECT_THAT(report.warnings, IsEmpty());
  EXPECT_EQ(failure_of(value_of(imported)).code, Code::read_failed);
  EXPECT_THAT(problems, Contains(HasSubstr("cannot list it")));
  EXPECT_EQ(cooked_files(project), good);
  EXPECT_EQ(outcomes_of(project.cook()), "current current current");
}
#endif

TEST_F(LastGoodPack, AFolderOfAProjectIsCookedAsTheProjectWould) {
  const CookReport current = value_of(cook(project / "my props"));
  EXPECT_EQ(outcomes_of(current), "current");
  EXPECT_EQ(cooked_files(project), good);
  EXPECT_FALSE(fs::exists(project / "my props/.cooked"));

  project.remove(".cooked");
  // As the first release left it.
  fs::create_directory(project / "my props/.cooked");
  EXPECT_EQ(outcomes_of(value_of(cook(project / "my props"))), "cooked not-cooked");
  EXPECT_THAT(value_of(verify({.project = project / "my props"})).problems, IsEmpty());
  EXPECT_EQ(outcomes_of(project.cook()), "cooked current cooked");
  EXPECT_EQ(cooked_files(project), good);

  const Scratch part;
  value_of(cook_part(project / "my props/table.obj",
                     {.project = project / "my props", .out = part.path()}));
  for (const auto& [name, bytes] : cooked_files(part.path())) {
    EXPECT_TRUE(name == "catalog.json" || good[name] == bytes) << name;
  }
}

TEST(NestedProject, ItsModelsTakeItsSettingsFromWhicheverFolderIsCooked) {
  const SmallProject project;
  project.write("meshkiln.json", "{}");
  project.write("kit/meshkiln.json",
                R"({"settings": {"space": {"unit": 0.01}, "searchPaths": ["lib"]}})");
  project.write("kit/lib/paint.mtl", "newmtl Paint\nKd 1 0 0\n");
  project.write("kit/rock.obj", obj_text({{"Rock"}}, "paint.mtl"));
  const CookReport outer = project.cook();
  const CookReport inner = value_of(cook(project / "kit"));
  EXPECT_THAT(outer.standing_warnings(), IsEmpty());
  EXPECT_EQ(project.read(".cooked/" + outer.sources[0].pack),
            project.read("kit/.cooked/" + inner.sources[0].pack));
}

class SideFileRoute : public testing::Test {
 protected:
  void SetUp() override {
    project.write("meshkiln.json", R"({"settings": {"allow": ["side-file-refused"]}})");
    outside.write("wood.png", png_text(1));
  }

  SmallProject project;
  SmallProject outside;
};

TEST_F(SideFileRoute, APackIsStaleOnceARefusedLinkIsReplacedByTheFile) {
  project.write_textured("chair", "map_Kd wood.png");
  make_link(outside / "wood.png", project / "wood.png");
  EXPECT_EQ(project.cook().textures_cooked, 0);
  EXPECT_THAT(stale_of(project.cook()), IsEmpty());
  project.remove("wood.png");
  project.write("wood.png", png_text(1));
  EXPECT_THAT(problems_of(project), ElementsAre(HasSubstr("wood.png leads elsewhere")));
  EXPECT_EQ(project.cook().textures_cooked, 1);
}

TEST_F(SideFileRoute, APackIsStaleOnceAFolderLinkIsRetargeted) {
  project.write_textured("chair", "map_Kd skin/wood.png");
  for (const std::string folder : {"a", "b"}) {
    project.write(folder + "/wood.png", png_text(1));
    fs::remove(project / "skin");
    make_link(folder, project / "skin");
    EXPECT_EQ(project.cook().count(CookOutcome::cooked), 1);
    const Guid paint = project.ids("chair.obj").at("material:Paint");
    EXPECT_THAT(value_of(lookup(paint, {.project = project.path()})).asset.refs,
                ElementsAre(project.ids(folder + "/wood.png").at("texture:color")));
  }
}

TEST_F(SideFileRoute, APackIsStaleOnceTheAllowedRootsChangeWhatItMayRead) {
  project.write_textured("chair", "map_Kd " + outside / "wood.png");
  project.write("rock.obj", obj_text({{"Rock"}}));
  const CookOptions allowing{.allowed_roots = {outside.text()}};
  EXPECT_THAT(project.cook().standing_warnings(), ElementsAre(Pair(Code::side_file_refused, 1)));
  const CookReport allowed = project.cook(allowing);
  EXPECT_EQ(outcomes_of(allowed), "cooked current");
  EXPECT_THAT(allowed.standing_warnings(), IsEmpty());
  EXPECT_EQ(outcomes_of(project.cook(allowing)), "current current");
  EXPECT_THAT(problems_of(project), IsEmpty());
  EXPECT_THAT(project.cook().standing_warnings(), ElementsAre(Pair(Code::side_file_refused, 1)));
}

TEST(StandingWarnings, ACurrentOrCachedSourceRemembersThem) {
  const SmallProject project;
  const Scratch cache;
  project.write("a.obj", obj_text({{"A"}}, "absent.mtl") + "f 1 2 3 99\n");
  project.write("b.obj", obj_text({{"B", 2}}, "absent.mtl"));
  const CookOptions options{.cache = cache_at(cache.text())};
  const auto text_of = [](const CookReport& report) {
    return testing::PrintToString(report.sources[0].warnings);
  };
  const CookReport first = project.cook(options);
  ASSERT_THAT(first.sources[0].warnings, SizeIs(2));
  const CookedFiles cooked = cooked_files(project);
  EXPECT_EQ(text_of(project.cook()), text_of(first));
  project.remove(".cooked");
  const CookReport cached = project.cook(options);
  EXPECT_EQ(outcomes_of(cached), "cached cached");
  EXPECT_EQ(text_of(cached), text_of(first));
  EXPECT_EQ(cooked_files(project), cooked);

  const Outcome quiet = project.shell("meshkiln cook .");
  EXPECT_THAT(quiet.out, testing::EndsWith("3 standing warnings: 1 face-index-out-of-range, 2 "
                                           "material-library-missing (--warnings lists them)\n"));
  EXPECT_EQ(quiet.err, "");
  EXPECT_THAT(project.shell("meshkiln cook . --warnings").err,
              HasSubstr("b.obj:4: warning[material-library-missing]"));
  EXPECT_THAT(
      project.shell("meshkiln cook . --json").out,
      HasSubstr(
          R"("standing_warnings":{"face-index-out-of-range":1,"material-library-missing":2})"));
}

}  // namespace
}  // namespace meshkiln::test
