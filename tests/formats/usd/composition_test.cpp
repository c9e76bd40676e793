#include "formats/usd/stages.hpp"

namespace meshkiln::test {
namespace {

/// The value of a prim's custom attribute `v`.
std::string winner(const Model& model, const std::string& name) {
  const std::string& extras = node_of(model, name).metadata.extras;
  return extras.size() < 8 ? extras : extras.substr(6, extras.size() - 8);
}

std::string says(const std::string& word) { return " custom string v = \"" + word + "\" "; }

TEST(UsdComposition, EachArcWinsOnceTheStrongerOnesAreSilent) {
  std::string prims = R"(
    class "I" { @inherit }
    class "R" (specializes = </S2>) { @reference }
    class "P" { @payload }
    class "S" { @specialize }
    class "S2" { @weakest }
    def "A" (specializes = </S>; payload = </P>; references = </R>; inherits = </I>
             variantSets = "s"; variants = { string s = "a" }) {
      @local
      variantSet "s" = { "a" { @variant } }
    })";
  const std::vector<std::string> order{"local",   "inherit",    "variant", "reference",
                                       "payload", "specialize", "weakest"};
  for (const std::string& arc : order)
    prims = replaced(prims, std::string("@").append(arc), says(arc));
  for (const std::string& arc : order) {
    EXPECT_EQ(winner(load_stage(prims), "A"), arc);
    prims = replaced(prims, says(arc), "");
  }
}

TEST(UsdComposition, AStrongerLayerEditsTheListOfAWeakerOne) {
  const std::string weak = layer(R"(
    class "X" { def "x" {} custom string v = "x" }
    class "Y" { def "y" {} custom string v = "y" }
    class "Z" { def "z" {} custom string v = "z" }
    def "A" (references = [</X>, </Y>]) {})");
  const auto edited = [&](const std::string& edit) {
    return load_files({{"a.usda", layer("over \"A\" (" + edit + ") {}", "subLayers = [@b.usda@]")},
                       {"b.usda", weak}});
  };
  EXPECT_EQ(winner(edited("prepend references = </Z>"), "A"), "z");
  EXPECT_EQ(winner(edited("append references = </X>"), "A"), "y");
  EXPECT_EQ(winner(edited("reorder references = [</Y>, </X>]"), "A"), "y");
  EXPECT_THAT(names_of(edited("delete references = </X>")), ElementsAre("A", "y"));
  EXPECT_THAT(names_of(edited("references = None")), ElementsAre("A"));
  EXPECT_THAT(edited("").files, ElementsAre("a.usda", "b.usda"));
}

TEST(UsdComposition, AClassOfAnAssetIsLiveInTheLayersThatReferToIt) {
  const Model model = load_files({{"shot.usda", layer(R"(
          class "Base" { custom string v = "shot" }
          def "Set" (references = @parts/asset.usda@) { over "Local" { custom string v = "own" } })")},
                                  {"parts/asset.usda", layer(R"(
          def "Asset" {
            class "Local" {}
            def "A" (inherits = </Base>) { custom string v = "asset" }
            def "B" (inherits = </Asset/Local>) { custom string v = "asset" }
            def "C" (specializes = </Base>) { custom string v = "asset" }
          })",
                                                             "defaultPrim = \"Asset\"")}});
  EXPECT_THAT(names_of(model), ElementsAre("Set", "A", "B", "C"));
  EXPECT_EQ(winner(model, "A"), "shot");
  EXPECT_EQ(winner(model, "B"), "own");
  EXPECT_EQ(winner(model, "C"), "asset");
}

TEST(UsdComposition, OnlyDefinedActivePrimsAreShownInTheirStatedOrder) {
  EXPECT_THAT(names_of(load_stage(R"(
    def "A" { reorder nameChildren = ["c", "b"]
      def "b" {} def "c" {} def "off" (active = false) { def "below" {} } }
    over "Over" { def "d" {} }
    class "Class" { def "e" {} })")),
              ElementsAre("A", "c", "b"));
}

TEST(UsdComposition, AReferenceBelowARootBringsTheArcsOfItsAncestors) {
  EXPECT_THAT(names_of(load_stage(R"(
    class "Kit" (variantSets = "s"; variants = { string s = "a" }) {
      variantSet "s" = { "a" { def "Part" { def "Bolt" {} } } } }
    class "Box" (references = </Kit>) {}
    def "A" (references = </Box/Part>) {})")),
              ElementsAre("A", "Bolt"));
}

TEST(UsdComposition, ARelocatedPrimKeepsItsOpinionsAndThePathsThatLeadToIt) {
  const Model moved =
      load_text("a.usda", layer(R"(
    class "Rig" { def "Group" { def Material "Old" {} def "Gone" {} }
      def Mesh "Body" { rel material:binding = </Rig/Group/Old> )" +
                                    triangle + R"( } }
    def "A" (references = </Rig>) {})",
                                "relocates = { </A/Group/Old>: </A/New>, </A/Group/Gone>: <> }"));
  EXPECT_THAT(moved.warnings, IsEmpty());
  EXPECT_THAT(names_of(moved), ElementsAre("A", "Group", "Body"));
  EXPECT_EQ(moved.scene.materials.at(0).name, "New");
}

TEST(UsdComposition, WhatIsSaidBelowAnInstanceIsIgnored) {
  const Model model = load_stage(R"(
    class "Part" { def "Child" { custom string v = "part" } }
    def "A" (references = </Part>; instanceable = true) {
      over "Child" { custom string v = "local" } def "Extra" {} })");
  EXPECT_THAT(names_of(model), ElementsAre("A", "Child"));
  EXPECT_EQ(winner(model, "Child"), "part");
}

const std::string two_cars = R"(
  class "Car" (variantSets = "color"; variants = { string color = "red" }) {
    variantSet "color" = { "red" { def "Red" {} } "blue" { def "Blue" {} } "green" { def "Green" {} } } }
  def "A" (references = </Car>) {}
  def "B" (references = </Car>; variants = { string color = "blue" }) {})";

TEST(UsdVariants, TheCallerChoosesForAllPrimsOrForOne) {
  const auto shown = [](std::vector<std::string> variants) {
    return names_of(load_stage(two_cars, {.variants = std::move(variants)}));
  };
  EXPECT_THAT(shown({}), ElementsAre("A", "Red", "B", "Blue"));
  EXPECT_THAT(shown({"color=green"}), ElementsAre("A", "Green", "B", "Green"));
  EXPECT_THAT(shown({"color=green", "/B:color=red"}), ElementsAre("A", "Green", "B", "Red"));
}

TEST(UsdVariants, AChoiceThatFitsNothingIsReportedAndAMalformedOneRefused) {
  const Model model = load_stage(two_cars, {.variants = {"color=pink"}});
  EXPECT_THAT(names_of(model), ElementsAre("A", "Red", "B", "Blue"));
  EXPECT_EQ(detail_of<InvalidReference>(model.warnings.at(0)).target, "color=pink");
  for (const char* choice : {"color", "=red", "/A=red", "/A:=red"})
    EXPECT_EQ(load_error("a.usda", layer(two_cars), {.variants = {choice}}).code,
              Code::invalid_argument);
}

TEST(UsdComposition, AMissingLayerOrPrimCostsOnlyItsPart) {
  const Model model = load_stage(
      "def \"A\" (references = @gone.usda@) {}\ndef Cube \"B\" (references = </Gone>) {}");
  EXPECT_THAT(names_of(model), ElementsAre("A", "B"));
  ASSERT_THAT(codes_of(model.warnings),
              ElementsAre(Code::invalid_reference, Code::invalid_reference));
  EXPECT_EQ(model.warnings[1].where.line, 4);
}

TEST(UsdComposition, ACycleIsRefusedWithItsPlace) {
  const Diagnostic error = load_error(
      "a.usda", layer("def \"A\" (references = </B>) {}\ndef \"B\" (inherits = </A>) {}"));
  EXPECT_EQ(error.code, Code::invalid_hierarchy);
  EXPECT_EQ(error.where.line, 4);
  EXPECT_EQ(load_error("a.usda", layer(R"(def "A" { def "B" (references = </A>) {} })")).code,
            Code::invalid_hierarchy);
  EXPECT_EQ(load_error("a.usda", layer("", "subLayers = [@./a.usda@]")).code,
            Code::invalid_hierarchy);
}

TEST(UsdComposition, ReferencesThatMultiplyAreRefusedBeforeTheyAreFollowed) {
  std::string below = "def \"Top\" (references = </L0>) {}\nclass \"L40\" {}\n";
  std::string within = below;
  for (int i = 0; i < 40; ++i) {
    const auto numbered = [i](const std::string& text) {
      return replaced_all(replaced_all(text, "#", std::to_string(i)), "+", std::to_string(i + 1));
    };
    below += numbered(
        R"(class "L#" { def "a" (references = </L+>) {} def "b" (references = </L+>) {} })");
    within += numbered(R"(class "L#" (references = </L+>; payload = </L+>) {})");
  }
  EXPECT_EQ(detail_of<LimitExceeded>(load_error("a.usda", layer(below))).limit, "instances");
  EXPECT_EQ(load_error("a.usda", layer(within)).code, Code::invalid_hierarchy);
}

TEST(UsdComposition, ReferencesAreComparedByTheFilesThatTheyName) {
  const auto names = [](const std::string& edit) {
    return names_of(
        load_files({{"a.usda", layer("def 'A' (" + edit + ") {}", "subLayers = [@sub/b.usda@]")},
                    {"part.usda", layer("def 'P' { def 'Outer' {} }")},
                    {"sub/b.usda", layer("over 'A' (prepend references = @./part.usda@</P>) {}")},
                    {"sub/part.usda", layer("def 'P' { def 'Inner' {} }")}}));
  };
  EXPECT_THAT(names("prepend references = @./part.usda@</P>"), ElementsAre("A", "Inner", "Outer"));
  EXPECT_THAT(names("delete references = @./part.usda@</P>"), ElementsAre("A", "Inner"));
  EXPECT_THAT(names("delete references = @./sub/part.usda@</P>"), ElementsAre("A"));
}

}  // namespace
}  // namespace meshkiln::test
