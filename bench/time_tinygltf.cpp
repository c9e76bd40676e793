#include <tiny_gltf.h>

#include <stdexcept>

#include "core/paths.hpp"
#include "loaders.hpp"
#include "measure.hpp"
#include "touch.hpp"

namespace meshkiln::bench {

double time_tinygltf(const std::string& path) {
  tinygltf::TinyGLTF loader;
  loader.SetImageLoader([](tinygltf::Image*, int, std::string*, std::string*, int, int,
                           const unsigned char*, int, void*) { return true; },
                        nullptr);
  tinygltf::Model model;
  std::string error;
  std::string warning;

  const Stopwatch stopwatch;
  const bool loaded = extension_of(path) == ".glb"
                          ? loader.LoadBinaryFromFile(&model, &error, &warning, path)
                          : loader.LoadASCIIFromFile(&model, &error, &warning, path);
  if (!loaded) throw std::runtime_error(error);
  for (const tinygltf::Buffer& buffer : model.buffers) touch(buffer.data);
  return stopwatch.seconds();
}

}  // namespace meshkiln::bench
