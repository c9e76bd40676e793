#include <mutex>
#include <optional>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/prefetch.hpp"
#include "formats/obj/chunk_parser.hpp"
#include "formats/obj/words.hpp"

namespace meshkiln::obj {
namespace {

/// Counts distinct hashes by a part of each. It may count a few too few, but never too many.
class Fingerprints {
 public:
  explicit Fingerprints(std::uint64_t most) : most_(most), slots_(2 * most + 2, 0) {}

  /// Returns the count, which stops one past the most.
  std::uint64_t add(std::span<const std::uint64_t> hashes) {
    constexpr std::size_t ahead = 16;
    for (std::size_t i = 0; i < hashes.size() && count_ <= most_; ++i) {
      if (i + ahead < hashes.size()) prefetch(&slots_[hashes[i + ahead] % slots_.size()]);
      const auto print = static_cast<std::uint32_t>(hashes[i] >> 32U) | 1U;
      std::size_t at = hashes[i] % slots_.size();
      while (slots_[at] != 0 && slots_[at] != print) at = at + 1 == slots_.size() ? 0 : at + 1;
      if (std::exchange(slots_[at], print) == 0) ++count_;
    }
    return count_;
  }

 private:
  std::uint64_t most_;
  std::uint64_t count_ = 0;
  Buffer<std::uint32_t> slots_;
};

/// One for each `g` of the chunk that elements follow, from its name and its object.
std::vector<std::uint64_t> hash_groups(const Chunk& chunk, const char* end_of_file) {
  constexpr std::uint64_t odd_mixer = 0x9E3779B97F4A7C15;
  std::vector<std::uint64_t> hashes;
  std::uint64_t object = chunk.before.objects;
  std::optional<std::string_view> without_elements;
  const char* const end = chunk.text.data() + chunk.text.size();
  for (std::string_view rest(chunk.text.data(), end_of_file); !rest.empty();) {
    // The last group's elements may lie in the next chunk.
    const bool is_own = rest.data() < end;
    if (!is_own && !without_elements) break;
    std::string_view line = take_line(rest);
    const std::string_view keyword = take_word(line);
    if (keyword == "o" || keyword == "g") without_elements.reset();
    if (keyword == "o") ++object;
    if (keyword == "g" && is_own) without_elements = name_in(line);
    if (without_elements && (keyword == "f" || keyword == "l" || keyword == "p")) {
      hashes.push_back(std::hash<std::string_view>()(*without_elements) + object * odd_mixer);
      without_elements.reset();
    }
  }
  return hashes;
}

}  // namespace

Result<void> check_group_count(std::span<const Chunk> chunks, ReadContext& context) {
  const std::uint64_t allowed = context.options().limits.nodes;
  if (chunks.empty()) return {};
  const Chunk& last = chunks.back();
  if (last.before.others + last.counts.others <= allowed) return {};

  Fingerprints groups(allowed);
  std::mutex mutex;
  return parallel_try(context.executor(), chunks.size(), [&](std::size_t i) {
    const auto hashes = hash_groups(chunks[i], last.text.data() + last.text.size());
    const std::scoped_lock lock(mutex);
    return check_limit("nodes", groups.add(hashes), allowed);
  });
}

}  // namespace meshkiln::obj
