#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "project/output/routes.hpp"
#include "project/pack/pack_writer.hpp"
#include "project/sources/project.hpp"

namespace meshkiln {

/// All that a pack's bytes depend on. None of it depends on the machine.
struct CookInputs {
  std::string cooker{};
  std::string source{};
  /// The source's.
  Guid guid{};
  /// For an image file, the key of the texture in this pack. Empty for a model.
  std::string texture{};
  Digest settings{};
  Digest ids{};
  std::vector<Input> files{};
  /// For a model, the name of each shared texture's output.
  std::vector<std::string> textures{};
  /// How many side files were refused. `files` does not show one that was read first.
  std::uint32_t refused = 0;
  /// For an image file, the `TextureRole::cutoff` that a model has asked for.
  std::uint32_t cutoff = 0;

  /// One that named textures of its own could lead round in a circle.
  [[nodiscard]] bool is_texture() const { return !texture.empty() && textures.empty(); }
  [[nodiscard]] Digest fingerprint() const;
  /// What the pack and receipt are called, before their suffixes: a stem for people, and the
  /// fingerprint.
  [[nodiscard]] std::string output_name() const;
};

/// Whether they are one texture, cooked for models with different cutoffs. An output keeps all of
/// those packs, so that each model stays current, and its catalog lists that of the highest cutoff.
[[nodiscard]] bool differ_only_in_cutoff(const CookInputs& first, const CookInputs& second);

/// `CookInputs::cooker` for this release.
[[nodiscard]] std::string cooker_name();

/// Without `files` and `textures`. `texture` is as in `CookInputs`; the sidecar must have it.
[[nodiscard]] CookInputs inputs_of(const Project& project, const Source& source,
                                   const std::string& texture = {});

/// Whether the source's own file is as it was cooked.
[[nodiscard]] bool is_unchanged(ProjectFiles& files, const CookInputs& inputs);

/// What one pack was cooked from, and what came out.
struct Receipt {
  CookInputs inputs{};
  /// `inputs.output_name()`.
  std::string name{};
  /// Not among the inputs: those hold what came of them, and an absolute path in a model leads to
  /// searches that each machine answers differently.
  std::vector<Search> searches{};
  Digest digest{};
  std::vector<PackedAsset> assets{};
  /// Not among the inputs either, since a build system's sandbox is made of links.
  std::vector<Route> routes{};
  /// Those of the sidecar that lead to the source or to one of `assets`.
  Aliases aliases{};
  /// What its cook warned of, with files relative to the project.
  std::vector<Diagnostic> warnings{};
  /// The shared packs that the pack needs: sorted, each once.
  std::vector<ContentId> shared{};

  [[nodiscard]] std::string pack_file() const;
  [[nodiscard]] std::string receipt_file() const;
};

inline constexpr std::string_view pack_suffix = ".pack";
inline constexpr std::string_view receipt_suffix = ".receipt.json";

/// Whether a file is named as a cook names packs, or receipts. No other is ever deleted.
[[nodiscard]] bool is_output_file(std::string_view name, std::string_view suffix);

/// Also fails, with `corrupt_data`, if the inputs do not give the fingerprint.
[[nodiscard]] Result<Receipt> parse_receipt(const Bytes& bytes, const std::string& file);
[[nodiscard]] std::string to_string(const Receipt& receipt);

/// Writes "shared" into an open object, unless the pack needs no other.
void write_shared_field(JsonWriter& json, const Receipt& receipt);
/// Writes "guid", "kind" and "key" into an open object.
void write_asset_fields(JsonWriter& json, const PackedAsset& asset);

}  // namespace meshkiln
