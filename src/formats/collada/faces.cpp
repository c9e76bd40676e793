#include "formats/collada/faces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/budget.hpp"
#include "core/rounding.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "input/vertex_colors.hpp"
#include "scene/far_origin.hpp"

namespace meshkiln::collada {
namespace {

struct Meaning {
  std::string_view word;
  Semantic semantic;
  std::string_view name{};
};

/// Of two that give the same channel, the earlier one wins.
constexpr std::array<Meaning, 8> meanings{{{"NORMAL", Semantic::normal},
                                           {"TEXCOORD", Semantic::uv},
                                           {"UV", Semantic::uv},
                                           {"COLOR", Semantic::color},
                                           {"TEXTANGENT", Semantic::custom, tangent_channel},
                                           {"TANGENT", Semantic::custom, tangent_channel},
                                           {"TEXBINORMAL", Semantic::custom, binormal_channel},
                                           {"BINORMAL", Semantic::custom, binormal_channel}}};

template <class Change>
Array<float> changed(const Array<float>& values, const Change& change) {
  Buffer<float> result(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) result[i] = change(values[i], i);
  return std::move(result).share();
}

Array<float> zero_where_not_finite(const Array<float>& values) {
  return changed(values, [](float v, std::size_t) { return std::isfinite(v) ? v : 0; });
}

/// A copy, since other sources may read the same array.
Array<float> linear_colors_of(const Table& table, const Executor& executor) {
  Buffer<float> colors(table.values.size());
  std::ranges::copy(table.values, colors.begin());
  make_colors_linear(colors.span(), table.width, executor);
  return std::move(colors).share();
}

}  // namespace

struct FaceReader::Input {
  Element element;
  const Meaning* meaning;
  std::size_t offset;
  std::size_t set;
};

FaceReader::FaceReader(Element geometry, Sources& sources, OriginRule origin)
    : sources_(sources), origin_(origin) {
  const Element mesh = geometry.child(geometry.child("mesh") ? "mesh" : "convex_mesh");
  vertices_ = mesh.child("vertices");
  for (const Element child : mesh.children()) {
    if (is_primitive(child)) primitives_.push_back(child);
  }
}

Result<const Positions*> FaceReader::positions() {
  if (positions_) return &*positions_;
  const Element source = sources_.source_of(input_of(vertices_, "POSITION"));
  MESHKILN_TRY(const Table stated, sources_.table(source, Columns::named));
  Table table = stated.with_width(3);
  Positions& positions = positions_.emplace();
  if (!all_finite(table.values)) {
    positions.unusable.resize(table.rows);
    for (std::size_t i = 0; i < table.values.size(); ++i) {
      if (!std::isfinite(table.values[i])) positions.unusable[i / 3] = true;
    }
    table.values = zero_where_not_finite(table.values);
    sources_.log().warn(source, diagnose(Code::non_finite_value,
                                         "a position is not finite, so its corners were dropped"));
  }
  positions.values = {{reinterpret_cast<const Vec3*>(table.values.data()), table.rows},
                      table.values.owner()};
  MESHKILN_CHECK(take_origin(source, stated, positions));
  return &positions;
}

Result<void> FaceReader::take_origin(Element source, const Table& table, Positions& positions) {
  const bool chooses = may_be_far(positions.values.span(), origin_.unit);
  if (table.rows == 0 || (!chooses && origin_.given == Vec3d{})) return {};
  MESHKILN_TRY(const Buffer<double> numbers, sources_.exact(source, Columns::named, table));
  const ExactPosition exact = [&](std::size_t row) {
    const auto at = [&](std::size_t i) {
      return i < table.width ? numbers[row * table.width + i] : 0;
    };
    return Vec3d{at(0), at(1), at(2)};
  };
  positions.origin = chooses ? extent_of(table.rows, exact).origin(origin_.unit) : origin_.given;
  Buffer<Vec3> moved(table.rows);
  std::ranges::copy(positions.values, moved.begin());
  subtract_origin(moved.span(), exact, positions.origin);
  positions.values = std::move(moved).share();
  return {};
}

std::vector<FaceReader::Input> FaceReader::inputs_of(Element primitive, std::size_t vertex_offset) {
  std::vector<Input> inputs;
  for (const Element owner : {primitive, vertices_}) {
    for (const Element input : owner.children("input")) {
      const std::string_view word = attribute_of(input, "semantic");
      const auto meaning = std::ranges::find(meanings, word, &Meaning::word);
      if (meaning != meanings.end()) {
        const std::size_t offset =
            owner == primitive ? count_of(input, "offset", 0) : vertex_offset;
        inputs.push_back({input, &*meaning, offset, count_of(input, "set", 0)});
      } else if (word != "VERTEX" && word != "POSITION") {
        sources_.log().dropped(input, fmt::format("the mesh input '{}'", to_utf8(word)));
      }
    }
  }
  std::ranges::stable_sort(inputs, {},
                           [](const Input& in) { return std::pair(in.meaning, in.set); });
  return inputs;
}

Result<Table> FaceReader::values_of(const Input& input) {
  const Element source = sources_.source_of(input.element);
  const Semantic semantic = input.meaning->semantic;
  if (const auto known = tables_.find({source, semantic}); known != tables_.end()) {
    return known->second;
  }
  MESHKILN_TRY(Table table, sources_.table(source, Columns::named));
  const bool has_alpha = semantic == Semantic::color && table.width > 3;
  table = table.with_width(semantic == Semantic::uv ? 2 : has_alpha ? 4 : 3);
  if (!all_finite(table.values)) {
    table.values = zero_where_not_finite(table.values);
    sources_.log().warn(source, diagnose(Code::non_finite_value,
                                         fmt::format("a {} value is not finite, and became 0",
                                                     input.meaning->word)));
  }
  if (semantic == Semantic::uv) {
    table.values = changed(table.values, [](float v, std::size_t i) { return i % 2 ? 1 - v : v; });
  } else if (semantic == Semantic::color &&
             std::ranges::any_of(table.values, is_beyond_unit_range)) {
    sources_.log().warn(source,
                        diagnose(Code::color_out_of_range, "vertex colours lie outside 0 to 1"));
  }
  if (semantic == Semantic::color && reads_srgb_colors(sources_.document().options()))
    table.values = linear_colors_of(table, sources_.executor());
  return tables_[{source, semantic}] = table;
}

Result<void> FaceReader::add_channel(Faces& faces, const Input& input, std::size_t column) {
  PolygonChannel channel{.semantic = input.meaning->semantic,
                         .name = std::string(input.meaning->name)};
  if (channel.semantic == Semantic::color && drops_colors(sources_.document().options())) return {};
  const std::vector<PolygonChannel>& earlier = faces.mesh.channels;
  if (!earlier.empty() && earlier.back().semantic == channel.semantic &&
      earlier.back().name == channel.name) {
    if (channel.semantic != Semantic::uv && channel.semantic != Semantic::color) return {};
    channel.set = earlier.back().set + 1;
  }
  MESHKILN_TRY(const Table table, values_of(input));
  if (table.rows == 0) return {};
  count_derived(faces.mesh.corners.size() * sizeof(Vec4));
  channel.components = static_cast<std::uint8_t>(table.width);
  channel.values = table.values.span();

  Outlines& outlines = faces.outlines;
  const std::uint32_t largest = outlines.largest[column];
  if (largest >= table.rows) {
    // 3ds Max writes -1 for the corners of faces that have no value.
    std::uint64_t strays = 0;
    std::uint32_t first_stray = 0;
    Buffer<std::uint32_t> checked(faces.mesh.corners.size());
    std::ranges::transform(outlines.columns[column], checked.begin(), [&](std::uint32_t index) {
      if (index >= table.rows && index != no_value && strays++ == 0) first_stray = index;
      return index < table.rows ? index : no_value;
    });
    channel.indices = outlines.columns.emplace_back(std::move(checked)).span();
    if (strays != 0) {
      sources_.log().warn(input.element,
                          diagnose(AttributeIndexOutOfRange{lowercase(input.meaning->word),
                                                            first_stray, table.rows}),
                          strays);
    }
  } else if (column == 0 && table.rows >= faces.mesh.positions.size()) {
    channel.mapping = Mapping::position;
  } else {
    channel.indices = outlines.columns[column].span();
  }
  if (channel.semantic == Semantic::uv) faces.uv_sets.push_back(input.set);
  faces.mesh.channels.push_back(std::move(channel));
  return {};
}

Result<Faces> FaceReader::read(Element primitive) {
  const Element vertex = input_of(primitive, "VERTEX");
  if (!vertex) {
    if (primitive.child("p"))
      sources_.log().dropped(primitive, "a primitive without a VERTEX input");
    return Faces();
  }
  std::size_t stride = 1;
  for (const Element input : primitive.children("input")) {
    stride = std::max(stride, count_of(input, "offset", 0) + 1);
  }
  std::vector<std::size_t> offsets{count_of(vertex, "offset", 0)};
  const std::vector<Input> inputs = inputs_of(primitive, offsets[0]);
  count_derived(inputs.size() * sizeof(PolygonChannel));
  std::map<std::size_t, std::size_t> column_of{{offsets[0], 0}};
  for (const Input& input : inputs) {
    if (column_of.emplace(input.offset, offsets.size()).second) offsets.push_back(input.offset);
  }

  Faces faces;
  MESHKILN_TRY(const Positions* places, positions());
  MESHKILN_TRY(faces.outlines, read_outlines(primitive, stride, offsets, *places, sources_));
  if (faces.outlines.columns[0].empty()) return Faces();
  faces.mesh = {.topology = faces.outlines.topology,
                .positions = places->values.span(),
                .corners = faces.outlines.columns[0].span(),
                .starts = faces.outlines.starts};
  for (const Input& input : inputs)
    MESHKILN_CHECK(add_channel(faces, input, column_of[input.offset]));
  return faces;
}

}  // namespace meshkiln::collada
