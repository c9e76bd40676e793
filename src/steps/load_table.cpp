#include "steps/load_table.hpp"

namespace meshkiln::step {

option::Rows rows_of(LoadOptions& options) {
  return {{"vertexColors",
           option::choice(options.vertex_colors, {"auto", "srgb", "linear", "drop"}),
           "Read vertex colours as sRGB, as linear for masks, or not at all; auto is sRGB outside "
           "glTF",
           "--vertex-colors SPACE"}};
}

}  // namespace meshkiln::step
