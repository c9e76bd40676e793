#include "steps/load_table.hpp"

namespace meshkiln::step {

option::Rows rows_of(LoadOptions& options) {
  return {
      {"vertexColors", option::choice(options.vertex_colors, {"auto", "srgb", "linear", "drop"}),
       "Read vertex colours as sRGB, as linear for masks, or not at all; auto is sRGB outside "
       "glTF",
       "--vertex-colors SPACE"},
      {"encoding", option::Text{&options.encoding},
       "The code page of names and paths that are not UTF-8, such as gbk or shift_jis",
       "--encoding NAME"}};
}

}  // namespace meshkiln::step
