#include "formats/obj/document.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cmath>
#include <functional>

#include "core/budget.hpp"
#include "core/code_page.hpp"
#include "core/platform/mapping.hpp"
#include "core/spread.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/obj/chunk_parser.hpp"
#include "formats/obj/far_positions.hpp"
#include "formats/obj/words.hpp"
#include "input/private_copy.hpp"

namespace meshkiln::obj {
namespace {

/// Large enough that a small file starts no thread, and small enough to share out evenly.
constexpr std::size_t chunk_size = std::size_t{1} << 20;

/// The share of the whole load that is done after the census.
constexpr float progress_counted = 0.15f;

using Faults = std::array<Tally, fault_kinds>;

/// Cuts at the first line end after each `chunk_size` bytes. Looking there faults pages in, which
/// is worth sharing out.
std::vector<Chunk> split_into_chunks(std::string_view text, const Executor& executor) {
  std::vector<std::size_t> ends(text.size() / chunk_size + 1, text.size());
  parallel_for(executor, ends.size() - 1, [&](std::size_t i) {
    const std::size_t from = (i + 1) * chunk_size;
    const std::size_t found = text.substr(from, chunk_size).find_first_of("\r\n");
    ends[i] = found == std::string_view::npos
                  ? 0
                  : from + found + (text.substr(from + found).starts_with("\r\n") ? 2 : 1);
  });
  std::vector<Chunk> chunks;
  chunks.reserve(ends.size());
  std::size_t start = 0;
  for (const std::size_t end : ends) {
    if (end <= start) continue;
    chunks.push_back({.text = text.substr(start, end - start)});
    start = end;
  }
  return chunks;
}

/// Runs `task` on each chunk, while progress goes from `from` to `to`.
template <class Task>
void for_each_chunk(std::vector<Chunk>& chunks, ReadContext& context, float from, float to,
                    const Task& task) {
  std::atomic<std::size_t> done = 0;
  const std::size_t threads = chunks.size() > 1 ? context.executor().concurrency() : 1;
  parallel_for(context.executor(), chunks.size(), [&](std::size_t turn) {
    task(chunks[spread(turn, chunks.size(), threads)]);
    report_progress(
        std::lerp(from, to, static_cast<float>(++done) / static_cast<float>(chunks.size())));
  });
}

/// Splits and counts the text, after tidying it if it turns out to need that.
std::vector<Chunk> take_census(Document& document, ReadContext& context) {
  std::vector<Chunk> chunks = split_into_chunks(as_text(document.text.span()), context.executor());
  std::atomic<bool> untidy = false;
  for_each_chunk(chunks, context, 0, progress_counted, [&](Chunk& chunk) {
    chunk.counts = count_statements(chunk.text);
    if (chunk.counts.has_unusual_bytes && needs_tidying(chunk.text)) untidy = true;
  });
  Landmark next{0, 1};
  for (const Chunk& chunk : chunks) {
    document.landmarks.push_back(next);
    next = {next.offset + chunk.text.size(), next.line + chunk.counts.line_ends};
  }
  if (!untidy) return chunks;

  reserve_memory(document.text.size());

  document.text = tidy(as_text(document.original.span()));
  chunks = split_into_chunks(as_text(document.text.span()), context.executor());
  for_each_chunk(chunks, context, progress_counted, progress_counted,
                 [](Chunk& chunk) { chunk.counts = count_statements(chunk.text); });
  return chunks;
}

Result<void> allocate(Document& document, std::vector<Chunk>& chunks, ReadContext& context) {
  const Limits& limits = context.options().limits;
  Counts total;
  for (Chunk& chunk : chunks) {
    chunk.before = total;
    total += chunk.counts;
  }
  MESHKILN_CHECK(check_limit("elements",
                             std::max({total.positions, total.uvs, total.normals, total.faces,
                                       total.corners, total.loose_corners}),
                             std::min(limits.elements, Limits().elements)));
  MESHKILN_CHECK(check_limit("nodes", total.objects, limits.nodes));
  MESHKILN_CHECK(check_group_count(chunks, context));
  // A line has most corners twice, and each is in its chunk's list and in the document's.
  reserve_memory(total.others * sizeof(Statement) + total.loose_corners * 4 * sizeof(LooseCorner));
  // Colours cost nothing until a chunk writes them.
  document.vertices = {Buffer<Vec3>(total.positions),
                       Buffer<Vec3>(total.positions),
                       {},
                       Buffer<Vec2>(total.uvs),
                       Buffer<Vec3>(total.normals)};
  document.corners = {Buffer<std::uint32_t>(total.corners),
                      Buffer<std::uint32_t>(total.uvs != 0 ? total.corners : 0),
                      Buffer<std::uint32_t>(total.normals != 0 ? total.corners : 0)};
  document.face_starts = Buffer<std::uint32_t>(total.faces + 1);
  document.face_starts[total.faces] = static_cast<std::uint32_t>(total.corners);
  return {};
}

/// Copies the names of a chunk's statements, and points those at the copies.
void take_excerpt(Chunk& chunk) {
  std::size_t size = 0;
  for (const Statement& statement : chunk.statements) size += statement.argument.size();
  Excerpt& excerpt = chunk.excerpt;
  excerpt.names = Buffer<char>(size);
  std::size_t at = 0;
  for (Statement& statement : chunk.statements) {
    const std::string_view name = statement.argument;
    if (name.empty()) continue;
    if (statement.kind == Statement::Kind::material || statement.kind == Statement::Kind::library) {
      excerpt.landmarks.push_back({at, chunk.before.line_ends + statement.lines_before + 1});
    }
    std::ranges::copy(name, &excerpt.names[at]);
    statement.argument = {&excerpt.names[at], name.size()};
    at += name.size();
  }
}

/// The text is larger than what it parses to, so it is given back on the way. The first chunk
/// stays for the exporter's name, and so does one that a fault or paint points into.
void parse_chunks(Document& document, std::vector<Chunk>& chunks, ReadContext& context) {
  SpentText spent(context.bytes(), as_text(document.text.span()));
  for_each_chunk(chunks, context, progress_counted, parsed_share, [&](Chunk& chunk) {
    parse_chunk(chunk, document);
    if (context.options().local_origins) read_remainders(chunk, document.vertices);
    if (!spent.is_active() || &chunk == chunks.data() || !chunk.paint.empty() ||
        std::ranges::any_of(chunk.faults, [](const Tally& tally) { return tally.count != 0; })) {
      return;
    }
    take_excerpt(chunk);
    spent.add(chunk.text);
  });
}

Faults merge_faults(const std::vector<Chunk>& chunks) {
  Faults faults{};
  for (const Chunk& chunk : chunks) {
    for (std::size_t i = 0; i < fault_kinds; ++i) {
      if (faults[i].count == 0) {
        faults[i] = chunk.faults[i];
      } else {
        faults[i].count += chunk.faults[i].count;
      }
    }
  }
  return faults;
}

/// Closes the gaps that chunks left, and drops the corners whose position is not finite.
void compact_corners(Document& document, const std::vector<Chunk>& chunks) {
  Corners& corners = document.corners;
  const std::array lists{&corners.positions, &corners.uvs, &corners.normals};
  const auto move_corner = [&](std::size_t from, std::size_t to) {
    for (Buffer<std::uint32_t>* list : lists) {
      if (!list->empty()) (*list)[to] = (*list)[from];
    }
  };

  std::uint32_t kept = 0;
  for (const Chunk& chunk : chunks) {
    checkpoint();
    const std::size_t last_face = chunk.before.faces + chunk.counts.faces;
    for (std::size_t face = chunk.before.faces; face < last_face; ++face) {
      const std::size_t end = face + 1 < last_face ? document.face_starts[face + 1]
                                                   : chunk.before.corners + chunk.corners;
      for (std::size_t at = std::exchange(document.face_starts[face], kept); at < end; ++at) {
        if (is_finite(document.vertices.positions[corners.positions[at]])) move_corner(at, kept++);
      }
    }
  }
  document.face_starts[document.face_starts.size() - 1] = kept;
  for (Buffer<std::uint32_t>* list : lists)
    list->truncate(std::min<std::size_t>(list->size(), kept));
}

void join_chunks(Document& document, std::vector<Chunk>& chunks) {
  for (Chunk& chunk : chunks) {
    for (Statement& statement : chunk.statements) {
      statement.place.line_corners += document.line_corners.size();
      statement.place.points += document.points.size();
    }
    document.statements.push_back(std::move(chunk.statements));
    if (!chunk.excerpt.names.empty()) document.excerpts.push_back(std::move(chunk.excerpt));
    document.line_corners.insert(document.line_corners.end(), chunk.line_corners.begin(),
                                 chunk.line_corners.end());
    document.points.insert(document.points.end(), chunk.points.begin(), chunk.points.end());
  }
}

Diagnostic describe_fault(Fault fault, const Tally& tally, const Vertices& vertices) {
  const std::string word = quoted(tally.word);
  switch (fault) {
    case Fault::unknown_statement:
      return diagnose(Code::syntax_error, word + " is not an OBJ statement; the line was skipped");
    case Fault::free_form:
      return diagnose(FeatureDropped{"free-form curves and surfaces"});
    case Fault::bad_number:
      return diagnose(Code::syntax_error,
                      is_keyword(tally.word)
                          ? word + " has too few numbers; the rest are 0"
                          : word + " is not a number; it was read as far as it goes");
    case Fault::bad_corner:
      return diagnose(Code::syntax_error, word + " is not a corner; it was read as far as it goes");
    case Fault::non_finite_position:
      return diagnose(Code::non_finite_value,
                      "a position is not finite; the corners that name it were dropped");
    case Fault::non_finite_value:
      return diagnose(
          Code::non_finite_value,
          fmt::format("a {} statement has a value that is not finite, which was left out", word));
    case Fault::missing_vertex:
      return diagnose(FaceIndexOutOfRange{tally.index, vertices.positions.size()});
    case Fault::missing_uv:
      return diagnose(
          AttributeIndexOutOfRange{"texture coordinate", tally.index, vertices.uvs.size()});
    case Fault::missing_normal:
      return diagnose(AttributeIndexOutOfRange{"normal", tally.index, vertices.normals.size()});
    case Fault::too_few_corners:
      break;
  }
  return diagnose(Code::incomplete_face, word + " has too few corners");
}

void warn_in_file_order(const Faults& faults, const Document& document, ReadContext& context) {
  std::vector<Diagnostic> warnings;
  for (std::size_t i = 0; i < fault_kinds; ++i) {
    if (faults[i].count == 0) continue;
    Diagnostic& warning =
        warnings.emplace_back(describe_fault(static_cast<Fault>(i), faults[i], document.vertices));
    warning.where = locate(document, faults[i].word.data());
    warning.count = faults[i].count;
  }
  std::ranges::stable_sort(warnings, {},
                           [](const Diagnostic& warning) { return warning.where.line; });
  for (Diagnostic& warning : warnings) context.warn(std::move(warning));
}

const Tally& tally_of(const Faults& faults, Fault fault) {
  return faults[static_cast<std::size_t>(fault)];
}

/// Any text or binary file has the odd line that starts like a statement, so those must either draw
/// something or outnumber the rest.
Result<void> check_is_obj(const Document& document, const std::vector<Chunk>& chunks,
                          const Faults& faults) {
  std::size_t known = 0;
  std::size_t corners = 0;
  for (const Chunk& chunk : chunks) {
    known += chunk.other_statements + chunk.counts.positions + chunk.counts.uvs +
             chunk.counts.normals + chunk.counts.faces;
    corners += chunk.corners;
  }
  const Tally& unknown = tally_of(faults, Fault::unknown_statement);
  if (corners >= 3 || unknown.count == 0 || unknown.count < known) return {};
  return fail(
      Code::unrecognised_content,
      fmt::format("this is not OBJ: it has no faces, and {} is no statement", quoted(unknown.word)),
      locate(document, unknown.word.data()));
}

}  // namespace

Result<Document> parse_document(ReadContext& context) {
  Document document;
  document.text = document.original =
      file_to_utf8(decode_text(context.bytes()), find_code_page(context.options().encoding));
  std::vector<Chunk> chunks = take_census(document, context);
  if (std::ranges::all_of(as_text(document.text.span()), is_blank)) {
    return fail(Code::unrecognised_content, "this is not OBJ: it holds no text, only filler bytes");
  }
  MESHKILN_CHECK(allocate(document, chunks, context));
  parse_chunks(document, chunks, context);

  const Faults faults = merge_faults(chunks);
  MESHKILN_CHECK(check_is_obj(document, chunks, faults));
  warn_in_file_order(faults, document, context);
  if (tally_of(faults, Fault::non_finite_position).count != 0 ||
      std::ranges::any_of(
          chunks, [](const Chunk& chunk) { return chunk.corners != chunk.counts.corners; })) {
    compact_corners(document, chunks);
    document.may_have_short_faces = true;
  }
  if (tally_of(faults, Fault::too_few_corners).count != 0) document.may_have_short_faces = true;
  if (!document.may_have_short_faces &&
      document.corners.positions.size() == 3 * document.end().faces)
    document.face_starts = {};
  join_chunks(document, chunks);
  join_remainders(chunks, document.vertices);
  settle_colors(document.vertices, chunks, context);
  return document;
}

void release_text(const Document& document, const Executor& executor) {
  constexpr std::size_t piece = std::size_t{4} << 20;
  if (document.original.size() <= piece || !platform::is_mapped(document.original)) return;
  parallel_ranges(executor, document.original.size(), piece,
                  [&](std::size_t begin, std::size_t end) {
                    platform::release_pages(document.original.slice(begin, end - begin));
                  });
}

Location locate(const Document& document, const char* place) {
  const auto last_before = [](const std::vector<Landmark>& landmarks, std::size_t at) {
    return *std::prev(std::ranges::upper_bound(landmarks, at, {}, &Landmark::offset));
  };
  for (const Excerpt& excerpt : document.excerpts) {
    const Buffer<char>& names = excerpt.names;
    if (std::less()(place, names.begin()) || !std::less()(place, names.end())) continue;
    return {
        .line =
            last_before(excerpt.landmarks, static_cast<std::size_t>(place - names.begin())).line};
  }
  const auto offset = static_cast<std::size_t>(place - as_text(document.text.span()).data());
  const Landmark from = last_before(document.landmarks, offset);
  const std::string_view rest = as_text(document.original.span()).substr(from.offset);
  return {.line = from.line + line_at(rest, offset - from.offset) - 1};
}

}  // namespace meshkiln::obj
