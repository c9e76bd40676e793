#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "meshkiln/api.hpp"

namespace meshkiln {

/// What went wrong, for errors and warnings alike. docs/errors.md gives each remedy.
///
/// Later releases may append codes, so a `switch` over them needs a `default`. Store the name,
/// not the number.
enum class Code : std::uint16_t {
  // Any call.
  custom,
  invalid_argument,
  invalid_scene,
  cancelled,
  limit_exceeded,
  out_of_memory,
  feature_disabled,
  internal_error,

  // Files.
  empty_path,
  file_not_found,
  read_failed,
  write_failed,
  unknown_format,
  git_lfs_pointer,
  empty_file,
  unrecognised_content,
  side_file_refused,

  // Any format.
  unsupported_version,
  truncated,
  syntax_error,
  corrupt_data,
  invalid_value,
  invalid_reference,
  invalid_hierarchy,
  empty_scene,
  feature_dropped,
  feature_approximated,
  value_repaired,

  // Geometry.
  face_index_out_of_range,
  attribute_index_out_of_range,
  incomplete_face,
  non_finite_value,
  color_out_of_range,

  // Getting data out.
  empty_mesh,
  attribute_missing,
  attribute_count_mismatch,
  morph_count_mismatch,
  invalid_layout,
  value_does_not_fit,

  // Checks.
  inward_winding,
  normals_oppose_winding,
  degenerate_triangles,
  suspicious_size,

  // Materials and images.
  material_library_missing,
  material_missing,
  texture_missing,
  texture_load_failed,
  unsupported_image_type,
  missing_uv_set,
  transmission_with_blend,

  // Skins.
  too_many_joints,
  unnamed_joint,

  // glTF.
  malformed_glb_header,
  buffer_missing,
  buffer_out_of_bounds,
  invalid_data_uri,
  unsupported_required_extension,
  accessor_type_mismatch,
  malformed_accessor,
  malformed_color_accessor,
  instancing_count_mismatch,

  // Processing steps.
  up_axis_guessed,
  nonstandard_space,

  // Writers.
  repaired_for_gltf,

  // Sidecars and identity.
  meta_missing,
  unknown_setting,
  ambiguous_source_key,
  duplicate_source_key,
  duplicate_guid,
  dangling_reference,

  // Cooked output.
  not_cooked,
  unknown_guid,
  wrong_asset_kind,
  pack_missing,
  pack_damaged,
  pack_too_new,
  cache_unavailable,

  // The bridge to Assimp, the command and the viewer.
  assimp_refused,
  assimp_crashed,
  assimp_timed_out,
  plugin_failed,
  no_opengl,
  no_display,
  no_models,

  // Guarding a user's files and IDs.
  overwrite_refused,
  file_read_only,
  file_changed,
  id_retired,
  ids_recovered,

  // Art as teams keep it.
  texture_substituted,
  text_not_utf8,
};

/// The stable kebab-case name, such as "file-not-found".
[[nodiscard]] MESHKILN_API std::string_view name_of(Code code);

/// Every code that this release knows.
[[nodiscard]] MESHKILN_API std::span<const Code> all_codes();

}  // namespace meshkiln
