#include "formats/collada/documents.hpp"
#include "support/bulk.hpp"

namespace meshkiln::test {
namespace {

const std::string triangle_document = document(geometry());

TEST(ColladaLimits, InstancesCannotLoopOrMultiplyWithoutBound) {
  EXPECT_EQ(
      load_error("a.dae", document("", node("a", node("b", "<instance_node url='#a'/>")))).code,
      Code::invalid_hierarchy);
  std::string doubling = node("n0", "");
  for (int i = 1; i <= 80; ++i) {
    doubling += node("n" + std::to_string(i),
                     repeated("<instance_node url='#n" + std::to_string(i - 1) + "'/>", 2));
  }
  const std::string text =
      document(tag("library_nodes", doubling), node("a", "<instance_node url='#n80'/>"));
  EXPECT_EQ(limit_hit("a.dae", text, {}), "instances");
}

TEST(ColladaLimits, OnlyCopiesCountAsInstances) {
  const std::string text = document(tag("library_nodes", node("pair", node("half", ""))),
                                    node("a", repeated("<instance_node url='#pair'/>", 3)));
  EXPECT_EQ(load_dae(text, {.limits = {.nodes = 7, .depth = 3, .instances = 4}}).scene.nodes.size(),
            7);
  EXPECT_EQ(limit_hit("a.dae", text, {.instances = 3}), "instances");
  EXPECT_EQ(limit_hit("a.dae", text, {.nodes = 6}), "nodes");
  EXPECT_EQ(limit_hit("a.dae", text, {.depth = 2}), "depth");
}

TEST(ColladaLimits, NestingIsRefusedBeforeTheXmlIsParsed) {
  const Diagnostic error = load_error("a.dae", "<COLLADA>" + repeated("\n<a>", 1000));
  EXPECT_EQ(detail_of<LimitExceeded>(error).limit, "nesting");
  EXPECT_EQ(error.where.line, 257);
}

TEST(ColladaLimits, NodesAreCountedBeforeTheXmlIsParsed) {
  EXPECT_EQ(limit_hit("a.dae", "<COLLADA>" + repeated("<node/>", 4), {.nodes = 3}), "nodes");
  EXPECT_EQ(limit_hit("a.dae", "<COLLADA><node><node id='a'><node/>", {.depth = 2}), "depth");
}

TEST(ColladaLimits, BracketsInValuesAndCommentsAreNotNesting) {
  const std::string odd = "<node name='<a>'/><node name=\"it's >\"/><!-- <a> it's -->";
  EXPECT_EQ(load_dae(document("", repeated(odd, 300))).scene.nodes.size(), 600);
}

TEST(ColladaLimits, ElementsKeysAndMemoryAreBounded) {
  EXPECT_EQ(limit_hit("a.dae", triangle_document, {.elements = 2}), "elements");
  const std::string moving = document(animation("a", "thing/t.X", "0 1 2 3", "0 5 0 5"),
                                      node("thing", "<translate sid='t'>0 0 0</translate>"));
  EXPECT_EQ(limit_hit("a.dae", moving, {.keys = 3}), "keys");
  EXPECT_EQ(limit_hit("a.dae", document(repeated("<a/>", many)), {.memory_bytes = 2'000'000}),
            "memory_bytes");
}

TEST(ColladaLimits, WhatInstancesCopyCountsAsDecoded) {
  const std::string named = "<node id='n' name='" + std::string(10'000, 'n') + "'/>";
  const auto copied = [&](int times) {
    return document(tag("library_nodes", named),
                    node("a", repeated("<instance_node url='#n'/>", times)));
  };
  EXPECT_EQ(load_dae(copied(10), {.limits = {.decoded_bytes = 1000}}).scene.nodes.size(), 11);
  EXPECT_EQ(limit_hit("a.dae", copied(20), {.decoded_bytes = 1000}), "decoded_bytes");
}

TEST(ColladaLimits, StatedCountsAllocateNothing) {
  const std::string boastful =
      replaced(replaced(triangle_document, "stride=", "count='4000000000' stride="), "<triangles",
               "<triangles count='4000000000'");
  const Model model = load_dae(boastful, {.limits = {.memory_bytes = 1'000'000}});
  EXPECT_EQ(first_primitive(model).triangle_count(), 1);
}

TEST(ColladaBulk, AChainOfNodesIsBoundedByDepthAndNotByNesting) {
  const std::string deep = document("", repeated("<node>", many) + repeated("</node>", many));
  EXPECT_EQ(load_dae(deep, {.limits = {.depth = many}}).scene.nodes.size(), many);
  // The tree of the XML would run into the other limit.
  EXPECT_EQ(limit_hit("a.dae", deep, {.memory_bytes = 2 * deep.size(), .depth = 1000}), "depth");
}

TEST(ColladaBulk, NodesMayShareOneNameAndId) {
  const std::string text = document(geometry(), repeated(node("same", draw_shape), many));
  EXPECT_EQ(load_dae(text).scene.nodes.size(), many);
  EXPECT_EQ(cancelled_early("a.dae", text), Code::cancelled);
}

TEST(ColladaBulk, MaterialsMayBeMany) {
  const std::string text = document(
      "<library_effects><effect id='e'><profile_COMMON/></effect></library_effects>" +
      tag("library_materials",
          numbered("<material id='m@' name='same'><instance_effect url='#e'/></material>", many)));
  EXPECT_EQ(load_dae(text).scene.materials.size(), many);
}

TEST(ColladaBulk, APolygonMayHaveManyCorners) {
  const std::string polygon = tag("polygons", corner_input + tag("p", numbered("@ ", many)));
  EXPECT_EQ(
      first_primitive(load_dae(document(geometry(cog_points(many), polygon)))).triangle_count(),
      many - 2);
}

TEST(ColladaBulk, VerticesMayShareOnePosition) {
  const std::string triangles = tag("triangles", corner_input + tag("p", numbered("@ ", 3 * many)));
  const Model model = load_dae(document(geometry(repeated("1 1 1 ", 3 * many), triangles)));
  EXPECT_EQ(first_primitive(model).triangle_count(), many);
}

}  // namespace
}  // namespace meshkiln::test
