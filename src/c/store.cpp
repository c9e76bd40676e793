#include "c/store.hpp"

namespace meshkiln::c {

const char* Store::text(std::string_view characters) {
  if (characters.empty()) return "";
  char* copy = array<char>(characters.size() + 1).data();
  characters.copy(copy, characters.size());
  return copy;
}

void* Store::allocate(std::size_t bytes) {
  return bytes == 0 ? nullptr : blocks_.emplace_back(bytes).data();
}

}  // namespace meshkiln::c
