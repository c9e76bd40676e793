#include "formats/gltf/read/long_lists.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>

#include "core/parallel.hpp"
#include "core/platform/memory.hpp"

namespace meshkiln::gltf::read {
namespace {

struct Outcome {
  Document document{};
  std::vector<Diagnostic> warnings{};
  std::optional<Location> transcoded{};
};

template <class T>
void append(std::vector<T>& all, std::vector<T>& part) {
  std::ranges::move(part, std::back_inserter(all));
}

void append(Links& all, Links& part) {
  all.usual_end = std::max(all.usual_end, part.usual_end);
  append(all.others, part.others);
}

/// These are all that the objects of a long list add to.
void append(Document& whole, Document& part) {
  whole.store.take_over(std::move(part.store));
  append(whole.meshes, part.meshes);
  append(whole.node_links, part.node_links);
  append(whole.mesh_links, part.mesh_links);
  append(whole.instancing, part.instancing);
  append(whole.shears, part.shears);
  whole.has_far_nodes = whole.has_far_nodes || part.has_far_nodes;
  append(whole.clips, part.clips);
  append(whole.specular_glossiness, part.specular_glossiness);
  whole.has_unknown_extensions |= part.has_unknown_extensions;
}

}  // namespace

const ListOutline* long_list_at(const Parser& in) {
  const auto start = [](const ListOutline& list) { return list.pieces[0].start; };
  const auto found = std::ranges::lower_bound(in.outline.lists, in.position(), {}, start);
  return found != in.outline.lists.end() && start(*found) == in.position() ? &*found : nullptr;
}

void parse_pieces(Parser& in, const ListOutline& list,
                  const std::function<void(Parser&, std::size_t)>& read) {
  if (in.failed()) return;
  std::vector<Outcome> outcomes(list.pieces.size());
  const auto parse_piece = [&](std::size_t piece) {
    Outcome& outcome = outcomes[piece];
    outcome.document.store = Store(in.document.store.arena());
    Parser part(in.text(), in.context, in.scene, outcome.document);
    part.piece_of(in, list, piece, [&](std::size_t index) { read(part, index); });
    part.poll();
    outcome.warnings = part.warnings.take();
    outcome.transcoded = part.transcoded;
    return part.status();
  };
  if (auto parsed = parallel_try(in.context.executor(), outcomes.size(), parse_piece); !parsed) {
    in.stop(std::move(parsed.error()));
    return;
  }
  for (Outcome& outcome : outcomes) {
    append(in.document, outcome.document);
    in.warnings.add(std::move(outcome.warnings));
    if (!in.transcoded) in.transcoded = outcome.transcoded;
  }
  in.leave(list);
}

void prepare_memory(Parser& in, void* first, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const std::size_t before = reinterpret_cast<std::uintptr_t>(first) % huge_page;
  const Executor& executor = bytes < huge_page ? serial_executor() : in.context.executor();
  parallel_ranges(executor, before + bytes, huge_page, [&](std::size_t begin, std::size_t end) {
    begin = std::max(begin, before);
    platform::prepare_pages(static_cast<std::byte*>(first) + (begin - before), end - begin);
  });
}

}  // namespace meshkiln::gltf::read
