#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "project/output/catalog.hpp"

namespace meshkiln {

inline constexpr std::string_view stamps_file_name = ".stamps";
inline constexpr std::string_view owner_file_name = ".owner";
inline constexpr std::string_view sidecars_file_name = ".sidecars";
inline constexpr std::string_view profile_file_name = ".profile";
/// In the part of an excluded model: its GUIDs, one a line.
inline constexpr std::string_view excluded_file_name = ".excluded";

/// A folder of cooked output. Packs and receipts are named after their inputs, so writing one never
/// disturbs what the catalog names. Any thread may call. Errors name files as the user would.
class Output {
 public:
  /// Reads the catalog and the receipts that are there, leaving out any that is damaged.
  Output(std::string folder, const Executor& executor);

  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] std::string on_disk(std::string_view name) const;

  /// By `Receipt::name`. Null if it was not there when the folder was read.
  [[nodiscard]] const Receipt* find(const std::string& name) const;
  [[nodiscard]] const std::map<std::string, Receipt>& receipts() const { return receipts_; }
  /// The receipts of a model, or of an image's texture with this key: more than one only after a
  /// cook that did not finish.
  [[nodiscard]] std::vector<const Receipt*> receipts_of(const Guid& source,
                                                        std::string_view texture = {}) const;

  /// The catalog as it was when the folder was read.
  [[nodiscard]] const Result<std::vector<CatalogPack>>& catalog() const { return catalog_; }
  /// The receipts that it names, or all if it cannot be read.
  [[nodiscard]] std::vector<const Receipt*> published() const;

  /// Whether the pack is as its receipt says, and its shared packs are sound. One whose stamp is
  /// known is not read.
  [[nodiscard]] bool is_intact(const Receipt& receipt, Stamps& stamps) const;

  /// Writes the pack and then its receipt, whose name, digest, assets and shared packs it fills in.
  /// Those must be there.
  [[nodiscard]] Result<Receipt> store(Receipt receipt, WrittenPack pack, Stamps& stamps) const;
  /// Replaces a file, unless it holds `text` already.
  [[nodiscard]] Result<void> write(std::string_view name, std::string text) const;

  /// Without the stamps a cook is slower and no less right, so neither can fail.
  void load_stamps(Stamps& stamps) const;
  void save_stamps(const Stamps& stamps) const;

  /// Deletes the packs and receipts that are not among `kept`, the shared packs that those do not
  /// need, and what killed processes left. Returns how many sources' packs went.
  std::size_t prune(std::span<const Receipt* const> kept) const;

 private:
  std::string folder_;
  Result<std::vector<CatalogPack>> catalog_;
  std::map<std::string, Receipt> receipts_;
  std::multimap<Guid, const Receipt*> by_source_;
};

}  // namespace meshkiln
