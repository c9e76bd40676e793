#pragma once

#include <functional>

#include "meshkiln/format.hpp"

namespace meshkiln::collada {

/// Calls `read` on the document of a .zae or .kmz.
[[nodiscard]] Result<Scene> read_archive(ReadContext& context,
                                         const std::function<Result<Scene>(ReadContext&)>& read);

}  // namespace meshkiln::collada
