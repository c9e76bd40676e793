#include "untrusted/models.hpp"

#include <fmt/core.h>

#include <cstdint>

#include "meshkiln/save.hpp"
#include "support/zip.hpp"

namespace meshkiln::test {
namespace {

template <class... Numbers>
std::string raw(Numbers... numbers) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
  return bytes;
}

std::string fbx_text(const std::string& geometry, const std::string& more_objects = {},
                     const std::string& more_connections = {}) {
  return "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
         "GlobalSettings: {\nProperties70: {\nP: \"UnitScaleFactor\", \"\", \"\", \"\",100\n}\n}\n"
         "Objects: {\nModel: 1, \"Model::A\", \"Mesh\" {\n}\n"
         "Geometry: 2, \"Geometry::\", \"Mesh\" {\n" +
         geometry + "}\n" + more_objects + "}\nConnections: {\nC: \"OO\",1,0\nC: \"OO\",2,1\n" +
         more_connections + "}\n";
}

std::string dae_text(const std::string& points, const std::string& corners,
                     const std::string& libraries = {}, const std::string& uv_input = {}) {
  return "<COLLADA version='1.4.1'>" + libraries +
         "<library_geometries><geometry id='g'><mesh><source id='p'><float_array id='a'>" + points +
         "</float_array><technique_common><accessor source='#a' stride='3'><param name='X'/>"
         "<param name='Y'/><param name='Z'/></accessor></technique_common></source>"
         "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices><triangles" +
         (libraries.empty() ? "" : " material='m'") +
         "><input semantic='VERTEX' source='#v' offset='0'/>" + uv_input + "<p>" + corners +
         "</p></triangles></mesh></geometry></library_geometries><library_visual_scenes>"
         "<visual_scene id='s'><node><instance_geometry url='#g'/></node></visual_scene>"
         "</library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>";
}

std::string usda_text(const std::string& points, std::size_t triangles, const std::string& corners,
                      const std::string& more = {}) {
  std::string counts;
  for (std::size_t i = 0; i < triangles; ++i) counts += "3,";
  return "#usda 1.0\n(metersPerUnit = 1)\ndef Mesh 'A' {\npoint3f[] points = [" + points +
         "]\nint[] faceVertexCounts = [" + counts + "]\nint[] faceVertexIndices = [" + corners +
         "]\ntoken subdivisionScheme = 'none'\n" + more + "}\n";
}

std::string package_3mf(const std::string& vertices, const std::string& triangles) {
  return zip_of({{"3D/3dmodel.model",
                  "<model unit='meter'><resources><object id='1'><mesh><vertices>" + vertices +
                      "</vertices><triangles>" + triangles +
                      "</triangles></mesh></object></resources><build><item objectid='1'/></build>"
                      "</model>"}});
}

std::string ply_header(const char* format, std::size_t vertices, std::size_t faces) {
  return fmt::format(
      "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
      "property float z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
      format, vertices, faces);
}

}  // namespace

std::vector<Files> textured_models(const std::string& folder, const std::string& texture) {
  const std::string gltf =
      R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "meshes": [{"primitives": [)"
      R"({"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}], "accessors": [)"
      R"({"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},)"
      R"({"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"}],)"
      R"("bufferViews": [{"buffer": 0, "byteLength": 36}],)"
      R"("buffers": [{"uri": "a.bin", "byteLength": 36}], "textures": [{"source": 0}],)"
      R"("materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],)"
      R"("images": [{"uri": ")" +
      texture + "\"}]}";
  const std::string fbx = fbx_text(
      "Vertices: *9 {\na: 0,0,0,0.5,0,0,0,1,0\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n"
      "LayerElementUV: 0 {\nMappingInformationType: \"AllSame\"\n"
      "ReferenceInformationType: \"Direct\"\nUV: *2 {\na: 0,0\n}\n}\n",
      "Material: 3, \"Material::Paint\", \"\" {\n}\n"
      "Texture: 4, \"Texture::\", \"\" {\nRelativeFilename: \"" +
          texture + "\"\n}\n",
      "C: \"OO\",3,1\nC: \"OP\",4,3,\"DiffuseColor\"\n");
  const std::string dae = dae_text(
      "0 0 0 0.5 0 0 0 1 0", "0 1 2",
      "<library_images><image id='i'><init_from>" + texture +
          "</init_from></image></library_images><library_effects><effect id='e'><profile_COMMON>"
          "<technique><phong><diffuse><texture texture='i'/></diffuse></phong></technique>"
          "</profile_COMMON></effect></library_effects><library_materials><material id='m'>"
          "<instance_effect url='#e'/></material></library_materials>",
      "<input semantic='TEXCOORD' source='#p' offset='0'/>");
  const std::string ply = "ply\nformat ascii 1.0\ncomment TextureFile " + texture +
                          "\nelement vertex 3\nproperty float x\nproperty float y\n"
                          "property float z\nproperty float s\nproperty float t\nelement face 1\n"
                          "property list uchar int vertex_indices\nend_header\n"
                          "0 0 0 0 0\n0.5 0 0 1 0\n0 1 0 0 1\n3 0 1 2\n";
  const std::string usda = usda_text(
      "(0,0,0), (0.5,0,0), (0,1,0)", 1, "0,1,2",
      "texCoord2f[] primvars:st = [(0,0)]\nrel material:binding = </A/Paint>\n"
      "def Material 'Paint' {\ntoken outputs:surface.connect = </A/Paint/Surface.outputs:surface>\n"
      "def Shader 'Surface' {\ntoken info:id = 'UsdPreviewSurface'\n"
      "color3f inputs:diffuseColor.connect = </A/Paint/Map.outputs:rgb>\n}\n"
      "def Shader 'Map' {\ntoken info:id = 'UsdUVTexture'\nasset inputs:file = @" +
          texture + "@\n}\n}\n");
  std::string archived = dae;
  if (!texture.starts_with('/') && texture.find(':') == std::string::npos) {
    archived.insert(archived.find(texture), "../");
  }
  return {{{folder + "a.obj",
            "mtllib a.mtl\nusemtl Paint\nv 0 0 0\nv 0.5 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"},
           {folder + "a.mtl", "newmtl Paint\nmap_Kd " + texture + "\n"}},
          {{folder + "a.gltf", gltf},
           {folder + "a.bin", raw(0.0f, 0.0f, 0.0f, 0.5f, 0.0f, 0.0f, 0.0f, 1.0f, 0.0f)}},
          {{folder + "a.fbx", fbx}},
          {{folder + "a.dae", dae}},
          {{folder + "a.zae", zip_of({{"a.dae", archived}})}},
          {{folder + "a.ply", ply}},
          {{folder + "a.usda", usda}}};
}

std::string gltf_with_buffer(const std::string& uri) {
  return R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],)"
         R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}],)"
         R"("accessors": [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3"}],)"
         R"("bufferViews": [{"buffer": 0, "byteLength": 12}],)"
         R"("buffers": [{"byteLength": 12, "uri": ")" +
         uri + "\"}]}";
}

Files strips(std::size_t quads) {
  const std::size_t vertices = 2 * quads + 2;
  const std::size_t faces = 2 * quads;
  const auto x = [](std::size_t i) { return static_cast<float>(i - i % 2) / 4; };
  const auto y = [](std::size_t i) { return static_cast<float>(i % 2); };
  const auto spaced = [&](std::size_t i) { return fmt::format("{} {} 0\n", x(i), y(i)); };

  std::string obj;
  std::string points;
  std::string listed;
  std::string tuples;
  std::string vertex_elements;
  std::string binary_ply = ply_header("binary_little_endian", vertices, faces);
  for (std::size_t i = 0; i < vertices; ++i) {
    obj += "v " + spaced(i);
    points += spaced(i);
    listed += fmt::format("{}{},{},0", i == 0 ? "" : ",", x(i), y(i));
    tuples += fmt::format("({}, {}, 0), ", x(i), y(i));
    vertex_elements += fmt::format("<vertex x='{}' y='{}' z='0'/>\n", x(i), y(i));
    binary_ply += raw(x(i), y(i), 0.0f);
  }

  std::string ply = ply_header("ascii", vertices, faces) + points;
  std::string stl = "solid strip\n";
  std::string binary_stl = std::string(80, ' ') + raw(static_cast<std::uint32_t>(faces));
  std::string corners;
  std::string polygons;
  std::string indices;
  std::string triangle_elements;
  for (std::uint32_t a = 0; a < faces; ++a) {
    const std::uint32_t b = a + 2 - a % 2;
    const std::uint32_t c = a + 1 + a % 2;
    obj += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
    ply += fmt::format("3 {} {} {}\n", a, b, c);
    binary_ply += '\3' + raw(a, b, c);
    corners += fmt::format("{} {} {} ", a, b, c);
    polygons += fmt::format("{}{},{},-{}", a == 0 ? "" : ",", a, b, c + 1);
    indices += fmt::format("{}, {}, {}, ", a, b, c);
    triangle_elements += fmt::format("<triangle v1='{}' v2='{}' v3='{}'/>\n", a, b, c);
    stl += fmt::format(
        "facet normal 0 0 1\nouter loop\nvertex {}vertex {}vertex {}endloop\nendfacet\n", spaced(a),
        spaced(b), spaced(c));
    binary_stl += raw(0.0f, 0.0f, 1.0f, x(a), y(a), 0.0f, x(b), y(b), 0.0f, x(c), y(c), 0.0f,
                      std::uint16_t{0});
  }
  const std::string fbx =
      fbx_text(fmt::format("Vertices: *{} {{\na: {}\n}}\nPolygonVertexIndex: *{} {{\na: {}\n}}\n",
                           3 * vertices, listed, 3 * faces, polygons));
  // Without normals, so that the reader has work to do.
  const Encoded glb = value_of(to_glb(load_text("a.obj", obj, {.fill_normals = false}).scene));
  const std::string dae = dae_text(points, corners);
  return {{"strip.obj", obj},
          {"strip.glb", std::string(as_text(glb.bytes.span()))},
          {"strip.fbx", fbx},
          {"strip.dae", dae},
          {"strip.zae", zip_of({{"strip.dae", dae}})},
          {"text.stl", stl + "endsolid\n"},
          {"binary.stl", binary_stl},
          {"text.ply", ply},
          {"binary.ply", binary_ply},
          {"strip.usda", usda_text(tuples, faces, indices)},
          {"strip.3mf", package_3mf(vertex_elements, triangle_elements)}};
}

std::string write_all(const Scratch& scratch, const Files& files) {
  for (const auto& [name, contents] : files) scratch.write(name, contents);
  return scratch / files.at(0).first;
}

}  // namespace meshkiln::test
