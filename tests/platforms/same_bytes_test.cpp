// Every platform must write the bytes whose digests are in same-bytes.txt. After a change that is
// meant to alter them, run these tests with MESHKILN_FREEZE=1, and commit that file.

#include <fmt/core.h>
#include <meshoptimizer.h>
#include <zstd.h>

#include <sstream>

#include "core/output_file.hpp"
#include "core/platform/entries.hpp"
#include "core/platform/process.hpp"
#include "project/files/digest.hpp"
#include "project/team.hpp"

namespace meshkiln::test {
namespace {

void expect_frozen(const std::string& name, const Digest& digest) {
  const std::string path = source_path("tests/platforms/same-bytes.txt");
  std::map<std::string, std::string> frozen;
  std::istringstream lines(read_file(path));
  for (std::string key, value; lines >> value >> key;) frozen[key] = value;
  if (!platform::environment_variable("MESHKILN_FREEZE")) {
    EXPECT_EQ(to_string(digest), frozen[name]) << name;
    return;
  }
  frozen[name] = to_string(digest);
  std::string text;
  for (const auto& [key, value] : frozen) text += fmt::format("{} {}\n", value, key);
  value_of(write_files({{{path, {to_bytes(text)}}}}));
}

/// Encoders and the simplifier give other bytes, as valid, in other releases.
bool has_pinned_encoders() { return MESHOPTIMIZER_VERSION == 180 && ZSTD_VERSION_NUMBER == 10504; }

class SameBytes : public testing::Test {
 protected:
  SameBytes() {
    for (const std::string& name : DiskFileSystem().list(source_path("samples"))) {
      const std::string path = source_path("samples/" + name);
      if (platform::kind_at(path) == FileKind::file) project.write(name, read_file(path));
    }
    // It names its library in another letter case, and its colours go through a power.
    add("shouted.obj", "obj", 1,
        "mtllib KILN.MTL\nusemtl Brick\nv 0 0 0 .1 .2 .3\nv 1 0 0 .4 .5 .6\nv 0 1 0 .7 .8 .9\n"
        "vt 0 0\nf 1/1 2/1 3/1\n");
    add("turned.dae", "collada", 2,
        R"(<COLLADA><library_visual_scenes><visual_scene id="s"><node name="n">
           <rotate>1 2 3 77</rotate><rotate>0 1 0 90</rotate></node></visual_scene>
           </library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)");
  }

  /// A source's own GUID is random, so it is given.
  void add(const std::string& name, const char* importer, int id, const std::string& text) const {
    project.write(name, text);
    project.write(sidecar_path(name),
                  fmt::format(R"({{"version": 1, "guid": "01a2ace0-0000-7000-8000-{:012}",
                              "importer": "{}", "path": "{}", "settings": {{}}, "assets": []}})",
                              id, importer, name));
  }

  void run(const std::string& arguments) const {
    const Outcome outcome = project.shell("meshkiln " + arguments);
    if (outcome.status != 0) end_test(arguments + ": " + outcome.err);
  }

  /// Of the names and contents of the files whose paths hold `part`.
  [[nodiscard]] Digest digest_of_all(const std::string& part) const {
    std::string all;
    for (const std::string& name : project.files()) {
      // Stamps hold this machine's file times.
      if (name.find(part) == std::string::npos || name.ends_with("stamps")) continue;
      all += fmt::format("{} {}\n", name, to_string(digest_of(project.read(name))));
    }
    if (all.empty()) end_test("no file has " + part);
    return digest_of(all);
  }

  void expect_converted(const std::string& arguments, const std::string& output) const {
    run(fmt::format("{} .converted/{}", arguments, output));
    expect_frozen(output, digest_of(project.read(".converted/" + output)));
  }

  void expect_cooked(const std::string& name, const std::string& flags = {}) const {
    run(fmt::format("cook . --out .{0} --cache .cache-of-{0} {1}", name, flags));
    expect_frozen(name + "-packs", digest_of_all("." + name + "/"));
    expect_frozen(name + "-cache", digest_of_all(".cache-of-" + name));
  }

  SmallProject project;
};

TEST_F(SameBytes, TheSidecarsOfTheSamplesNeedNoChange) {
  const auto committed = project.contents(".meta.json");
  project.import();
  for (const auto& [name, text] : committed) {
    if (name.starts_with("kiln") || name.starts_with("robot")) {
      EXPECT_EQ(project.read(name), text);
    }
  }
}

TEST_F(SameBytes, GuidsAndFingerprintsThatAreWorkedOutAnew) {
  for (const char* source : {"kiln.fbx", "kiln.glb", "kiln.obj", "robot.fbx", "robot.glb"}) {
    Sidecar emptied = project.sidecar(source);
    emptied.assets.clear();
    project.write(sidecar_path(source), to_string(emptied));
  }
  run("import .");
  expect_frozen("sidecars", digest_of_all(".meta.json"));
}

TEST_F(SameBytes, ConvertedModels) {
  for (const std::string model : {"kiln.fbx", "kiln.glb", "kiln.obj", "robot.fbx", "robot.glb",
                                  "shouted.obj", "turned.dae"}) {
    expect_converted("convert " + model, model + ".glb");
  }
  expect_converted("convert --weld --normals recompute --tangents recompute kiln.fbx", "steps.glb");
  expect_converted("convert --add-clips=robot.fbx robot.glb", "retargeted.glb");
  expect_converted("convert shouted.obj", "colours.obj");
  expect_converted("shape sphere", "sphere.glb");
}

TEST_F(SameBytes, PacksReceiptsCatalogAndCache) {
  if (!has_pinned_encoders()) GTEST_SKIP() << "these are other releases of the encoders";
  expect_cooked("plain");
}

TEST_F(SameBytes, ProcessedAndEncodedPacks) {
#ifdef MESHKILN_LIBRARIES_MAY_FUSE
  GTEST_SKIP() << "the system's encoders are compiled with fused multiply-adds";
#endif
  if (!has_pinned_encoders()) GTEST_SKIP() << "these are other releases of the encoders";
  for (const char* model : {"kiln.fbx", "kiln.glb", "robot.glb"}) {
    project.remove(model);
    project.remove(sidecar_path(model));
  }
  project.write("meshkiln.json", R"({"settings": {"weld": true, "tangents": true, "optimize": true,
      "lods": true, "collision": true, "textures": {"encoding": "bc", "maxSize": 32}}})");
  expect_cooked("processed");
  project.write("meshkiln.json", R"({"settings": {"quantize": true, "meshlets": true,
      "compressClips": true, "textures": {"encoding": "bc7", "maxSize": 32}}})");
  expect_cooked("compressed");
  expect_converted("bundle .compressed", "compressed.bundle");
  expect_converted("convert --compress robot.fbx", "compressed.glb");
}

}  // namespace
}  // namespace meshkiln::test
