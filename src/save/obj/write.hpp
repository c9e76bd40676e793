#pragma once

#include <vector>

#include "meshkiln/save.hpp"
#include "save/side_files.hpp"
#include "save/write_log.hpp"

namespace meshkiln::obj {

/// The text of an OBJ file with what the default nodes draw in the rest pose, in world space. Its
/// material library and images go to `files`.
[[nodiscard]] Result<std::vector<Bytes>> obj_pieces(const Scene& scene, const SaveOptions& options,
                                                    SideFiles& files, WriteLog& log);

}  // namespace meshkiln::obj
