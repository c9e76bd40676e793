// meshopt and Draco. The test data is made with each library's encoder.

#include <fmt/core.h>
#include <meshoptimizer.h>

#if MESHKILN_DRACO
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#endif

#include "formats/gltf/fixture.hpp"
#include "formats/gltf/read/draco.hpp"
#include "formats/gltf/read/meshopt.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;

template <class Encode>
std::string encoded(const Encode& encode) {
  std::vector<unsigned char> bytes(4096);
  bytes.resize(encode(bytes.data(), bytes.size()));
  return bytes_of(bytes);
}

std::string encoded_vertices(const std::string& vertices, std::size_t stride) {
  meshopt_encodeVertexVersion(0);
  return encoded([&](unsigned char* out, std::size_t size) {
    return meshopt_encodeVertexBuffer(out, size, vertices.data(), vertices.size() / stride, stride);
  });
}

/// Adds a view whose own range is the triangle of view 0, and whose compressed data is `data`.
void add_compressed(GltfFile& file, const std::string& extension, const std::string& data,
                    const std::string& members) {
  file.view(data, fmt::format("'byteOffset':0,'byteLength':36,'extensions':{{'{}':{{'buffer':0,"
                              "'byteOffset':{},'byteLength':{},'count':3,{}}}}}",
                              extension, file.binary().size(), data.size(), members));
}

GltfFile compressed_positions(const std::string& extension, const std::string& data,
                              const std::string& filter = "NONE") {
  GltfFile file;
  add_compressed(file, extension, data,
                 "'byteStride':12,'mode':'ATTRIBUTES','filter':'" + filter + "'");
  return file.accessor("'bufferView':1,'componentType':5126,'count':3,'type':'VEC3'");
}

const std::string ext = "EXT_meshopt_compression";
const std::string khr = "KHR_meshopt_compression";
const std::string packed_mesh = "'meshes':[{'primitives':[{'attributes':{'POSITION':1}}]}]";
const std::vector<float> packed_positions{1, 2, 3, 4, 5, 6, 7, 8, 9};

Vec3 second_position(const Model& model) { return first_primitive(model).positions()[1]; }

TEST(GltfMeshopt, AttributesAreDecodedUnderEitherName) {
  for (const std::string& extension : {ext, khr}) {
    const GltfFile file =
        compressed_positions(extension, encoded_vertices(bytes_of(packed_positions), 12));
    const Model model = file.load(
        fmt::format("'extensionsRequired':['{}'],{}", extension, packed_mesh), as_stored());
    EXPECT_EQ(second_position(model), (Vec3{4, 5, 6}));
  }
}

TEST(GltfMeshopt, FiltersAreApplied) {
  // An exponent in the top byte, over a mantissa: 3 * 2^1.
  const std::string data =
      encoded_vertices(bytes_of(std::vector<std::uint32_t>(9, 0x01000003)), 12);
  EXPECT_EQ(second_position(
                compressed_positions(ext, data, "EXPONENTIAL").load(packed_mesh, as_stored())),
            (Vec3{6, 6, 6}));
}

TEST(GltfMeshopt, BothIndexModesAreDecoded) {
  const std::vector<unsigned> indices{0, 2, 1};
  const auto read = [&](const std::string& mode, auto* encode) {
    GltfFile file;
    add_compressed(file, ext, encoded([&](unsigned char* out, std::size_t size) {
                     return encode(out, size, indices.data(), indices.size());
                   }),
                   "'byteStride':2,'mode':'" + mode + "'");
    file.accessor("'bufferView':1,'componentType':5123,'count':3,'type':'SCALAR'");
    return indices_of(file.load(one_mesh("", "'indices':1"), as_stored()));
  };
  EXPECT_THAT(read("TRIANGLES", meshopt_encodeIndexBuffer<unsigned>), ElementsAre(0, 2, 1));
  EXPECT_THAT(read("INDICES", meshopt_encodeIndexSequence<unsigned>), ElementsAre(0, 2, 1));
}

TEST(GltfMeshopt, DamagedDataAndImpossibleSettingsAreErrors) {
  const std::string data = encoded_vertices(bytes_of(packed_positions), 12);
  EXPECT_EQ(compressed_positions(ext, data.substr(0, 9)).error(packed_mesh).code,
            Code::corrupt_data);
  EXPECT_EQ(compressed_positions(ext, data, "QUATERNION").error(packed_mesh).code,
            Code::invalid_value);
}

TEST(GltfMeshopt, ViewsThatAreTooLargeTogetherAreRefusedBeforeOneIsDecoded) {
  GltfFile file;
  for (int i = 1; i <= 3; ++i) {
    add_compressed(file, ext, "not valid", "'byteStride':12,'mode':'ATTRIBUTES','count':100000000");
    file.accessor(fmt::format("'bufferView':{},'componentType':5126,'count':3,'type':'VEC3'", i));
  }
  EXPECT_EQ(detail_of<LimitExceeded>(file.error(one_mesh("'_A':1,'_B':2,'_C':3"))).limit,
            "decoded_bytes");
}

TEST(GltfMeshopt, TrianglesUnderTheOlderHeaderAreDecoded) {
  // Fans around vertex 0, whose rim comes back from ever further down the list of recent vertices.
  std::vector<unsigned> indices;
  for (unsigned rim = 10, first = 1; rim < 18; first += rim++) {
    for (unsigned i = 0; i < rim; ++i) {
      indices.insert(indices.end(), {0, first + i, first + (i + 1) % rim});
    }
  }
  meshopt_encodeIndexVersion(0);
  const std::string data = encoded([&](unsigned char* out, std::size_t size) {
    return meshopt_encodeIndexBuffer(out, size, indices.data(), indices.size());
  });
  ASSERT_EQ(data[0], '\xE0');
  const Bytes decoded = value_of(gltf::read::decode_meshopt(
      {.count = indices.size(), .stride = 4, .mode = "TRIANGLES"}, to_bytes(data).span(), {}));
  // A triangle may start at any of its corners.
  const auto* corners = reinterpret_cast<const unsigned*>(decoded.data());
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    EXPECT_TRUE(std::is_permutation(corners + i, corners + i + 3, &indices[i])) << i;
  }
}

/// Accessors 1 and 2 have no view. View 1 holds `data`.
GltfFile draco_file(const std::string& data) {
  return GltfFile()
      .view(data)
      .accessor("'componentType':5126,'count':3,'type':'VEC3'")
      .accessor("'componentType':5121,'count':3,'type':'VEC4','normalized':true");
}

std::string draco_mesh(const std::string& attributes, const std::string& ids) {
  return "'meshes':[{'primitives':[{'attributes':{" + attributes +
         "},'extensions':{'KHR_draco_mesh_compression':{'bufferView':1,'attributes':{" + ids +
         "}}}}]}]";
}

#if MESHKILN_DRACO

enum class DracoKind : std::uint8_t { edgebreaker, sequential, points };

std::string draco_triangle(DracoKind kind = DracoKind::edgebreaker, bool with_metadata = false) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const int position =
      builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const int color = builder.AddAttribute(draco::GeometryAttribute::COLOR, 4, draco::DT_UINT8);
  const std::array<std::uint8_t, 4> red{255, 0, 0, 255};
  builder.SetAttributeValuesForFace(position, draco::FaceIndex(0), packed_positions.data(),
                                    &packed_positions[3], &packed_positions[6]);
  builder.SetAttributeValuesForFace(color, draco::FaceIndex(0), &red, &red, &red);
  const std::unique_ptr<draco::Mesh> triangle = builder.Finalize();
  if (with_metadata) {
    auto metadata = std::make_unique<draco::GeometryMetadata>();
    metadata->AddEntryString("name", "triangle");
    triangle->AddMetadata(std::move(metadata));
  }
  draco::Encoder encoder;
  encoder.SetEncodingMethod(kind == DracoKind::edgebreaker ? draco::MESH_EDGEBREAKER_ENCODING
                                                           : draco::MESH_SEQUENTIAL_ENCODING);
  draco::EncoderBuffer buffer;
  const draco::Status status = kind == DracoKind::points
                                   ? encoder.EncodePointCloudToBuffer(*triangle, &buffer)
                                   : encoder.EncodeMeshToBuffer(*triangle, &buffer);
  if (!status.ok()) end_test("encoding");
  return {buffer.data(), buffer.size()};
}

TEST(GltfDraco, AttributesAndIndicesAreDecodedBesideOrdinaryOnes) {
  const Model model =
      draco_file(draco_triangle())
          .load(draco_mesh("'POSITION':1,'COLOR_0':2,'NORMAL':0", "'COLOR_0':1,'POSITION':0"));
  const Primitive& primitive = first_primitive(model);
  EXPECT_THAT(by_corner(primitive, primitive.positions()),
              testing::UnorderedElementsAre(Vec3{1, 2, 3}, Vec3{4, 5, 6}, Vec3{7, 8, 9}));
  EXPECT_EQ(primitive.colors()[0], (Vec4{1, 0, 0, 1}));
  EXPECT_EQ(primitive.normals()[1], (Vec3{1, 0, 0}));
}

TEST(GltfDraco, DequantizingHereGivesWhatAnUnfusedDracoGives) {
  constexpr int faces = 50;
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(faces);
  using enum draco::GeometryAttribute::Type;
  draco::Encoder encoder;
  for (const auto kind : {POSITION, NORMAL, TEX_COORD}) {
    const int id = builder.AddAttribute(kind, kind == TEX_COORD ? 2 : 3, draco::DT_FLOAT32);
    encoder.SetAttributeQuantization(kind, 11);
    for (std::uint32_t face = 0; face < faces; ++face) {
      const float t = static_cast<float>(face) * 0.37f - 7;
      const std::array corners{normalize(Vec3{t, 1, 2}), normalize(Vec3{3, t, -1}),
                               normalize(Vec3{-2, 5, t})};
      builder.SetAttributeValuesForFace(id, draco::FaceIndex(face), corners.data(), &corners[1],
                                        &corners[2]);
    }
  }
  draco::EncoderBuffer buffer;
  ASSERT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());

  const auto data = std::as_bytes(std::span(buffer.data(), buffer.size()));
  const std::array<gltf::read::DracoAttribute, 3> wanted{{{2}, {0}, {1}}};
  const auto theirs = value_of(gltf::read::decode_draco(data, wanted, {}, false));
  const auto ours = value_of(gltf::read::decode_draco(data, wanted, {}, true));
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    ASSERT_EQ(ours.attributes[i].format, theirs.attributes[i].format);
    for (std::size_t vertex = 0; vertex < theirs.attributes[i].count; ++vertex) {
      EXPECT_THAT(ours.attributes[i].view<Vec3>()[vertex],
                  near(theirs.attributes[i].view<Vec3>()[vertex],
                       gltf::read::draco_may_be_fused ? 1e-6f : 0));
    }
  }
}

TEST(GltfDraco, TheCountsInTheHeaderMeetTheLimitsBeforeAnythingIsDecoded) {
  const std::string members = draco_mesh("'POSITION':1", "'POSITION':0");
  for (const DracoKind kind : {DracoKind::edgebreaker, DracoKind::sequential, DracoKind::points}) {
    for (const bool with_metadata : {false, true}) {
      const std::string data = draco_triangle(kind, with_metadata);
      // Without its end it cannot be decoded.
      const GltfFile file = draco_file(data.substr(0, data.size() - 30));
      EXPECT_EQ(file.error(members).code, Code::corrupt_data);
      const auto few = detail_of<LimitExceeded>(file.error(members, {.limits = {.elements = 2}}));
      EXPECT_EQ(std::tuple(few.limit, few.needed), std::tuple("elements", 3U));
      const auto small =
          detail_of<LimitExceeded>(file.error(members, {.limits = {.decoded_bytes = 35}}));
      EXPECT_EQ(std::tuple(small.limit, small.needed),
                std::tuple("decoded_bytes", kind == DracoKind::points ? 36U : 48U));
    }
  }
}

TEST(GltfDraco, DamagedDataIsAnError) {
  const Diagnostic error =
      draco_file(draco_triangle().substr(0, 20)).error(draco_mesh("'POSITION':1", "'POSITION':0"));
  EXPECT_EQ(error.code, Code::corrupt_data);
  EXPECT_EQ(error.where.pointer, "/meshes/0/primitives/0");
  EXPECT_EQ(draco_file(draco_triangle()).error(draco_mesh("'POSITION':1", "'POSITION':9")).code,
            Code::corrupt_data);
}

#else

TEST(GltfDraco, ABuildWithoutItReadsTheFallbackOrNamesTheOption) {
  const GltfFile file = draco_file("DRACO");
  EXPECT_EQ(second_position(file.load(draco_mesh("'POSITION':0", "'POSITION':0"), as_stored())),
            (Vec3{1, 0, 0}));
  const Diagnostic error = file.error(draco_mesh("'POSITION':1", "'POSITION':0"));
  EXPECT_EQ(detail_of<FeatureDisabled>(error).option, "MESHKILN_DRACO");
}

#endif

}  // namespace
}  // namespace meshkiln::test
