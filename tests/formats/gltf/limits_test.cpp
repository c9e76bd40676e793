// Awkward but honest files, and files that ask for too much.

#include <fmt/core.h>

#include <atomic>
#include <fstream>

#include "formats/gltf/fixture.hpp"
#include "meshkiln/executor.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;

constexpr std::size_t many = 100'000;

/// "[...]" of `element`, in which {0} is each one's index and {1} the next one's.
std::string list_of(std::size_t count, const std::string& element) {
  std::string text = "[";
  for (std::size_t i = 0; i < count; ++i) {
    text += fmt::format(fmt::runtime(element), i, i + 1) + ",";
  }
  text.back() = ']';
  return text;
}

/// The limit that refuses the file. The memory that it may take on the way is far less than what it
/// asks for, so a refusal that comes late names `memory_bytes`.
std::string limit_hit(const GltfFile& file, const std::string& members, Limits limits = {}) {
  limits.memory_bytes = std::min<std::uint64_t>(limits.memory_bytes, 32 << 20);
  return detail_of<LimitExceeded>(file.error(members, {.limits = limits})).limit;
}

TEST(GltfAwkward, AChainOfNodesWithOneNameIsWalkedAndCopiedWithoutRecursion) {
  std::string chain = list_of(many - 1, "{{'name':'n','children':[{1}]}}");
  chain.insert(chain.size() - 1, ",{'mesh':0},{'children':[1]}");
  const Scene scene = GltfFile().load(one_mesh() + ",'nodes':" + chain).scene;
  EXPECT_EQ(scene.nodes.size(), 2 * many);
  EXPECT_EQ(scene.nodes.back().mesh, MeshIndex(0));
}

TEST(GltfAwkward, ManyMaterialsWithOneNameEachKeepTheirPrimitive) {
  const Scene scene =
      GltfFile()
          .shorts("SCALAR", {0, 1, 2})
          .load("'materials':" + list_of(many, "{{'name':'m','alphaCutoff':{0}}}") +
                ",'meshes':[{'primitives':" +
                list_of(many,
                        "{{'attributes':{{'POSITION':0,'NORMAL':0}},'indices':1,'material':{0}}}") +
                "}]")
          .scene;
  ASSERT_EQ(scene.materials.size(), many);
  EXPECT_EQ(scene[scene.meshes[0].primitives.at(many - 1).material].alpha_cutoff, many - 1);
}

TEST(GltfAwkward, ManyFaultsOfOneKindAreCounted) {
  const Model model = GltfFile().load(one_mesh() + ",'nodes':" + list_of(many, "{{'camera':{0}}}"));
  std::uint64_t count = 0;
  for (const Diagnostic& warning : model.warnings) count += warning.count;
  EXPECT_EQ(count, many);
}

TEST(GltfAwkward, NestingIsBoundedOnlyByItsLimit) {
  const std::string deep = std::string(many, '[') + std::string(many, ']');
  EXPECT_EQ(
      GltfFile().load("'extras':" + deep, {.limits = {.nesting = many}}).scene.metadata.extras,
      deep);
  EXPECT_EQ(limit_hit({}, "'extras':" + deep, {.nesting = many - 1}), "nesting");
  EXPECT_EQ(limit_hit({}, "'unknown':" + deep), "nesting");
}

TEST(GltfAwkward, BuffersThatNameOneFileShareItsBytes) {
  const Scratch folder;
  folder.write("a.bin", GltfFile().binary());
  std::string json =
      "{'asset':{'version':'2.0'},'buffers':" + list_of(2, "{{'uri':'A.bin'}}") +
      ",'bufferViews':" + list_of(2, "{{'buffer':{0},'byteLength':36}}") + ",'accessors':" +
      list_of(2, "{{'bufferView':{0},'componentType':5126,'count':3,'type':'VEC3'}}") + "," +
      one_mesh("'NORMAL':1") + "}";
  std::ranges::replace(json, '\'', '"');
  const Model model = value_of(load(folder.write("a.gltf", json)));
  const std::vector<Attribute>& attributes = first_primitive(model).attributes;
  EXPECT_EQ(attributes.at(0).stream.bytes.data(), attributes.at(1).stream.bytes.data());
}

TEST(GltfAwkward, PrimitivesThatShareAFaultyAccessorShareItsRepair) {
  const Scene scene =
      GltfFile()
          .floats("VEC2", {0, 0, NAN, 1, 1, 0})
          .floats("VEC3", {1, 0, 0, 1, 0, 0, 1, 0, 0})
          .floats("VEC4", std::vector<float>(12, 0))
          .floats("VEC4", std::vector<float>(12, 0.25f))
          .load("'meshes':[{'primitives':" +
                list_of(2,
                        "{{'attributes':{{'POSITION':0,'NORMAL':2,'TEXCOORD_0':1,'TANGENT':2,"
                        "'JOINTS_0':3,'WEIGHTS_0':4}}}}") +
                "}]")
          .scene;
  const std::vector<Primitive>& both = scene.meshes.at(0).primitives;
  EXPECT_EQ(both.at(1).uvs()[1], (Vec2{0, 1}));
  ASSERT_EQ(both[1].attributes.size(), 6);
  for (std::size_t i = 0; i < 6; ++i) {
    EXPECT_EQ(both[0].attributes[i].stream.bytes.data(), both[1].attributes[i].stream.bytes.data());
  }
}

TEST(GltfAwkward, DataBeyondFourGibibytesIsReached) {
  constexpr std::uint64_t offset = (std::uint64_t{4} << 30) + 12;
  const Scratch folder;
  const GltfFile file;
  {
    // The part before it is a hole, which takes no space.
    std::ofstream out(folder / "a.bin", std::ios::binary);
    out.seekp(offset);
    out << file.binary();
  }
  const std::string path =
      folder.write("a.gltf", replaced(file.json(one_mesh(), "a.bin"), "\"byteOffset\":0",
                                      fmt::format("\"byteOffset\":{}", offset)));
  const Model model = value_of(load(path));
  EXPECT_THAT(to_vector(first_primitive(model).positions()),
              ElementsAre(Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}));
  EXPECT_EQ(
      detail_of<LimitExceeded>(error_of(load(path, {.limits = {.file_bytes = offset}}))).limit,
      "file_bytes");
}

TEST(GltfLimits, AccessorsOfZerosAreAddedUpBeforeOneIsMade) {
  for (const char* sparse : {"",
                             ",'sparse':{'count':1,'indices':{'bufferView':0,'componentType':5121},"
                             "'values':{'bufferView':0}}"}) {
    GltfFile file;
    for (int i = 0; i < 50; ++i) {
      file.accessor(std::string("'componentType':5126,'count':4000000,'type':'VEC3'") + sparse);
    }
    const std::string meshes =
        "'meshes':" +
        list_of(50, "{{'primitives':[{{'attributes':{{'POSITION':{1}}},'mode':0}}]}}");
    EXPECT_EQ(limit_hit(file, meshes), "decoded_bytes");
    EXPECT_EQ(limit_hit(file, meshes, {.elements = 3'999'999}), "elements");
  }
}

TEST(GltfLimits, WhatManyObjectsMakeOfOneAccessorIsAddedUpFirst) {
  GltfFile file;
  file.bytes("SCALAR", std::vector<std::uint8_t>(1 << 20))
      .accessor("'bufferView':1,'componentType':5121,'count':300000,'type':'VEC3'");
  EXPECT_EQ(
      limit_hit(file, "'meshes':[{'primitives':" +
                          list_of(1000, "{{'attributes':{{'POSITION':0}},'indices':1,'mode':5}}") +
                          "}]"),
      "decoded_bytes");
  EXPECT_EQ(limit_hit(file, one_mesh() + ",'nodes':" +
                                list_of(1000,
                                        "{{'mesh':0,'extensions':{{'EXT_mesh_gpu_instancing':{{'"
                                        "attributes':{{'SCALE':2}}}}}}}}")),
            "decoded_bytes");
}

TEST(GltfLimits, FlatNormalsOfManyPrimitivesAreAddedUpFirst) {
  GltfFile file;
  file.floats("VEC3", std::vector<float>(9000));
  EXPECT_EQ(limit_hit(file,
                      "'meshes':[{'primitives':" +
                          list_of(6000, "{{'attributes':{{'POSITION':1}}}}") + "}]",
                      {.decoded_bytes = 100'000'000}),
            "decoded_bytes");
}

TEST(GltfLimits, RepairsOfAccessorsThatOverlapAreAddedUpFirst) {
  GltfFile file;
  file.view(bytes_of(std::vector<float>(90'000, 1)));
  for (int i = 0; i < 500; ++i) {
    file.accessor("'bufferView':1,'componentType':5126,'count':30000,'type':'VEC3'");
  }
  EXPECT_EQ(
      limit_hit(file,
                "'meshes':[{'primitives':" +
                    list_of(500, "{{'attributes':{{'POSITION':1,'TANGENT':{1}}},'mode':0}}") + "}]",
                {.decoded_bytes = 100'000'000}),
      "decoded_bytes");

  const std::string only_one =
      "'meshes':[{'primitives':[{'attributes':{'POSITION':1,'TANGENT':2},'mode':0}]}]";
  EXPECT_THAT(codes_of(file.load(only_one, {.limits = {.decoded_bytes = 100'000'000}}).warnings),
              ElementsAre(Code::value_repaired));
}

TEST(GltfLimits, MorphsThatMustBePaddedAreAddedUpFirst) {
  const std::string morphs = "'targets':" + list_of(30'000, "{{}}");
  std::string primitives = list_of(4000, "{{'attributes':{{'POSITION':0}}}}");
  primitives.insert(2, morphs + ",");
  EXPECT_EQ(limit_hit({}, "'meshes':[{'primitives':" + primitives + "}]"), "decoded_bytes");
  EXPECT_EQ(limit_hit({}, one_mesh("", morphs) +
                              ",'nodes':" + list_of(30'000, "{{'mesh':0,'weights':[1]}}")),
            "decoded_bytes");
}

TEST(GltfLimits, ASideBufferRaisesWhatMayBeMadeOfIt) {
  GltfFile file;
  file.bytes("SCALAR", std::vector<std::uint8_t>(300'000));
  const Model model =
      load_files({{"a.gltf", file.json(one_mesh("'NORMAL':0", "'indices':1"), "a.bin")},
                  {"a.bin", file.binary()}},
                 {.limits = {.decoded_bytes = 1000}});
  EXPECT_EQ(first_primitive(model).triangle_count(), 100'000U);
}

TEST(GltfLimits, ALongListIsCountedBeforeItIsRead) {
  const std::string objects = list_of(400'000, "{{}}");
  const auto nodes = detail_of<LimitExceeded>(GltfFile().error(
      "'nodes':" + objects, {.limits = {.memory_bytes = 1 << 20, .nodes = 300'000}}));
  EXPECT_EQ(std::tuple(nodes.limit, nodes.needed), std::tuple("nodes", 400'000U));
  EXPECT_EQ(limit_hit({}, "'materials':" + objects), "memory_bytes");
  EXPECT_EQ(limit_hit({}, "'cameras':" + objects, {.memory_bytes = 1 << 20}), "memory_bytes");
}

TEST(GltfLimits, CopiesOfNodesAreCountedExactly) {
  const std::string chain = "{'children':[1]},{'children':[2]},{'mesh':0}";
  for (const std::string& nodes :
       {",'nodes':[" + chain + ",{'children':[1]},{'children':[1]}]",
        ",'nodes':[{'mesh':0," + chain.substr(1) + "],'scenes':[{'nodes':[1]},{'nodes':[1]}]"}) {
    const auto refusal = detail_of<LimitExceeded>(
        GltfFile().error(one_mesh() + nodes, {.limits = {.instances = 3}}));
    EXPECT_EQ(std::tuple(refusal.limit, refusal.needed), std::tuple("instances", 4U));
    EXPECT_EQ(limit_hit({}, one_mesh() + nodes, {.nodes = 6}), "nodes");
    EXPECT_EQ(GltfFile().load(one_mesh() + nodes, {.limits = {.instances = 4}}).scene.nodes.size(),
              9U);
  }
}

TEST(GltfLimits, KeysCountOnceForEachChannel) {
  const GltfFile file = GltfFile().floats("SCALAR", {0, 1, 2});
  const std::string members =
      "'nodes':[{},{}],'animations':[{'samplers':[{'input':1,'output':0}],'channels':" +
      list_of(2, "{{'sampler':0,'target':{{'node':{0},'path':'scale'}}}}") + "}]";
  EXPECT_EQ(limit_hit(file, members, {.keys = 5}), "keys");
  EXPECT_EQ(file.load(members, {.limits = {.keys = 6}}).scene.clips.at(0).channels.size(), 2U);
}

TEST(GltfCancel, ALargeLoadEndsAtWhicheverReportRefuses) {
  const std::string glb =
      GltfFile()
          .shorts("SCALAR", {0, 1, 2})
          .glb("'nodes':" + list_of(4000, "{{'mesh':{0},'name':'" + std::string(200, 'n') + "'}}") +
               ",'meshes':" +
               list_of(
                   4000,
                   "{{'primitives':[{{'attributes':{{'POSITION':0,'NORMAL':0}},'indices':1}}]}}"));
  for (const unsigned threads : {1U, 3U}) {
    const ThreadExecutor executor(threads);
    for (const float end : {0.1f, 0.3f, 0.55f, 0.6f}) {
      std::atomic<int> refusals = 0;
      const auto progress = [&](float done) {
        if (done < end) return true;
        // Long before the end, the next report is near.
        EXPECT_LT(done, end + 0.4f);
        ++refusals;
        return false;
      };
      EXPECT_EQ(load_error("a.glb", glb, {.progress = progress, .executor = &executor}).code,
                Code::cancelled);
      EXPECT_EQ(refusals, 1);
    }
  }
}

}  // namespace
}  // namespace meshkiln::test
