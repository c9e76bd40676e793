#pragma once

#include "core/code_page.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln::collada {

/// Decodes escapes such as "FBXASC032" in the scene's names. It comes last, since the parts of a
/// file refer to each other by the names as they are written.
void unescape_names(Scene& scene, const CodePage* page, ReadContext& context);

}  // namespace meshkiln::collada
