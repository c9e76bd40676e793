// Checking the values of all primitives is one pass over nearly the whole binary data, so threads
// share it ahead of their use, in tasks of about equal size however the accessors are.

#include <algorithm>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "formats/gltf/read/accessors.hpp"

namespace meshkiln::gltf::read {
namespace {

/// An accessor, or part of a large one.
struct Piece {
  std::uint32_t accessor = 0;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::uint32_t largest = 0;
};

class Plan {
 public:
  explicit Plan(std::size_t accessors) { pieces.reserve(accessors); }

  void add(std::uint32_t accessor, const Elements& all) {
    for (std::size_t done = 0, count = 0; done < all.count; done += count) {
      if (room_ == 0) {
        starts.push_back(pieces.size());
        room_ = bytes_per_task;
      }
      count = all.count - done;
      if (count * all.stride > room_) count = room_ / all.stride + 1;
      room_ -= std::min(room_, count * all.stride + cost_of_a_piece);
      bytes += count * all.format.size();
      pieces.push_back(
          {accessor, static_cast<std::uint32_t>(done), static_cast<std::uint32_t>(count)});
    }
  }

  [[nodiscard]] std::span<Piece> task(std::size_t i) {
    const std::size_t end = i + 1 < starts.size() ? starts[i + 1] : pieces.size();
    return std::span(pieces).subspan(starts[i], end - starts[i]);
  }

  std::vector<Piece> pieces;
  /// Each task's first piece.
  std::vector<std::size_t> starts;
  std::uint64_t bytes = 0;

 private:
  static constexpr std::size_t bytes_per_task = std::size_t{2} << 20;
  static constexpr std::size_t cost_of_a_piece = 64;
  std::size_t room_ = 0;
};

}  // namespace

void Accessors::scan_primitives(const Executor& executor) {
  Plan plan(document_.accessors.size());
  const auto add = [&](std::uint32_t accessor) {
    const AccessorRecord* const found = record(accessor);
    if (found == nullptr || largest_[accessor] || !is_used_in_place(*found)) return true;
    Located located = at_hand(*found);
    if (located.whole == nullptr && buffers_.has_view(found->view) && buffers_.view(found->view)) {
      located = at_hand(*found);
    }
    if (located.whole == nullptr) return false;
    backed_count_ = std::max(backed_count_, found->count);
    largest_[accessor] = 0;
    plan.add(accessor, located.elements);
    return true;
  };
  const auto add_all = [&](NamedIndices named) {
    return std::ranges::all_of(named, add, &NamedIndex::index);
  };
  const auto add_primitive = [&](const PrimitiveRecord& primitive) {
    return primitive.draco != nullptr || (add_all(primitive.attributes) && add(primitive.indices) &&
                                          std::ranges::all_of(primitive.targets, add_all));
  };
  for (const std::span<const PrimitiveRecord> primitives : document_.meshes) {
    if (!std::ranges::all_of(primitives, add_primitive)) break;
  }
  count_derived(plan.bytes / scanned_per_derived_byte);

  constexpr std::size_t tasks_worth_a_thread = 3;
  const std::size_t tasks = plan.starts.size();
  parallel_for(tasks < tasks_worth_a_thread ? serial_executor() : executor, tasks,
               [&](std::size_t task) {
                 for (Piece& piece : plan.task(task)) {
                   Elements elements = at_hand(document_.accessors[piece.accessor]).elements;
                   elements.first += piece.first * elements.stride;
                   elements.count = piece.count;
                   piece.largest = largest_bits(elements);
                 }
               });
  for (const Piece& piece : plan.pieces) {
    largest_[piece.accessor] = std::max(*largest_[piece.accessor], piece.largest);
  }
}

}  // namespace meshkiln::gltf::read
