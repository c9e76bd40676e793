#pragma once

// The two forms of `meshkiln inspect`, and the words that they share.

#include <string>
#include <vector>

#include "meshkiln/load.hpp"
#include "save/summary.hpp"

namespace meshkiln::cli {

/// Without `all`, long lists and names are cut.
void print_tables(const std::string& path, const Model& model, const Summary& summary, bool all);

/// Without `indents`, it is one line.
[[nodiscard]] std::string to_json(const std::string& path, const Model& model,
                                  const Summary& summary, bool indents);

/// What any of the mesh's primitives holds, such as "position", "uv", "uv1" and "_HEAT".
[[nodiscard]] std::vector<std::string> attribute_names(const Mesh& mesh);

/// The materials that the mesh's primitives have, each once.
[[nodiscard]] std::vector<MaterialIndex> materials_of(const Mesh& mesh);

/// The extensions to metallic-roughness that have an effect, such as "clearcoat".
[[nodiscard]] std::vector<std::string> layer_names(const Material& material);

[[nodiscard]] std::size_t key_count(const Clip& clip);

/// "found", "embedded", "missing" or "unsupported".
[[nodiscard]] std::string_view status_of(const Image& image);

}  // namespace meshkiln::cli
