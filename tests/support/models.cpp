#include "support/models.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ostream>
#include <stdexcept>

#include "core/native_path.hpp"
#include "meshkiln/file_system.hpp"
#include "support/scratch.hpp"
#include "support/seeds.hpp"

namespace meshkiln {

void PrintTo(Code code, std::ostream* out) { *out << name_of(code); }
void PrintTo(const Vec2& v, std::ostream* out) { *out << '(' << v.x << ", " << v.y << ')'; }
void PrintTo(const Vec3& v, std::ostream* out) {
  *out << '(' << v.x << ", " << v.y << ", " << v.z << ')';
}
void PrintTo(const Vec4& v, std::ostream* out) {
  *out << '(' << v.x << ", " << v.y << ", " << v.z << ", " << v.w << ')';
}
void PrintTo(const Quat& q, std::ostream* out) { PrintTo(Vec4{q.x, q.y, q.z, q.w}, out); }

}  // namespace meshkiln

namespace meshkiln::test {
namespace {

template <class Vector>
struct Near {
  using is_gtest_matcher = void;
  Vector expected;
  float tolerance;

  // NOLINTBEGIN(readability-identifier-naming): GoogleTest chose these names.
  bool MatchAndExplain(const Vector& actual, std::ostream* /*out*/) const {
    using Floats = std::array<float, sizeof(Vector) / sizeof(float)>;
    return std::ranges::equal(std::bit_cast<Floats>(actual), std::bit_cast<Floats>(expected),
                              [&](float a, float b) { return std::abs(a - b) <= tolerance; });
  }
  void DescribeTo(std::ostream* out) const { PrintTo(expected, &(*out << "is near ")); }
  void DescribeNegationTo(std::ostream* out) const { PrintTo(expected, &(*out << "is far from ")); }
  // NOLINTEND(readability-identifier-naming)
};

Result<Model> validated(Result<Model> model) {
  if (model) value_of(validate(model->scene));
  return model;
}

}  // namespace

void end_test(const std::string& reason) { throw std::runtime_error(reason); }

Result<Model> try_load(const Files& files, LoadOptions options) {
  keep_seed(files);
  MemoryFileSystem memory;
  // A copy of the exact size lets AddressSanitizer see a read past the end.
  for (const auto& [path, text] : files)
    memory.add(path, copy_bytes(std::as_bytes(std::span(text))));
  options.file_system = &memory;
  return validated(load(to_native(files.at(0).first), options));
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  const std::size_t at = text.find(from);
  if (at == std::string::npos) end_test("the text lacks " + from);
  return text.replace(at, from.size(), to);
}

std::string replaced_all(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

Model load_files(const Files& files, const LoadOptions& options) {
  return value_of(try_load(files, options));
}

Model load_text(const std::string& name, const std::string& text, const LoadOptions& options) {
  return load_files({{name, text}}, options);
}

Model load_sample(const std::string& name, const LoadOptions& options) {
  return value_of(validated(load(source_path("samples/" + name), options)));
}

Diagnostic load_error(const std::string& name, const std::string& text,
                      const LoadOptions& options) {
  return error_of(try_load({{name, text}}, options));
}

std::vector<Code> codes_of(const std::vector<Diagnostic>& diagnostics) {
  std::vector<Code> codes;
  codes.reserve(diagnostics.size());
  for (const Diagnostic& diagnostic : diagnostics) codes.push_back(diagnostic.code);
  return codes;
}

const Primitive& first_primitive(const Model& model) {
  return model.scene.meshes.at(0).primitives.at(0);
}

std::vector<std::uint32_t> indices_of(const Model& model) {
  return to_vector(first_primitive(model).indices());
}

NodeIndex node_named(const Scene& scene, const std::string& name) {
  const auto node = std::ranges::find(scene.nodes, name, &Node::name);
  if (node == scene.nodes.end()) end_test("there is no node '" + name + "'");
  return NodeIndex(node - scene.nodes.begin());
}

testing::Matcher<Vec2> near(Vec2 expected, float tolerance) {
  return Near<Vec2>{expected, tolerance};
}
testing::Matcher<Vec3> near(Vec3 expected, float tolerance) {
  return Near<Vec3>{expected, tolerance};
}
testing::Matcher<Vec4> near(Vec4 expected, float tolerance) {
  return Near<Vec4>{expected, tolerance};
}

}  // namespace meshkiln::test
