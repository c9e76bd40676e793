#pragma once

#include <functional>
#include <span>

#include "meshkiln/format.hpp"

namespace meshkiln::collada {

[[nodiscard]] bool is_zip(std::span<const std::byte> bytes);

/// Calls `read` on the document of a .zae or .kmz, with the archive standing in for a folder of its
/// name. Nothing is written to disk, and only what the document names is unpacked.
[[nodiscard]] Result<Scene> read_archive(ReadContext& context,
                                         const std::function<Result<Scene>(ReadContext&)>& read);

}  // namespace meshkiln::collada
