#include "c/call.hpp"

#include "c/owner.hpp"
#include "c/values.hpp"
#include "meshkiln/version.hpp"

namespace meshkiln::c {

template <>
struct Behind<mk_error> {};

void report_exception(mk_error** error) noexcept {
  try {
    const auto owned = make_owned<mk_error>();
    owned->shown = to_c(guarded([]() -> Result<void> { throw; }).error(), owned->store);
    owned->shown.owner = owned.get();
    *error = hand_over(owned);
  } catch (...) {
    // It has no owner, so freeing it does nothing.
    static mk_error no_memory{.code = "out-of-memory",
                              .message = "memory ran out",
                              .expected = "",
                              .hint = "free some memory",
                              .location = {"", 0, -1, ""},
                              .detail = "{}",
                              .count = 1,
                              .text = "error[out-of-memory]: memory ran out"};
    *error = &no_memory;
  }
}

std::uint32_t below(std::uint32_t value, std::size_t end, std::string_view name) {
  if (value >= end) refuse(name, std::to_string(value), "below " + std::to_string(end));
  return value;
}

void check_room(const void* out, std::size_t capacity, std::size_t size) {
  if (size > 0) required(out, "out");
  if (capacity < size)
    refuse("capacity", std::to_string(capacity), "at least " + std::to_string(size));
}

void check_reserved(std::span<const std::uint64_t> reserved) {
  for (const std::uint64_t word : reserved) {
    if (word == 0) continue;
    refuse("reserved", std::to_string(word),
           "zero: clear the options first, and use a library as new as its header");
  }
}

Limits from_c(const mk_limits& limits) {
  check_reserved(limits.reserved);
  Limits result;
  const auto set = [](std::uint64_t& field, std::uint64_t value) {
    if (value != 0) field = value;
  };
  set(result.file_bytes, limits.file_bytes);
  set(result.memory_bytes, limits.memory_bytes);
  set(result.decoded_bytes, limits.decoded_bytes);
  set(result.elements, limits.elements);
  set(result.nodes, limits.nodes);
  set(result.depth, limits.depth);
  set(result.instances, limits.instances);
  set(result.nesting, limits.nesting);
  set(result.keys, limits.keys);
  set(result.image_side, limits.image_side);
  static_assert(sizeof(Limits) == offsetof(mk_limits, reserved), "a field is missing");
  return result;
}

}  // namespace meshkiln::c

void mk_free(void* object) {
  mk_owner* owner = object != nullptr ? *static_cast<mk_owner**>(object) : nullptr;
  // Moved out first, since it may be the last share of what holds it.
  if (owner != nullptr) std::shared_ptr<mk_owner>(std::move(owner->callers_share)).reset();
}

// The text is a literal, so it has its terminator.
const char* mk_version() { return meshkiln::version().data(); }
