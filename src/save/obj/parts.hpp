#pragma once

// The parts of the OBJ writer.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "meshkiln/flatten.hpp"
#include "meshkiln/save.hpp"
#include "save/side_files.hpp"
#include "save/write_log.hpp"

namespace meshkiln::obj {

/// Turns names into distinct single words that cannot end or continue a statement.
class StatementNames {
 public:
  [[nodiscard]] std::string add(std::string_view name, std::string_view fallback);

 private:
  std::set<std::string> taken_;
  std::map<std::string, std::size_t> last_numbers_;
};

/// Appends a space and the shortest text that reads back as `value`.
void append_number(std::string& text, float value);

inline constexpr std::string_view opacity_keyword = "map_d";

/// A statement such as "map_Kd -s 2 2 1 wood.png".
struct MapStatement {
  std::string_view keyword;
  TextureBinding binding;
  std::string file_name;
};

/// Adds the images of `materials` to `files`, and returns the map statements of each.
[[nodiscard]] std::vector<std::vector<MapStatement>> write_maps(
    const Scene& scene, const std::vector<MaterialIndex>& materials, const SaveOptions& options,
    SideFiles& files, WriteLog& log);

[[nodiscard]] bool has_map_statement(TextureSlot slot);

/// The value of one channel of a slot's texture, if it is the same everywhere; otherwise 1.
[[nodiscard]] float constant_texel(const Scene& scene, const Material& material, TextureSlot slot,
                                   ImageChannel channel);

/// The UV set that is written for a primitive with this material: OBJ holds only one.
[[nodiscard]] inline std::uint32_t main_uv_set(const Material& material) {
  return material.textures.empty() ? 0 : material.textures.front().uv_set;
}

struct Library {
  /// Empty if no part has a material.
  std::string file_name;
  /// What `usemtl` says for each material that is used, the default one included.
  std::map<MaterialIndex, std::string> names;
};

/// Adds the material library and its images to `files`.
[[nodiscard]] Library write_library(const Scene& scene, const FlatScene& flat,
                                    const SaveOptions& options, SideFiles& files, WriteLog& log);

/// The text of the OBJ file, in pieces. `origins` is empty, or has what to add to each node's part.
[[nodiscard]] std::vector<Bytes> write_geometry(const Scene& scene, const FlatScene& flat,
                                                const std::vector<Vec3d>& origins,
                                                const Library& library,
                                                const SideFileList& side_files,
                                                const Executor& executor, WriteLog& log);

/// These warn about all that OBJ and MTL cannot hold.
void report_losses(const Scene& scene, WriteLog& log);
void report_losses(const Scene& scene, MaterialIndex index, WriteLog& log);

}  // namespace meshkiln::obj
