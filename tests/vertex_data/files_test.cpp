// Getting data out of real files, through the library and the command.

#include <array>
#include <future>

#include "meshkiln/checks.hpp"
#include "meshkiln/file_system.hpp"
#include "meshkiln/flat.hpp"
#include "meshkiln/flatten.hpp"
#include "meshkiln/vertex_details.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

/// Position, normal, UV and base colour.
using Corner = std::array<float, 12>;

struct Drawn {
  std::vector<Corner> corners;
  double area = 0;
};

Drawn drawn_by(const std::string& sample) {
  const Scene scene = load_sample(sample).scene;
  const FlatScene flat = value_of(flatten(scene));
  Drawn drawn;
  for (std::size_t i = 0; i < flat.triangles.size(); ++i) {
    const std::uint32_t vertex = flat.triangles[i];
    const Vec3 p = flat.positions[vertex];
    const Vec3 n = flat.normals[vertex];
    const Vec2 uv = flat.uvs[vertex];
    const Vec4 color = scene[flat.triangle_materials[i / 3]].base_color;
    drawn.corners.push_back(
        {p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y, color.x, color.y, color.z, color.w});
    if (i % 3 != 0) continue;
    const Vec3 face =
        cross(flat.positions[flat.triangles[i + 1]] - p, flat.positions[flat.triangles[i + 2]] - p);
    // Signed, so that a triangle wound the other way shows.
    drawn.area += dot(face, n) > 0 ? length(face) / 2 : -length(face) / 2;
  }
  std::ranges::sort(drawn.corners);
  return drawn;
}

/// The corners of `some` that have no equal in `others`. Exporters cut a quad along either
/// diagonal, so triangles cannot be compared.
std::vector<Corner> unmatched(const Drawn& some, const Drawn& others) {
  constexpr float tolerance = 1e-5f;
  // An OBJ's normals have four decimals, and Blender keeps custom normals in 16 bits.
  constexpr float normal_tolerance = 1e-3f;
  std::vector<Corner> missing;
  for (const Corner& corner : some.corners) {
    const auto first = std::ranges::lower_bound(others.corners, Corner{corner[0] - tolerance});
    const auto last = std::ranges::upper_bound(others.corners, Corner{corner[0] + tolerance});
    const bool found = std::any_of(first, last, [&](const Corner& other) {
      for (std::size_t i = 0; i < corner.size(); ++i) {
        if (!(std::abs(corner[i] - other[i]) <= (i / 3 == 1 ? normal_tolerance : tolerance)))
          return false;
      }
      return true;
    });
    if (!found) missing.push_back(corner);
  }
  return missing;
}

TEST(OneModel, AsObjGlbAndFbxHasTheSamePositionsNormalsUvsAndBaseColour) {
  const Drawn glb = drawn_by("kiln.glb");
  ASSERT_GT(glb.corners.size(), 1000);
  for (const char* sample : {"kiln.obj", "kiln.fbx"}) {
    SCOPED_TRACE(sample);
    const Drawn other = drawn_by(sample);
    EXPECT_EQ(other.corners.size(), glb.corners.size());
    EXPECT_NEAR(other.area / glb.area, 1, 1e-4);
    EXPECT_THAT(unmatched(other, glb), IsEmpty());
    EXPECT_THAT(unmatched(glb, other), IsEmpty());
  }
}

TEST(Checks, TheSamplesGetNoWarning) {
  for (const char* sample : {"kiln.obj", "kiln.glb", "kiln.fbx", "robot.glb", "robot.fbx"}) {
    EXPECT_THAT(value_of(check_scene(load_sample(sample).scene)), IsEmpty()) << sample;
  }
}

const std::string quad = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0.5 0.25\nvn 0 0.6 0.8\n";

Result<FlatMesh> flat_from(const std::string& obj, FlatLayout layout, const FlatOptions& options) {
  return load_flat(to_bytes(obj), "quad.obj", layout, options);
}

TEST(FlatReader, ABottomLeftOriginGivesAnObjItsOwnUvsBack) {
  const FlatMesh mesh =
      value_of(flat_from(quad + "f 1/1/1 2/1/1 3/1/1 4/1/1\n", FlatLayout::position_uv_normal,
                         {.uv_origin = UvOrigin::bottom_left, .require_authored_normals = true}));
  EXPECT_EQ(mesh.vertex_count(), 4);
  EXPECT_EQ(mesh.indices.size(), 6);
  EXPECT_THAT((Vec2{mesh.vertices[3], mesh.vertices[4]}), near(Vec2{0.5f, 0.25f}));
  EXPECT_THAT((Vec3{mesh.vertices[5], mesh.vertices[6], mesh.vertices[7]}),
              near(Vec3{0, 0.6f, 0.8f}));
}

TEST(FlatReader, RequiredNormalsMustAllComeFromTheFile) {
  const FlatOptions required{.require_authored_normals = true};
  for (const char* faces : {"f 1 2 3\n", "f 1//1 2//1 3//1\nf 1 3 4\n"}) {
    const Diagnostic error =
        error_of(flat_from(quad + faces, FlatLayout::position_uv_normal, required));
    EXPECT_EQ(detail_of<AttributeMissing>(error).attribute, "normal");
    EXPECT_EQ(error.where.file, "quad.obj");
    value_of(flat_from(quad + faces, FlatLayout::position_uv, required));
    value_of(flat_from(quad + faces, FlatLayout::position_uv_normal, {}));
  }
}

class WatchedDisk final : public FileSystem {
 public:
  Result<Bytes> read(const std::string& path) const override {
    reads.push_back(path);
    return disk_.read(path);
  }
  FileKind kind(const std::string& path) const override { return disk_.kind(path); }
  std::vector<std::string> list(const std::string& folder) const override {
    return disk_.list(folder);
  }

  mutable std::vector<std::string> reads;

 private:
  DiskFileSystem disk_;
};

TEST(FlatReader, ReadsNoMaterialLibraryAndNoImage) {
  for (const std::string sample : {"samples/kiln.obj", "samples/kiln.fbx"}) {
    const WatchedDisk disk;
    value_of(
        load_flat(source_path(sample), FlatLayout::position_uv, {.load = {.file_system = &disk}}));
    EXPECT_THAT(disk.reads, ElementsAre(EndsWith(sample)));
  }
}

TEST(FlatReader, WorkerThreadsGetWhatTheMainThreadGets) {
  const auto read = [] {
    return value_of(load_flat(source_path("samples/robot.glb"), FlatLayout::position_uv_normal))
        .vertices;
  };
  std::array workers{std::async(std::launch::async, read), std::async(std::launch::async, read)};
  const std::vector<float> expected = read();
  for (auto& worker : workers) EXPECT_EQ(worker.get(), expected);
  EXPECT_EQ(error_of(load_flat("absent.glb", FlatLayout::position)).code, Code::file_not_found);
}

TEST(ShapeCommand, WritesEachShapeAtTheSizeAskedFor) {
  const Scratch scratch;
  const std::vector<std::tuple<std::vector<std::string>, Vec3, std::size_t>> cases{
      {{"cube", scratch / "a.glb"}, {1, 1, 1}, 12},
      {{"cube", scratch / "b.obj", "--size", "2", "--depth", "3", "--segments", "2"},
       {2, 2, 3},
       48},
      {{"plane", scratch / "c.gltf", "--size", "4"}, {4, 0, 4}, 2},
      {{"sphere", scratch / "d.glb", "--segments", "8", "--rings", "4"}, {1, 1, 1}, 48},
      {{"cylinder", scratch / "e.glb", "--height", "3"}, {1, 3, 1}, 128},
      {{"cone", scratch / "f.obj", "--size", "2", "--segments", "4"}, {2, 2, 2}, 8}};
  for (auto [arguments, size, triangles] : cases) {
    arguments.insert(arguments.begin(), "shape");
    const Outcome outcome = run_meshkiln(arguments);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.err, "");
    const Model model = value_of(load(arguments[2]));
    EXPECT_THAT(world_bounds(model.scene).size(), near(size));
    EXPECT_EQ(first_primitive(model).triangle_count(), triangles);
    EXPECT_THAT(value_of(check_scene(model.scene)), IsEmpty());
  }
}

TEST(ShapeCommand, WrongUsageWritesNothing) {
  const Scratch scratch;
  for (const std::vector<std::string>& arguments : std::vector<std::vector<std::string>>{
           {"shape", "torus", scratch / "a.glb"},
           {"shape", "cube", scratch / "a.txt"},
           {"shape", "cube", scratch / "a.glb", "--size", "0"},
           {"shape", "cone", scratch / "a.glb", "--segments", "2"},
           {"shape", "sphere", scratch / "a.glb", "--height", "2"}}) {
    EXPECT_EQ(run_meshkiln(arguments).status, 2) << arguments.back();
  }
  EXPECT_THAT(scratch.files(), IsEmpty());
}

TEST(ShapeCommand, ABadValueNamesItsFlag) {
  const Scratch scratch;
  for (const std::string flag : {"--size", "--height", "--segments", "--rings"}) {
    const Outcome outcome = run_meshkiln({"shape", "cone", scratch / "a.glb", flag, "2000000000"});
    EXPECT_THAT(outcome.err, testing::HasSubstr(flag + " cannot be 2"));
  }
}

TEST(InspectCommand, ShowsTheChecksOnceEach) {
  const Scratch scratch;
  std::filesystem::copy(source_path("samples/kiln_bricks.png"), scratch / "bricks.png");
  scratch.write("m.mtl", "newmtl bricks\nmap_Kd bricks.png\n");
  const std::string path =
      scratch.write("inside-out.obj",
                    "mtllib m.mtl\nusemtl bricks\n"
                    "v 0 0 0\nv 1800 0 0\nv 0 1800 0\nv 0 0 1800\nv 900 0 0\nvn 0 0 -1\n"
                    "f 1//1 2//1 3//1\nf 1 4 2\nf 1 3 4\nf 2 4 3\nf 1 5 2\nf 1 2 5\n");
  const Outcome text = run_meshkiln({"inspect", path});
  const Outcome json = run_meshkiln({"inspect", path, "--json"});
  EXPECT_EQ(text.status, 0);
  for (const std::string code : {"inward-winding", "normals-oppose-winding", "degenerate-triangles",
                                 "missing-uv-set", "suspicious-size"}) {
    EXPECT_THAT(text.out + text.err, HasSubstr(code));
    EXPECT_THAT(json.out, HasSubstr(code));
    EXPECT_EQ(json.out.find(code), json.out.rfind(code));
  }
}

}  // namespace
}  // namespace meshkiln::test
