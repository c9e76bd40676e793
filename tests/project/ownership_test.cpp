// A cook replaces only what it made: in an output folder, and among the sidecars.

#include "meshkiln/project/parts.hpp"
#include "project/cook_lines.hpp"
#include "project/team.hpp"

namespace meshkiln::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;

class OutputFolder : public testing::Test {
 protected:
  void SetUp() override {
    other.write("rock.obj", obj_text({{"Boulder", 7}}));
    other.import();
  }

  /// Each way of writing `from` to the folder is refused, and changes nothing there.
  void expect_refused(const SmallProject& from, const std::string& why) const {
    const Scratch parts;
    value_of(cook_part(from / "rock.obj", {.out = parts.path()}));
    const auto before = out.contents();
    for (const Diagnostic& error :
         {error_of(cook(from.path(), {.out = out.path()})),
          error_of(merge_parts({&parts.path(), 1}, {.out = out.path()}))}) {
      EXPECT_EQ(error.code, Code::overwrite_refused);
      EXPECT_THAT(error.message, HasSubstr(why));
      EXPECT_THAT(error.hint, HasSubstr("--out"));
    }
    EXPECT_FALSE(cook_part(from / "rock.obj", {.out = out.path()}));
    EXPECT_EQ(out.contents(), before);
  }

  TeamProject project;
  SmallProject other;
  SmallProject out;
};

TEST_F(OutputFolder, AStrangersCatalogIsNotReplaced) {
  for (const char* text :
       {R"({"products": [1, 2]})", "name,price", R"({"version": 1, "packs": []})",
        R"({"version": 1, "packs": [{"pack": "a.zip", "assets": []}]})"}) {
    out.write("catalog.json", text);
    expect_refused(project, "not a catalog that meshkiln wrote");
  }
}

TEST_F(OutputFolder, AnotherProjectsPacksAreNotDeleted) {
  project.cook({.out = out.path()});
  expect_refused(other, "holds the packs of the project");
  // As the first release left it, and then as it is shipped.
  out.remove(".owner");
  expect_refused(other, "holds the packs of another project");
  for (const auto& receipt : out.contents(".receipt.json")) out.remove(receipt.first);
  expect_refused(other, "holds the packs of another project");
}

TEST_F(OutputFolder, NorByAProjectThatHasCopiedOneOfItsModels) {
  project.cook({.out = out.path()});
  for (const char* name : {"rock.obj", "rock.obj.meta.json"}) other.write(name, project.read(name));
  expect_refused(other, "holds the packs of the project");
  out.remove(".owner");
  expect_refused(other, "holds the packs of another project");
}

TEST_F(OutputFolder, NorThroughALinkedDefaultFolder) {
  project.cook();
  project.remove(".cooked/.owner");
  const auto before = project.contents();
  other.write("rock.obj", project.read("rock.obj"));
  other.remove("rock.obj.meta.json");
  make_link(project / ".cooked", other / ".cooked");
  EXPECT_EQ(error_of(cook(other.path())).code, Code::overwrite_refused);
  EXPECT_EQ(project.contents(), before);
  other.import();
  EXPECT_NE(other.sidecar("rock.obj").guid, project.sidecar("rock.obj").guid);
}

TEST_F(OutputFolder, ItsOwnProjectMayMoveOrReplaceEveryModel) {
  project.cook({.out = out.path()});
  const Checkout elsewhere(project);
  EXPECT_EQ(elsewhere.cook({.out = out.path()}).count(CookOutcome::current), 3);
  for (const std::string& name : elsewhere.files()) elsewhere.remove(name);
  elsewhere.write("new.obj", obj_text({{"New", 9}}));
  EXPECT_EQ(elsewhere.cook({.out = out.path()}).pruned, 4);
}

TEST_F(OutputFolder, NothingToWriteDeletesNothing) {
  project.cook({.out = out.path()});
  const auto before = out.contents();
  for (const std::string& name : project.files()) project.remove(name);
  for (const Diagnostic& error :
       {error_of(cook(project.path(), {.out = out.path(), .frozen = true})),
        error_of(cook(project.path(), {.out = out.path()})),
        error_of(merge_parts({}, {.out = out.path()}))}) {
    EXPECT_EQ(error.code, Code::overwrite_refused);
    EXPECT_THAT(error.hint, HasSubstr("delete this folder"));
  }
  EXPECT_EQ(out.contents(), before);
  EXPECT_THAT(project.cook().sources, IsEmpty());
}

TEST_F(OutputFolder, ItMayNotHideModels) {
  const auto before = project.contents();
  const Diagnostic error = error_of(cook(project.path(), {.out = project / "my props"}));
  EXPECT_EQ(error.code, Code::invalid_argument);
  EXPECT_THAT(error.message, HasSubstr("my props/table.obj"));
  EXPECT_EQ(project.contents(), before);
}

TEST_F(OutputFolder, ADepfileReplacesOnlyADepfile) {
  const auto cook_to = [&](const std::string& depfile) {
    return cook_part(project / "chair.obj", {.out = out / "part", .depfile = depfile});
  };
  const auto before = project.contents();
  for (const std::string& depfile :
       {project / "chair.obj", project / "chair.mtl", project / "dark wood.png",
        project / "chair.obj.meta.json", project / "new.obj", out / "part/catalog.json"}) {
    EXPECT_EQ(error_of(cook_to(depfile)).code, Code::overwrite_refused) << depfile;
  }
  EXPECT_EQ(project.contents(), before);
  value_of(cook_to(out / "inputs.d"));
  value_of(cook_to(out / "inputs.d"));
}

class SidecarFile : public testing::Test {
 protected:
  void SetUp() override {
    project.cook();
    project.write("rock.obj", obj_text({{"Rock", 3}, {"Pebble", 4}}));
  }

  TeamProject project;
  const std::string sidecar = "rock.obj.meta.json";
};

TEST_F(SidecarFile, AnEditDuringTheCookIsKept) {
  // The larger model is cooked first.
  project.write("chair.obj", project.read("chair.obj") + std::string(500, '\n'));
  const ThreadExecutor one(1);
  const auto edit = [&](const CookedSource& source, std::size_t, std::size_t) {
    if (source.source == "chair.obj") project.set("rock.obj", R"({"weld": true})");
    return true;
  };
  EXPECT_EQ(failure_of(project.cook({.progress = edit, .executor = &one})).code,
            Code::file_changed);
  EXPECT_EQ(project.cook().first_error(), nullptr);
  EXPECT_EQ(to_string(project.sidecar("rock.obj").settings), R"({"weld":true})");
  EXPECT_TRUE(project.ids("rock.obj").contains("mesh:Pebble"));
}

TEST_F(SidecarFile, ALinkWithinTheProjectStaysALink) {
  project.move(sidecar, ".meta/rock.json");
  make_link(".meta/rock.json", project / sidecar);
  EXPECT_EQ(project.cook().first_error(), nullptr);
  EXPECT_TRUE(fs::is_symlink(project / sidecar));
  EXPECT_THAT(project.read(".meta/rock.json"), HasSubstr("mesh:Pebble"));
}

TEST_F(SidecarFile, NothingIsWrittenThroughALinkThatLeavesTheProject) {
  const SmallProject outside;
  const std::string text = project.read(sidecar);
  project.remove(sidecar);
  make_link(outside.write("rock.json", text), project / sidecar);
  EXPECT_EQ(failure_of(project.cook()).code, Code::overwrite_refused);
  EXPECT_EQ(outside.read("rock.json"), text);
  outside.remove("rock.json");
  EXPECT_EQ(failure_of(project.import()).code, Code::overwrite_refused);
  EXPECT_TRUE(fs::is_symlink(project / sidecar));
  EXPECT_THAT(outside.files(), IsEmpty());
}

TEST_F(SidecarFile, AReadOnlyOneMustBeCheckedOutOnlyIfItIsOutdated) {
  const auto sidecars = project.contents(".meta.json");
  for (const auto& item : sidecars) fs::permissions(project / item.first, fs::perms::owner_read);
  project.write("dark wood.png", png_text(2));
  const CookReport report = project.cook();
  EXPECT_EQ(outcomes_of(report), "cooked cooked failed");
  EXPECT_EQ(failure_of(report).code, Code::file_read_only);
  EXPECT_THAT(failure_of(report).hint, HasSubstr("check it out"));
  EXPECT_EQ(project.contents(".meta.json"), sidecars);

  const fs::perms shared = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  fs::permissions(project / sidecar, shared);
  EXPECT_EQ(outcomes_of(project.cook()), "current current cooked");
#ifndef _WIN32
  EXPECT_EQ(fs::status(project / sidecar).permissions(), shared);
#endif
}

}  // namespace
}  // namespace meshkiln::test
