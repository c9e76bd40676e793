#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iterator>
#include <optional>

#include "core/parallel.hpp"
#include "core/srgb.hpp"
#include "mesh/match_vertices.hpp"
#include "meshkiln/version.hpp"
#include "save/obj/parts.hpp"
#include "scene/far_origin.hpp"

namespace meshkiln::obj {
namespace {

constexpr std::size_t lines_per_task = 1 << 15;

/// The distinct values of one kind in a part. OBJ indexes each kind on its own, so corners that a
/// hard edge or UV seam has parted can name one position again, and the surface stays connected.
struct Distinct {
  /// For each of the part's vertices, its value's position in `vertices`.
  Buffer<std::uint32_t> position_of{};
  /// A vertex of the flat scene that has each value.
  std::vector<std::uint32_t> vertices{};
  /// What the file calls the first value.
  std::uint64_t first_number = 1;
};

template <class T>
Stream stream_of(const Array<T>& values, const FlatPart& part) {
  return Stream::of(values.slice(part.first_vertex, part.vertex_count));
}

Distinct distinct(const FlatPart& part, const std::vector<Stream>& streams) {
  Distinct result{.position_of = first_equal(streams, part.vertex_count)};
  for (std::uint32_t i = 0; i < part.vertex_count; ++i) {
    std::uint32_t& entry = result.position_of[i];
    if (entry == i) {
      entry = static_cast<std::uint32_t>(result.vertices.size());
      result.vertices.push_back(part.first_vertex + i);
    } else {
      entry = result.position_of[entry];
    }
  }
  return result;
}

enum Kind : std::uint8_t { position, uv, normal };

struct Part {
  FlatPart flat;
  /// Its `o` and `usemtl` statements.
  std::string heading{};
  bool has_colors = false;
  /// What to add to its positions, if they are too far out for a float's digits.
  std::optional<Vec3d> origin{};
  /// By `Kind`. Empty where the part lacks the kind.
  std::array<Distinct, 3> values{};

  [[nodiscard]] std::size_t element_count() const {
    return flat.index_count / corners_of(flat.topology);
  }
  /// Its heading counts as one.
  [[nodiscard]] std::size_t line_count() const {
    std::size_t count = 1 + element_count();
    for (const Distinct& kind : values) count += kind.vertices.size();
    return count;
  }
};

void find_values(Part& part, const Scene& scene, const FlatScene& flat) {
  const FlatPart& range = part.flat;
  const Primitive& primitive = scene[scene[range.node].mesh].primitives[range.primitive];
  std::vector<Stream> streams{stream_of(flat.positions, range)};
  part.has_colors = !primitive.colors().empty();
  if (part.has_colors) streams.push_back(stream_of(flat.colors, range));
  part.values[position] = distinct(range, streams);
  // A line has no place for a normal, and a point has none for a UV either.
  if (!primitive.uvs().empty() && range.topology != Topology::points) {
    part.values[uv] = distinct(range, {stream_of(flat.uvs, range)});
  }
  if (!primitive.normals().empty() && range.topology == Topology::triangles) {
    part.values[normal] = distinct(range, {stream_of(flat.normals, range)});
  }
}

void append_numbers(std::string& text, std::string_view keyword,
                    std::initializer_list<float> values) {
  text += keyword;
  for (const float value : values) append_number(text, value);
}

/// To the micrometre.
void append_far_position(std::string& text, Vec3d place) {
  text += 'v';
  for (const double value : {place.x, place.y, place.z})
    fmt::format_to(std::back_inserter(text), " {}", std::round(value * 1e6) / 1e6 + 0.0);
}

void append_value(std::string& text, const FlatScene& flat, const Part& part, Kind kind,
                  std::size_t i) {
  const std::uint32_t vertex = part.values[kind].vertices[i];
  if (kind == uv) {
    append_numbers(text, "vt", {flat.uvs[vertex].x, 1 - flat.uvs[vertex].y});
  } else if (kind == position && part.origin) {
    append_far_position(text, *part.origin + to_vec3d(flat.positions[vertex]));
  } else {
    const Vec3 value = kind == position ? flat.positions[vertex] : flat.normals[vertex];
    append_numbers(text, kind == position ? "v" : "vn", {value.x, value.y, value.z});
  }
  if (kind == position && part.has_colors) {
    const Vec4 color = flat.colors[vertex];
    append_numbers(text, "",
                   {linear_to_srgb(color.x), linear_to_srgb(color.y), linear_to_srgb(color.z)});
  }
  text += '\n';
}

void append_element(std::string& text, const FlatScene& flat, const Part& part, std::size_t i) {
  const std::size_t corners = corners_of(part.flat.topology);
  const std::array lists{&flat.points, &flat.lines, &flat.triangles};
  const std::uint32_t* indices = lists[corners - 1]->data() + part.flat.first_index + i * corners;

  std::array<char, 256> line;
  char* end = line.data();
  *end++ = "plf"[corners - 1];
  const auto append_index = [&](char separator, Kind kind, std::uint32_t vertex) {
    const Distinct& values = part.values[kind];
    *end++ = separator;
    if (values.vertices.empty()) return;
    const std::uint32_t offset = values.position_of[vertex - part.flat.first_vertex];
    end = std::to_chars(end, end + 20, values.first_number + offset).ptr;
  };
  const bool has_normals = !part.values[normal].vertices.empty();
  for (std::size_t corner = 0; corner < corners; ++corner) {
    append_index(' ', position, indices[corner]);
    if (has_normals || !part.values[uv].vertices.empty()) append_index('/', uv, indices[corner]);
    if (has_normals) append_index('/', normal, indices[corner]);
  }
  *end++ = '\n';
  text.append(line.data(), end);
}

/// A part's lines are its heading, its values kind by kind, and its elements.
void append_line(std::string& text, const FlatScene& flat, const Part& part, std::size_t line) {
  if (line-- == 0) {
    text += part.heading;
    return;
  }
  for (const Kind kind : {position, uv, normal}) {
    const std::size_t count = part.values[kind].vertices.size();
    if (line < count) {
      append_value(text, flat, part, kind, line);
      return;
    }
    line -= count;
  }
  append_element(text, flat, part, line);
}

std::vector<Part> named_parts(const Scene& scene, const FlatScene& flat, const Library& library) {
  std::vector<Part> parts;
  StatementNames names;
  for (const FlatPart& range : flat.parts) {
    Part part{.flat = range};
    if (parts.empty() || parts.back().flat.node != range.node) {
      const Node& node = scene[range.node];
      const std::string& name = node.name.empty() ? scene[node.mesh].name : node.name;
      part.heading = "o " + names.add(name, "object") + "\n";
    }
    if (!library.file_name.empty()) {
      part.heading += "usemtl " + library.names.at(range.material) + "\n";
    }
    parts.push_back(std::move(part));
  }
  return parts;
}

void report_values(const FlatScene& flat, WriteLog& log) {
  if (std::ranges::any_of(flat.colors, [](Vec4 color) { return color.w != 1; })) {
    log.dropped("the alpha of vertex colours");
  }
  const auto is_bad_uv = [](Vec2 value) { return !is_finite(Vec3{value.x, value.y, 0}); };
  const auto is_bad_color = [](Vec4 value) { return !is_finite(Vec3{value.x, value.y, value.z}); };
  if (std::ranges::any_of(flat.uvs, is_bad_uv) || std::ranges::any_of(flat.colors, is_bad_color)) {
    log.approximated("a UV or colour that is not finite", "0");
  }
}

}  // namespace

std::vector<Bytes> write_geometry(const Scene& scene, const FlatScene& flat,
                                  const std::vector<Vec3d>& origins, const Library& library,
                                  const SideFileList& side_files, const Executor& executor,
                                  WriteLog& log) {
  report_values(flat, log);
  std::vector<Part> parts = named_parts(scene, flat, library);
  parallel_for(flat.positions.size() < lines_per_task ? serial_executor() : executor, parts.size(),
               [&](std::size_t i) { find_values(parts[i], scene, flat); });

  std::vector<std::size_t> first_lines{0};
  std::array<std::uint64_t, 3> next_numbers{1, 1, 1};
  const bool are_floats_far = may_be_far(flat.positions.span());
  for (Part& part : parts) {
    const Vec3d origin = origins.empty() ? Vec3d{} : origins[part.flat.node.value];
    if (origin != Vec3d{} || are_floats_far) part.origin = origin;
    first_lines.push_back(first_lines.back() + part.line_count());
    for (const Kind kind : {position, uv, normal}) {
      part.values[kind].first_number = next_numbers[kind];
      next_numbers[kind] += part.values[kind].vertices.size();
    }
  }

  const std::size_t lines = first_lines.back();
  std::vector<Bytes> pieces(1 + (lines + lines_per_task - 1) / lines_per_task);
  // The last statement keeps a file without geometry recognisable.
  pieces[0] =
      to_bytes(fmt::format("# meshkiln {}\n{}{}{}", version(),
                           library.file_name.empty() ? "" : "mtllib " + library.file_name + "\n",
                           as_comments(side_files), parts.empty() ? "o object\n" : ""));
  parallel_ranges(executor, lines, lines_per_task, [&](std::size_t begin, std::size_t end) {
    std::string text;
    std::size_t part = std::ranges::upper_bound(first_lines, begin) - first_lines.begin() - 1;
    for (std::size_t line = begin; line < end; ++line) {
      if (line == first_lines[part + 1]) ++part;
      append_line(text, flat, parts[part], line - first_lines[part]);
    }
    pieces[1 + begin / lines_per_task] = copy_bytes(std::as_bytes(std::span(text)));
  });
  return pieces;
}

}  // namespace meshkiln::obj
