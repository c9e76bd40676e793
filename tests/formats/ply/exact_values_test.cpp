#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "meshkiln/process.hpp"
#include "meshkiln/save.hpp"
#include "pack/cooked.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::IsEmpty;
using testing::SizeIs;

/// A point at the origin for each value of the property "v".
template <class T>
std::string points_with(const char* type, const std::vector<T>& values,
                        const std::string& encoding = "ascii") {
  std::string file = fmt::format(
      "ply\nformat {} 1.0\nelement vertex {}\nproperty uchar x\nproperty uchar y\n"
      "property {} v\nend_header\n",
      encoding, values.size(), type);
  for (const T& value : values) {
    std::string bytes(reinterpret_cast<const char*>(&value), sizeof value);
    if (encoding == "binary_big_endian") std::ranges::reverse(bytes);
    file += encoding == "ascii" ? fmt::format("0 0 {}\n", value) : std::string(2, '\0') + bytes;
  }
  return file;
}

template <class T>
std::vector<T> numbers_at(const std::byte* first, std::size_t count, std::size_t stride) {
  std::vector<T> numbers(count);
  for (std::size_t i = 0; i < count; ++i) std::memcpy(&numbers[i], first + i * stride, sizeof(T));
  return numbers;
}

template <class T>
std::vector<T> numbers_named(const Model& model, const std::string& name) {
  const Attribute* attribute = first_primitive(model).find(name);
  if (attribute == nullptr || attribute->stream.format.size() != sizeof(T)) return {};
  return numbers_at<T>(attribute->stream.bytes.data(), attribute->stream.count,
                       attribute->stream.stride);
}

template <class T>
std::vector<T> cooked_numbers_named(const Scene& scene, const std::string& name) {
  const auto mesh = Cooked(scene).load<runtime::MeshAsset>("mesh:Scan");
  const auto found = std::ranges::find(mesh->layout.attributes, name, &VertexAttribute::name);
  if (found == mesh->layout.attributes.end()) return {};
  return numbers_at<T>(mesh->vertices.data() + found->offset, mesh->vertex_count,
                       mesh->layout.stride);
}

template <class T>
void expect_kept(const char* type, const std::vector<T>& values, const std::string& name) {
  for (const char* encoding : {"ascii", "binary_little_endian", "binary_big_endian"}) {
    SCOPED_TRACE(fmt::format("{}, {}", type, encoding));
    Model model = load_text("a.ply", points_with(type, values, encoding));
    EXPECT_THAT(model.warnings, IsEmpty());
    model.scene.meshes.at(0).name = "Scan";
    value_of(process(model.scene, {.weld = WeldOptions()}));
    EXPECT_THAT(numbers_named<T>(model, name), ElementsAreArray(values));
    EXPECT_THAT(cooked_numbers_named<T>(model.scene, name), ElementsAreArray(values));

    const Model glb =
        load_text("a.glb", std::string(as_text(value_of(to_glb(model.scene)).bytes.span())));
    EXPECT_THAT(numbers_named<T>(glb, fmt::format("_v_{}", type)), ElementsAreArray(values));
    EXPECT_EQ(numbers_named<float>(glb, "_v").at(0), static_cast<float>(values[0]));
  }
}

TEST(PlyExactValues, EveryWideTypeSurvivesWeldingGlbAndPacks) {
  expect_kept<double>("float64", {387654321.125, 387654325.5, 0.1, -1e300, 1e-300}, "v_float64");
  expect_kept<std::int32_t>("int32", {16777217, 16777216, INT32_MIN, INT32_MAX}, "v_int32");
  expect_kept<std::uint32_t>("uint32", {16777217, 16777216, UINT32_MAX}, "v");
  expect_kept<std::int64_t>("int64", {INT64_MAX, INT64_MAX - 1, INT64_MIN}, "v_int64");
  expect_kept<std::uint64_t>("uint64", {UINT64_MAX, UINT64_MAX - 1}, "v_uint64");
}

TEST(PlyExactValues, WhatFloatsHoldGetsNoSecondStream) {
  for (const std::string& file :
       {points_with<double>("double", {-3, 0x1p100, std::numeric_limits<double>::quiet_NaN()}),
        points_with<std::int32_t>("int", {-3, 16777216, INT32_MIN})}) {
    const Model model = load_text("a.ply", file);
    EXPECT_THAT(first_primitive(model).attributes, SizeIs(2));
    EXPECT_EQ(numbers_named<float>(model, "v").at(0), -3);
  }
}

TEST(PlyExactValues, TextThatIsNotOfItsIntegerTypeIsKeptAsDoubles) {
  const std::vector<double> values{16777217, -1, 2.5};
  for (const char* type : {"int", "uint"}) {
    EXPECT_EQ(numbers_named<double>(load_text("a.ply", points_with(type, values)), "v_float64"),
              values);
  }
}

TEST(PlyExactValues, FarCoordinatesFollowTheirCornersAndTakeNoNameOfTheFile) {
  const Model model = load_text(
      "a.ply",
      "ply\nformat ascii 1.0\nelement vertex 4\nproperty double x\nproperty double y\n"
      "property float x_float64\nelement face 1\nproperty list uchar int vertex_indices\n"
      "end_header\n5400000.1 0 7\n5400009.2 0 7\n5400009.3 9 7\n5400000.4 9 7\n4 3 0 1 2\n",
      {.local_origins = false});
  const std::vector<double> x = numbers_named<double>(model, "x_float64_");
  const std::vector<std::uint32_t> corners = indices_of(model);
  EXPECT_EQ(x.at(corners.at(0)), 5400000.4);
  EXPECT_EQ(x.at(corners.at(1)), 5400000.1);
  EXPECT_THAT(numbers_named<float>(model, "x_float64"), ElementsAre(7, 7, 7, 7));
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::feature_approximated));
}

}  // namespace
}  // namespace meshkiln::test
