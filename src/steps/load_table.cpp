#include "steps/load_table.hpp"

namespace meshkiln::step {
namespace {

option::Row variant_row(std::string& choice) {
  return {.value = option::Text{&choice, "as in color=red"}};
}

}  // namespace

option::Rows rows_of(LoadOptions& options) {
  return {
      {"vertexColors", option::choice(options.vertex_colors, {"auto", "srgb", "linear", "drop"}),
       "Read vertex colours as sRGB, as linear for masks, or not at all; auto is sRGB outside "
       "glTF and USD",
       "--vertex-colors SPACE"},
      {"encoding", option::Text{&options.encoding},
       "The code page of names and paths that are not UTF-8, such as gbk or shift_jis",
       "--encoding NAME"},
      {"variants", option::list(options.variants, variant_row),
       "Select a USD variant, as in color=red or /World/Car:color=red", "--variant SET=NAME"}};
}

}  // namespace meshkiln::step
