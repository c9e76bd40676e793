#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <optional>

#include "core/budget.hpp"
#include "core/code_page.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/stl/text.hpp"
#include "input/bare_mesh.hpp"
#include "input/readers.hpp"
#include "input/vertex_colors.hpp"
#include "material/source_material.hpp"
#include "mesh/match_vertices.hpp"
#include "mesh/polygons/polygon_mesh.hpp"
#include "mesh/space/far_parts.hpp"

namespace meshkiln::stl {
namespace {

// A binary file is 80 bytes of any kind, a count, and the records: a normal, three corners and
// a 16-bit word each.
constexpr std::size_t count_offset = 80;
constexpr std::size_t header_size = 84;
constexpr std::size_t record_size = 50;
constexpr std::size_t triangle_size = 3 * sizeof(Vec3);

/// Triangles in a file's records, or in an array.
struct Facets {
  const std::byte* corners = nullptr;
  std::size_t count = 0;
  std::size_t stride = triangle_size;

  [[nodiscard]] const std::byte* operator[](std::size_t i) const { return corners + i * stride; }
};

struct Welded {
  Buffer<Vec3> positions{};
  Buffer<std::uint32_t> corners{};
};

/// Numbers the distinct points by first use, moves them to the front, and returns their count.
std::size_t number_points(std::span<Vec3> points, std::uint32_t* numbers) {
  const Buffer<std::uint32_t> firsts = first_equal_positions(points);
  std::uint32_t count = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (firsts[i] == i) points[count] = points[i];
    numbers[i] = firsts[i] == i ? count++ : numbers[firsts[i]];
  }
  return count;
}

/// Neighbours in the file are mostly neighbours in space. Welding runs of them first, in parallel
/// and within the cache, leaves a fifth of the corners for the table that spans the mesh.
Welded weld(const Facets& facets, const Executor& threads) {
  constexpr std::size_t run = 2048;
  // A run is far less work than starting a thread is worth.
  const Executor& executor = facets.count <= 10 * run ? serial_executor() : threads;
  Welded welded{.corners = Buffer<std::uint32_t>(3 * facets.count)};
  std::vector<std::vector<Vec3>> runs((facets.count + run - 1) / run);
  parallel_ranges(executor, facets.count, run, [&](std::size_t begin, std::size_t end) {
    Buffer<Vec3> points(3 * (end - begin));
    for (std::size_t i = begin; i < end; ++i)
      std::memcpy(&points[3 * (i - begin)], facets[i], triangle_size);
    points.truncate(number_points(points.span(), &welded.corners[3 * begin]));
    runs[begin / run].assign(points.begin(), points.end());
  });

  std::vector<std::size_t> starts{0};
  for (const std::vector<Vec3>& points : runs) starts.push_back(starts.back() + points.size());
  welded.positions = Buffer<Vec3>(starts.back());
  for (std::size_t i = 0; i < runs.size(); ++i)
    std::ranges::copy(runs[i], &welded.positions[starts[i]]);
  if (runs.size() <= 1) return welded;

  Buffer<std::uint32_t> numbers(starts.back());
  welded.positions.truncate(number_points(welded.positions.span(), numbers.data()));
  parallel_ranges(executor, facets.count, run, [&](std::size_t begin, std::size_t end) {
    for (std::uint32_t& corner : welded.corners.span().subspan(3 * begin, 3 * (end - begin)))
      corner = numbers[starts[begin / run] + corner];
  });
  return welded;
}

/// The colours that the file uses, and each corner's entry among them.
struct Colors {
  std::vector<float> palette{};
  Buffer<std::uint32_t> corners{};
};

constexpr std::uint32_t color_flag = 0x8000;

/// `word` is a 15-bit colour, or `color_flag` for the three bytes of `overall`.
void append_color(std::vector<float>& palette, std::uint32_t word, bool red_first,
                  std::string_view overall) {
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const std::uint32_t bits = word >> 5 * (red_first ? channel : 2 - channel) & 31;
    const auto byte = static_cast<std::uint8_t>(overall[channel]);
    palette.push_back(word == color_flag ? static_cast<float>(byte) / 255
                                         : static_cast<float>(bits) / 31);
  }
}

/// Magics puts "COLOR=" and RGBA bytes in the header, red in a facet's low bits, and clears the
/// top bit where a facet has its own colour. VisCAM and SolidView have blue low, and set the bit.
Colors read_colors(const Facets& facets, const ReadContext& context) {
  if (drops_colors(context.options())) return {};
  const std::string_view header = as_text(context.bytes().span());
  const Executor& executor = context.executor();
  constexpr std::size_t grain = std::size_t{1} << 16;
  const auto word_of = [&](std::size_t facet) -> std::uint32_t {
    std::uint16_t word = 0;
    std::memcpy(&word, facets[facet] + triangle_size, sizeof word);
    return word;
  };
  std::atomic<std::uint32_t> seen = 0;
  parallel_ranges(executor, facets.count, grain, [&](std::size_t begin, std::size_t end) {
    std::uint32_t bits = 0;
    for (std::size_t i = begin; i < end; ++i) bits |= word_of(i);
    seen |= bits;
  });
  const std::uint32_t any_bits = seen;
  constexpr std::string_view tag = "COLOR=";
  const std::size_t found = header.substr(0, count_offset - 3).find(tag);
  const bool magics = found != std::string_view::npos;
  if (!magics && any_bits < color_flag) return {};

  const std::string_view overall = magics ? header.substr(found + tag.size(), 3) : "\xFF\xFF\xFF";
  Colors colors{.corners = Buffer<std::uint32_t>(3 * facets.count)};
  // Counted from one, so that zero is a colour that has not been seen.
  std::vector<std::uint16_t> entries(color_flag + 1);
  Poller poller(grain);
  for (std::size_t i = 0; i < facets.count; ++i) {
    poller.reach(i);
    // Words that are all zero were left unused; they do not mean a black model.
    const bool own = any_bits != 0 && (word_of(i) < color_flag) == magics;
    const std::uint32_t word = own ? word_of(i) % color_flag : color_flag;
    if (entries[word] == 0) {
      append_color(colors.palette, word, magics, overall);
      entries[word] = static_cast<std::uint16_t>(colors.palette.size() / 3);
    }
    std::fill_n(&colors.corners[3 * i], 3, entries[word] - 1U);
  }
  if (reads_srgb_colors(context.options())) make_colors_linear(colors.palette, 3, executor);
  return colors;
}

/// Returns the facets that it dropped.
Tally drop_non_finite(Welded& mesh, Colors& colors) {
  Tally dropped;
  if (std::ranges::all_of(mesh.positions, [](Vec3 p) { return is_finite(p); })) return dropped;
  std::size_t kept = 0;
  for (std::size_t first = 0; first < mesh.corners.size(); first += 3) {
    if (!std::ranges::all_of(mesh.corners.span().subspan(first, 3),
                             [&](std::uint32_t i) { return is_finite(mesh.positions[i]); })) {
      dropped.add(first / 3);
      continue;
    }
    for (std::size_t i = first; i < first + 3; ++i, ++kept) {
      mesh.corners[kept] = mesh.corners[i];
      if (!colors.corners.empty()) colors.corners[kept] = colors.corners[i];
    }
  }
  mesh.corners.truncate(kept);
  if (!colors.corners.empty()) colors.corners.truncate(kept);
  return dropped;
}

/// Returns the facets that were dropped for a corner that is not finite.
Tally add_solid(Scene& scene, const std::string& name, const Facets& facets, Colors colors,
                ReadContext& context) {
  const LoadOptions& options = context.options();
  Welded welded = weld(facets, context.executor());
  const Tally dropped = drop_non_finite(welded, colors);
  report_progress(0.6f);

  PolygonMesh mesh{.positions = welded.positions.span(), .corners = welded.corners.span()};
  if (!colors.corners.empty()) {
    mesh.channels.push_back({.semantic = Semantic::color,
                             .components = 3,
                             .values = colors.palette,
                             .indices = colors.corners.span()});
  }
  std::vector<Primitive> primitives;
  for (BuiltPrimitive& built :
       build_primitives(mesh, {options.fill_normals, options.crease_angle}, context.executor())) {
    if (!scene.materials.empty()) built.primitive.material = MaterialIndex(0);
    primitives.push_back(std::move(built.primitive));
  }
  add_root_mesh(scene, name, std::move(primitives));
  return dropped;
}

Diagnostic non_finite(Location where) {
  return diagnose(Code::non_finite_value, "a facet with a corner that is not finite was dropped",
                  std::move(where));
}

/// `bytes` holds a whole header.
std::uint64_t declared_count(std::span<const std::byte> bytes) {
  std::uint32_t count = 0;
  std::memcpy(&count, &bytes[count_offset], sizeof count);
  return count;
}

bool has_binary_size(std::span<const std::byte> bytes) {
  return bytes.size() > header_size &&
         bytes.size() == header_size + record_size * declared_count(bytes);
}

Result<std::size_t> count_records(ReadContext& context) {
  const std::span<const std::byte> bytes = context.bytes().span();
  if (bytes.size() < header_size)
    return fail(Truncated{"the STL header", header_size, bytes.size()}, {.offset = 0});
  const std::uint64_t declared = declared_count(bytes);
  const std::size_t room = bytes.size() - header_size;
  if (declared * record_size > room) {
    return fail(
        Truncated{fmt::format("the list of {} facets", declared), declared * record_size, room},
        {.offset = header_size});
  }
  if (room / record_size == declared) return declared;
  // A program that streams its output cannot go back to write the count.
  if (declared == 0 && room % record_size == 0) {
    context.warn(diagnose(Code::value_repaired, "the facet count is 0, so the file's size was used",
                          {.offset = count_offset}));
    return room / record_size;
  }
  context.warn(diagnose(FeatureDropped{"the data after the last facet"},
                        {.offset = header_size + declared * record_size}));
  return declared;
}

Result<void> read_binary(Scene& scene, ReadContext& context) {
  MESHKILN_TRY(const std::size_t count, count_records(context));
  if (count == 0) return {};
  MESHKILN_CHECK(check_elements(3 * count, context));
  const Facets facets{context.bytes().data() + header_size + sizeof(Vec3), count, record_size};
  Colors colors = read_colors(facets, context);
  const Tally dropped = add_solid(scene, {}, facets, std::move(colors), context);
  dropped.report(context, [](std::size_t facet) {
    return non_finite({.offset = header_size + facet * record_size});
  });
  return {};
}

Result<void> read_text(Scene& scene, ReadContext& context) {
  const Bytes decoded =
      file_to_utf8(decode_text(context.bytes()), find_code_page(context.options().encoding));
  const std::string_view text = as_text(decoded.span());
  MESHKILN_TRY(const std::vector<Solid> solids, parse_solids(text, context));
  Tally all;
  FarParts parts;
  for (const Solid& solid : solids) {
    MESHKILN_CHECK(check_elements(solid.corners.size(), context));
    reserve_memory(sizeof(Node) + sizeof(Mesh) + sizeof(Primitive));
    const Facets facets{std::as_bytes(std::span(solid.corners)).data(), solid.corners.size() / 3};
    const MeshIndex mesh(scene.meshes.size());
    const Tally dropped = add_solid(scene, solid.name, facets, {}, context);
    if (mesh.value < scene.meshes.size()) parts.set_origin(mesh, solid.origin);
    if (all.count == 0) all.first = solid.offset;
    all.count += dropped.count;
  }
  place_far_parts(scene, parts);
  all.report(context,
             [&](std::size_t offset) { return non_finite({.line = line_at(text, offset)}); });
  return {};
}

/// The start in lower case, if the file is text. "solid" does not tell: binary headers say it too.
std::optional<std::string> text_start(std::span<const std::byte> bytes) {
  if (has_binary_size(bytes)) return std::nullopt;
  std::string head = lowercase(text_head(bytes));
  // A solid's name may be padded with zeros, but no binary file has the keywords of a facet.
  const bool has_facet = head.find("vertex", head.find("outer loop")) != std::string::npos;
  if (head.find('\0') < header_size && !has_facet) return std::nullopt;
  return head;
}

bool looks_like_stl(std::span<const std::byte> bytes) {
  const std::optional<std::string> head = text_start(bytes);
  if (!head) return has_binary_size(bytes);
  return trim(*head).starts_with("solid") && head->find("facet") != std::string::npos;
}

Result<Scene> read(ReadContext& context) {
  const std::optional<std::string> head = text_start(context.bytes().span());
  if (head && !trim(*head).starts_with("solid") && head->find("endloop") == std::string::npos) {
    return fail(Code::unrecognised_content, "the file is neither ASCII nor binary STL",
                {.line = 1});
  }
  Scene scene;
  if (context.options().materials) {
    TextureTable textures(context, scene);
    scene.add(convert_material({}, textures));
  }
  MESHKILN_CHECK(head ? read_text(scene, context) : read_binary(scene, context));
  return scene;
}

}  // namespace
}  // namespace meshkiln::stl

namespace meshkiln {

Reader stl_reader() { return {stl::looks_like_stl, stl::read}; }

}  // namespace meshkiln
