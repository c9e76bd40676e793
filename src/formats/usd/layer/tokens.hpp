#pragma once

// Every word of a stage is stored once, and compared as a number.

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace meshkiln::usd {

enum class Token : std::uint32_t { empty };

/// The words whose tokens are constants, as in `"points"_t`. Those that are asked of every prim
/// belong here; the others can be looked up by their text.
// clang-format off
inline constexpr auto known_words = std::to_array<std::string_view>({
    "",
    // Fields.
    "active", "bindMaterialAs", "clips", "connectionPaths", "custom", "customData",
    "customLayerData", "default", "defaultPrim", "documentation", "elementSize", "endTimeCode",
    "expressionVariables", "framesPerSecond", "inactiveIds", "inheritPaths", "instanceable", "interpolation",
    "layerRelocates", "metersPerUnit", "payload", "primChildren", "primOrder", "references",
    "relocates", "specializes", "specifier", "spline", "startTimeCode", "subLayerOffsets",
    "subLayers", "targetPaths", "timeCodesPerSecond", "timeSamples", "typeName", "upAxis",
    "variantSelection", "variantSetNames", "weight",
    // Types of prim.
    "BasisCurves", "BlendShape", "Camera", "Capsule", "Capsule_1", "Cone", "Cube", "Cylinder",
    "Cylinder_1", "CylinderLight", "DiskLight", "DistantLight", "DomeLight", "DomeLight_1",
    "GeomSubset", "HermiteCurves", "Material", "Mesh", "NodeGraph", "NurbsCurves", "NurbsPatch",
    "Plane", "PointInstancer", "Points", "RectLight", "Scope", "Shader", "SkelAnimation",
    "SkelRoot", "Skeleton", "Sphere", "SphereLight", "TetMesh", "Volume", "Xform",
    // Properties.
    "curveVertexCounts", "doubleSided", "faceVertexCounts", "faceVertexIndices", "holeIndices",
    "normals", "orientation", "points", "primvars:displayColor", "primvars:displayOpacity",
    "primvars:normals", "primvars:st", "purpose", "subdivisionScheme", "visibility",
    "xformOpOrder",
    // Values.
    "bilinear", "constant", "faceVarying", "guide", "invisible", "leftHanded", "none", "proxy",
    "uniform", "varying", "vertex"});
// clang-format on

/// A string literal as a template argument.
template <std::size_t Size>
struct Word {
  constexpr Word(const char (&text)[Size]) {
    while (known_words.at(place) != text) ++place;
  }
  std::uint32_t place = 0;
};

/// Does not compile unless the word is one of `known_words`.
template <Word word>
constexpr Token operator""_t() {
  return Token{word.place};
}

class Tokens {
 public:
  Tokens();

  Token intern(std::string_view text);
  /// Empty if no layer has the word.
  [[nodiscard]] Token find(std::string_view text) const;

  [[nodiscard]] std::string_view operator[](Token token) const {
    return texts_[static_cast<std::size_t>(token)];
  }
  [[nodiscard]] std::size_t size() const { return texts_.size(); }

 private:
  /// `text` is new, and outlives the table.
  Token add(std::string_view text);

  std::vector<std::string_view> texts_;
  std::unordered_map<std::string_view, Token> by_text_;
  std::deque<std::string> copies_;
};

}  // namespace meshkiln::usd
