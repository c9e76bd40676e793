#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "project/identity/sidecar.hpp"

namespace meshkiln {

/// Entries and assets that nothing tells apart, by their positions.
struct MatchGroup {
  std::vector<std::size_t> entries{};
  std::vector<std::size_t> assets{};
};

/// Pairs stored entries with a source's assets, one to one.
class Matcher {
 public:
  static constexpr std::size_t none = SIZE_MAX;

  /// The first `live` entries are live, and the rest are tombstones. Both spans must outlive it.
  Matcher(std::span<const Entry> entries, std::size_t live, std::span<const SourceAsset> assets);

  /// An asset of none retires the entry. Neither may be taken.
  void pair(std::size_t entry, std::size_t asset);

  /// Pairs the rest, strongest evidence first, and returns what is left ambiguous.
  [[nodiscard]] std::vector<MatchGroup> run();

  [[nodiscard]] bool is_taken(std::size_t entry) const { return taken_[entry]; }
  /// Whether `pair` gave the asset its entry before `run`.
  [[nodiscard]] bool was_mapped(std::size_t asset) const { return mapped_[asset]; }
  /// None for a new asset.
  [[nodiscard]] std::size_t entry_of(std::size_t asset) const { return entry_of_[asset]; }

 private:
  struct Rule;
  [[nodiscard]] std::vector<MatchGroup> groups(const Rule& rule) const;
  [[nodiscard]] bool is_labelled(const MatchGroup& group) const;
  void apply(const Rule& rule);
  template <class Spelled>
  void pair_keys(const Spelled& spelled, bool without_hashes);
  void pair_clips_by_origin(std::size_t first, std::size_t end);
  void pair_sole_nameless();
  void pair_in_order(const MatchGroup& group);

  std::span<const Entry> entries_;
  /// What `entries_` refers to from `run` on, if names are read differently now.
  std::vector<Entry> respelled_;
  std::size_t live_;
  std::span<const SourceAsset> assets_;
  std::vector<bool> taken_;
  std::vector<bool> mapped_;
  std::vector<std::size_t> entry_of_;
};

/// Whether label `a` was handed out before `b`: "#2" before "#10".
[[nodiscard]] bool label_order(const Entry& a, const Entry& b);

}  // namespace meshkiln
