// The smallest program around the viewer: `viewer_example MODEL [OUT.png]`.

#include <exception>
#include <fstream>
#include <iostream>

#include "view.hpp"

int main(int argc, char** argv) try {
  const auto pictures =
      meshkiln::viewer::view({.file = argc > 1 ? argv[1] : "", .png = argc > 2 ? argv[2] : ""});
  if (!pictures) {
    std::cerr << pictures.error() << '\n';
    return 1;
  }
  for (const auto& [path, png] : pictures->files) {
    if (!(std::ofstream(path, std::ios::binary) << meshkiln::as_text(png.span()) << std::flush)) {
      std::cerr << path << " cannot be written\n";
      return 1;
    }
  }
  return pictures->complete ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
