#include <libdeflate.h>

#include <random>

#include "core/parallel.hpp"
#include "formats/collada/documents.hpp"
#include "support/images.hpp"
#include "support/scratch.hpp"
#include "support/zip.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string plain = document(geometry("0 0 0  1.5 0 0  0 1 0"));

float width_of(const std::string& text, const std::string& name = "model.dae") {
  return world_bounds(load_text(name, text).scene).max.x;
}

std::string deflated(const std::string& text) {
  libdeflate_compressor* compressor = libdeflate_alloc_compressor(6);
  std::string packed(libdeflate_deflate_compress_bound(compressor, text.size()), '\0');
  packed.resize(libdeflate_deflate_compress(compressor, text.data(), text.size(), packed.data(),
                                            packed.size()));
  libdeflate_free_compressor(compressor);
  return packed;
}

std::string zipped(const Files& files) { return zip_of(files, {.deflate = deflated}); }

const std::string textured =
    "<library_images><image id='i'><init_from>../Maps/wood.png</init_from></image></library_images>"
    "<library_effects><effect id='e'><profile_COMMON><technique><phong><diffuse>"
    "<texture "
    "texture='i'/></diffuse></phong></technique></profile_COMMON></effect></library_effects>"
    "<library_materials><material id='slot'><instance_effect "
    "url='#e'/></material></library_materials>";

const std::string mapped_triangle = tag(
    "triangles", corner_input + input("TEXCOORD", "points") + "<p>0 1 2</p>", "material='slot'");

TEST(ColladaText, EncodingsDecimalCommasAndPrefixesDoNotMatter) {
  std::string utf16 = "\xFF\xFE";
  for (const char c : plain) utf16 += {c, '\0'};
  std::string prefixed;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    prefixed += plain[i];
    const bool starts_name =
        plain[i] == '<' ? std::isalpha(plain[i + 1]) != 0 : plain[i] == '/' && plain[i - 1] == '<';
    if (starts_name) prefixed += "ns0:";
  }
  const std::string padding(300, ' ');
  const std::string comment = padding + "<!-- <p>" + padding + "-->";
  for (const std::string& text :
       {utf16, "\xEF\xBB\xBF" + plain, prefixed, replaced(prefixed, "1.5", padding + "1.5"),
        replaced(plain, "1.5", "1,5"), replaced(plain, "1.5", "+15E-1,"),
        replaced(plain, "1.5", comment + " 1.5"), replaced(plain, "1.5", padding + "&#10;1.5"),
        replaced(plain, "1.5", "<![CDATA[1.5]]>"), replaced(plain, "1.4.1", "1.5.0")}) {
    EXPECT_EQ(width_of(text), 1.5f);
  }
  EXPECT_EQ(load_text("renamed.xml", plain).format, "collada");
}

TEST(ColladaText, NamesInLatin1BecomeUtf8) {
  EXPECT_EQ(load_dae(replaced(plain, "id='thing'", "name='T\xFCr &amp; Tor'")).scene.nodes[0].name,
            "T\xC3\xBCr & Tor");
}

std::string declaring(const std::string& encoding, const std::string& name) {
  return replaced(replaced(plain, "'1.0'", "'1.0' encoding='" + encoding + "'"), "id='thing'",
                  "name='" + name + "'");
}

TEST(ColladaText, TheDeclaredCodePageComesBeforeTheOption) {
  const Model model = load_dae(declaring("windows-1251", "\xC4\xE2"), {.encoding = "gbk"});
  EXPECT_EQ(model.scene.nodes[0].name, "Дв");
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_EQ(load_dae(declaring("Shift_JIS", "\x95\x5C")).scene.nodes[0].name, "表");
  EXPECT_EQ(load_dae(declaring("ISO-8859-1", "Tür")).scene.nodes[0].name, "Tür");
}

TEST(ColladaText, AWrongOrUnknownDeclarationNeedsTheOption) {
  for (const char* declared : {"utf-8", "klingon"}) {
    const std::string text = declaring(declared, "\xD7\xA9\xC7\xBD\xCE\xDD");
    EXPECT_EQ(load_dae(text, {.encoding = "gbk"}).scene.nodes[0].name, "砖墙屋");
    const Model model = load_dae(text);
    ASSERT_THAT(codes_of(model.warnings), ElementsAre(Code::text_not_utf8));
    EXPECT_EQ(model.warnings[0].where.line, 2);
  }
}

TEST(ColladaText, EscapedPathsAndArchivedNamesFollowTheCodePage) {
  const std::string archive =
      zipped({{"a.dae", document(replaced(textured, "../Maps/wood", "%95%5C") +
                                 geometry(three_points, mapped_triangle))},
              {"\x95\x5C.png", png_file(1, {grey(9)})}});
  const Model model = load_text("a.zae", archive, {.encoding = "shift_jis"});
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_EQ(model.scene.images.at(0).name, "表");
}

TEST(ColladaText, AutodesksEscapesAreDecodedInNames) {
  const auto name_of_node = [](const std::string& id, const std::string& encoding = "") {
    return load_dae(replaced(plain, "thing", id), {.encoding = encoding}).scene.nodes[0].name;
  };
  EXPECT_EQ(name_of_node("PostFBXASC032FBXASC03525"), "Post #25");
  EXPECT_EQ(name_of_node("TFBXASC195FBXASC188r"), "Tür");
  EXPECT_EQ(name_of_node("FBXASC206FBXASC221", "gbk"), "屋");
  EXPECT_EQ(name_of_node("FBXASC256FBXASC000FBXASC03"), "FBXASC256FBXASC000FBXASC03");

  const Model model =
      load_dae(replaced_all(document(textured + geometry()), "slot", "OldFBXASC032oak"));
  EXPECT_EQ(model.scene[first_primitive(model).material].name, "Old oak");
}

TEST(ColladaText, EntitiesAreNeverResolved) {
  const Scratch scratch;
  const std::string doctype = "<!DOCTYPE COLLADA [<!ENTITY outer SYSTEM 'file://" +
                              scratch.write("note.txt", "private") + "'><!ENTITY inner 'x'>]>";
  const std::string text = replaced(replaced(plain, "<COLLADA", doctype + "<COLLADA"), "id='thing'",
                                    "name='&outer;&inner;'");
  EXPECT_EQ(value_of(load(scratch.write("model.dae", text))).scene.nodes[0].name, "&outer;&inner;");
}

TEST(ColladaText, LongListsAreTheSameOnAnyNumberOfThreads) {
  constexpr std::uint32_t count = 30'000;
  std::string positions;
  std::string corners;
  for (std::uint32_t i = 0; i < count; ++i) {
    positions += std::to_string(i) + ".25 -1e-2\t" + std::to_string(i % 7) + "\r\n";
    corners += std::to_string(count - 1 - i) + "     ";
  }
  const std::string text =
      document(geometry(positions, tag("lines", corner_input + tag("p", corners))));
  for (const Executor* executor : {&serial_executor(), &executor_or_default(nullptr)}) {
    const Model model = load_dae(text, {.executor = executor});
    const std::vector<Vec3> points =
        by_corner(first_primitive(model), first_primitive(model).positions());
    ASSERT_EQ(points.size(), count);
    for (std::uint32_t i = 0; i < count; ++i) {
      ASSERT_EQ(points[count - 1 - i],
                (Vec3{static_cast<float>(i) + 0.25f, -0.01f, static_cast<float>(i % 7)}));
    }
  }
  const Diagnostic error = load_error("model.dae", replaced(text, "\n29000.25", "\n29000.2x"));
  EXPECT_EQ(error.code, Code::syntax_error);
  EXPECT_THAT(error.message, HasSubstr("'29000.2x'"));
  EXPECT_EQ(error.where.line, 29'002);
  EXPECT_EQ(load_error("model.dae", replaced(text, "</mesh>", "</mush>")).where.line, count + 2);
}

TEST(ColladaErrors, WhatIsNotColladaIsRefusedWithItsReason) {
  EXPECT_EQ(load_error("a.dae", "<html><body/></html>").code, Code::unrecognised_content);
  EXPECT_EQ(load_error("a.dae", "hello").code, Code::unrecognised_content);
  EXPECT_EQ(load_error("a.dae", replaced(plain, "1.4.1", "1.3.1")).code, Code::unsupported_version);
  EXPECT_THAT(load_error("a.dae", plain.substr(0, 200)).message, HasSubstr("ends before"));
}

TEST(ColladaErrors, BrokenReferencesAreWarnings) {
  const Model model = load_dae(document(
      geometry(),
      node("thing", "<instance_node url='parts.dae#door'/><instance_geometry url='#gone'/>")));
  EXPECT_THAT(codes_of(model.warnings),
              ElementsAre(Code::invalid_reference, Code::invalid_reference));
}

std::string placing(const std::string& url, const std::string& kind = "node") {
  return document("", node("thing", "<instance_" + kind + " url='" + url + "'/>"));
}

TEST(ColladaNeighbours, APartBringsItsOwnMaterialsAndImages) {
  const std::string bound =
      tag("instance_geometry",
          "<bind_material><technique_common><instance_material symbol='slot' target='#slot'/>"
          "</technique_common></bind_material>",
          "url='#shape'");
  // The model has a geometry of the same ID, and the part's list is long enough to be cut out.
  const Model model =
      load_files({{"a.dae", document(geometry(), node("thing",
                                                      "<translate>5 0 0</translate><instance_node "
                                                      "url='parts/big/my%20bolt.dae#bolt'/>"))},
                  {"parts/big/my bolt.dae",
                   document(textured + geometry("0 0 0  2 0 0  0 1 0" + std::string(300, ' '),
                                                mapped_triangle),
                            node("bolt", bound))},
                  {"parts/Maps/wood.png", png_file(1, {grey(9)})}});
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_EQ(world_bounds(model.scene).max.x, 7);
  EXPECT_THAT(model.files, ElementsAre("a.dae", "parts/Maps/wood.png", "parts/big/my bolt.dae"));
}

TEST(ColladaNeighbours, EachFileKeepsItsUnitAndUpAxis) {
  const std::string part = document("<asset><unit meter='0.5'/><up_axis>Z_UP</up_axis></asset>" +
                                    geometry("0 0 0  2 0 0  0 0 6"));
  for (const std::string& text : {placing("b.dae#thing"), placing("b.dae#shape", "geometry")}) {
    const std::string in_tenths =
        replaced(text, "<library_visual", "<asset><unit meter='0.1'/></asset><library_visual");
    const Scene scene = load_files({{"a.dae", in_tenths}, {"b.dae", part}}).scene;
    EXPECT_THAT(world_bounds(scene).max, near(Vec3{1, 3, 0}));
  }
}

TEST(ColladaNeighbours, FilesMayReferToEachOtherButNodesNot) {
  const std::string back = placing("a.dae#shape", "geometry");
  const std::string first =
      document(geometry(), node("thing", "<instance_node url='b.dae#thing'/>"));
  EXPECT_EQ(world_bounds(load_files({{"a.dae", first}, {"b.dae", back}}).scene).max.x, 1);
  EXPECT_EQ(error_of(try_load({{"a.dae", first}, {"b.dae", placing("a.dae#thing")}})).code,
            Code::invalid_hierarchy);
}

TEST(ColladaNeighbours, ARefusedOrBrokenFileCostsOnlyItsPart) {
  const Model outside = load_files({{"in/a.dae", placing("../b.dae#thing")}, {"b.dae", plain}});
  EXPECT_THAT(codes_of(outside.warnings), ElementsAre(Code::side_file_refused, Code::empty_scene));
  EXPECT_THAT(outside.scene.meshes, IsEmpty());

  const Model broken =
      load_files({{"a.dae", placing("b.dae#thing")}, {"b.dae", plain.substr(0, 200)}});
  ASSERT_THAT(codes_of(broken.warnings), ElementsAre(Code::syntax_error, Code::empty_scene));
  EXPECT_EQ(broken.warnings[0].where.file, "b.dae");
}

TEST(ColladaNeighbours, LimitsHoldInEveryFile) {
  const std::string deep = document(geometry(), node("thing", node("a", node("b", draw_shape))));
  const Diagnostic error = error_of(
      try_load({{"a.dae", placing("b.dae#b")}, {"b.dae", deep}}, {.limits = {.nodes = 2}}));
  EXPECT_EQ(error.code, Code::limit_exceeded);
  EXPECT_EQ(error.where.file, "b.dae");
}

TEST(ColladaLimits, LoadingCanBeCancelled) {
  for (const std::string& bytes : {plain, zipped({{"a.dae", plain}})}) {
    EXPECT_EQ(
        load_error("a.zae", bytes, {.progress = [](float done) { return done < 0.15f; }}).code,
        Code::cancelled);
  }
}

TEST(ColladaArchives, TheManifestNamesTheDocumentAndImagesComeFromInside) {
  const std::string archive =
      zipped({{"a.dae", plain},
              {"models/my model.dae", document(textured + geometry())},
              {"maps/wood.png", png_file(1, {grey(9)})},
              {"manifest.xml", "<dae_root>./models/my%20model.dae#stage</dae_root>"}});
  const Scene scene = load_text("shop/chair.zae", archive).scene;
  EXPECT_EQ(world_bounds(scene).max.x, 1);
  EXPECT_EQ(as_text(scene.images.at(0).data.span()), png_file(1, {grey(9)}));
  EXPECT_THAT(scene.images[0].path, IsEmpty());
  EXPECT_EQ(width_of(zipped({{"a/b.dae", document(geometry())}, {"z.DAE", plain}}), "a.zae"), 1.5f);
}

TEST(ColladaArchives, ASmallArchiveMayBeZip64) {
  const Files files{{"read.me", "x"}, {"b.dae", plain}};
  EXPECT_EQ(width_of(zip_of(files, {.deflate = deflated, .zip64 = true}), "a.zae"), 1.5f);
  EXPECT_EQ(width_of(zip_of(files, {.zip64 = true}), "a.zae"), 1.5f);
}

TEST(ColladaArchives, AKmzGivesTheFirstModelOfItsKml) {
  const std::string placed =
      "<Placemark><Model><Link><href>models/hut.dae</href></Link></Model></Placemark>";
  const auto kmz_of = [&](const std::string& placemarks) {
    return zipped({{"doc.kml", tag("kml", placemarks)},
                   {"a.dae", document(geometry())},
                   {"models/hut.dae", plain}});
  };
  EXPECT_EQ(width_of(kmz_of(placed), "hut.kmz"), 1.5f);
  EXPECT_THAT(codes_of(load_text("hut.kmz", kmz_of(placed + placed)).warnings),
              ElementsAre(Code::feature_dropped));
}

TEST(ColladaArchives, AKmzOfPlacemarksIsAnEmptyScene) {
  const Model model = load_text("a.kmz", zipped({{"doc.kml", "<kml><Placemark/></kml>"}}));
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::empty_scene));
}

TEST(ColladaArchives, AllThatIsUnpackedIsOnePiece) {
  const std::string part =
      document("<library_nodes><node id='n'/></library_nodes>") + std::string(40'000, ' ');
  const std::string whole =
      document("", "<node><instance_node url='b.dae#n'/><instance_node url='c.dae#n'/></node>");
  const std::string archive = zipped({{"a.dae", whole}, {"b.dae", part}, {"c.dae", part}});
  EXPECT_THAT(load_text("a.zae", archive, {.limits = {.decoded_bytes = 90'000}}).scene.nodes,
              testing::SizeIs(3));
  EXPECT_EQ(load_error("a.zae", archive, {.limits = {.decoded_bytes = 50'000}}).code,
            Code::limit_exceeded);
}

TEST(ColladaArchives, FaultsNameTheFileInside) {
  EXPECT_EQ(load_error("a.zae", zipped({{"read.me", "x"}})).code, Code::unrecognised_content);
  EXPECT_EQ(load_error("a.zae", zipped({{"b.dae", plain}}).substr(0, 100)).code,
            Code::corrupt_data);
  EXPECT_EQ(load_error("a.zae", zipped({{"b.dae", plain.substr(0, 99)}})).where.file,
            "a.zae/b.dae");
  const std::string swollen = zipped({{"b.dae", plain + std::string(100'000, ' ')}});
  const Diagnostic excess = load_error("a.zae", swollen, {.limits = {.decoded_bytes = 50'000}});
  EXPECT_EQ(excess.code, Code::limit_exceeded);
  EXPECT_EQ(excess.where.file, "a.zae/b.dae");
}

std::string everything() {
  const std::string holed = tag(
      "polygons", corner_input + input("TEXCOORD", "points") + "<ph><p>0 1 2</p><h>0 2 1</h></ph>");
  const std::string joints =
      "<node id='rig' sid='upper'><translate sid='t'>0 1 0</translate><rotate sid='r'>0 0 1 "
      "0</rotate>"
      "<node sid='lower'><skew>9 1 0 0 0 1 0</skew></node></node>";
  return document(
      "<asset><unit meter='0.1'/><up_axis>Z_UP</up_axis></asset>" + textured +
          geometry(three_points, one_triangle + holed) + morph() +
          skin("morph", "1 2 0", "0 0 0 0 1 1") + animation("a", "rig/r.ANGLE", "0 1", "0 90") +
          animation("b", "amounts(0)", "0 1", "0 1", "STEP"),
      joints + node("thing", "<instance_controller url='#skin'/><instance_node url='#rig'/>"));
}

/// `try_load` validates whatever loads.
void expect_scene_or_coded_error(const std::string& name, const std::string& bytes) {
  const Result<Model> model = try_load({{name, bytes}});
  if (model) return;
  EXPECT_NE(model.error().code, Code::internal_error) << model.error();
  EXPECT_NE(model.error().code, Code::out_of_memory) << model.error();
}

TEST(ColladaDamage, EveryTruncationIsRefused) {
  for (const std::string& whole : {everything(), zipped({{"a.dae", everything()}})}) {
    ASSERT_EQ(load_text("a.zae", whole).scene.clips.size(), 1);
    for (std::size_t size = 1; size + 4 < whole.size(); size += 7) {
      EXPECT_NE(load_error("a.zae", whole.substr(0, size)).code, Code::internal_error) << size;
    }
  }
}

TEST(ColladaDamage, FlippedBytesGiveAValidSceneOrAnError) {
  std::mt19937 random(1);
  for (const std::string& whole :
       {everything(), zipped({{"a.dae", everything()}}),
        zip_of({{"a.dae", plain}}, {.deflate = deflated, .zip64 = true})}) {
    for (int round = 0; round < 600; ++round) {
      std::string bytes = whole;
      bytes[random() % bytes.size()] ^= static_cast<char>(1U << random() % 8);
      expect_scene_or_coded_error("a.zae", bytes);
    }
  }
}

TEST(ColladaDamage, WildNumbersGiveAValidSceneOrAnError) {
  const std::array<const char*, 10> wild{"-1",    "7",   "4294967295", "3e38", "-3e38",
                                         "1e-44", "NaN", "INF",        "",     "1 1"};
  const std::string whole = everything();
  std::mt19937 random(2);
  for (int round = 0; round < 1000; ++round) {
    std::string text = whole;
    for (int change = 0; change < 3; ++change) {
      const std::size_t at = text.find_first_of("0123456789", random() % text.size());
      if (at != std::string::npos) text.replace(at, 1, wild.at(random() % wild.size()));
    }
    expect_scene_or_coded_error("a.dae", text);
  }
}

}  // namespace
}  // namespace meshkiln::test
