#include <stdexcept>

#include "loaders.hpp"
#include "measure.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/file_system.hpp"
#include "meshkiln/load.hpp"
#include "touch.hpp"

namespace meshkiln::bench {
namespace {

void touch_stream(const Stream& stream) {
  const std::size_t size = stream.format.size();
  if (stream.stride == size) {
    touch(stream.bytes.data(), stream.count * size);
    return;
  }
  for (std::size_t i = 0; i < stream.count; ++i) {
    touch(stream.bytes.data() + i * stream.stride, size);
  }
}

void touch_attributes(const std::vector<Attribute>& attributes) {
  for (const Attribute& attribute : attributes) touch_stream(attribute.stream);
}

void touch_scene(const Scene& scene) {
  for (const Mesh& mesh : scene.meshes) {
    for (const Primitive& primitive : mesh.primitives) {
      touch_attributes(primitive.attributes);
      touch_stream(primitive.index_stream);
      for (const MorphTarget& target : primitive.targets) touch_attributes(target.attributes);
    }
  }
  for (const Node& node : scene.nodes) {
    touch(&node.transform, sizeof(node.transform));
    touch(node.instances.transforms);
    touch_attributes(node.instances.attributes);
  }
  for (const Skin& skin : scene.skins) touch(skin.inverse_bind);
  for (const Clip& clip : scene.clips) {
    for (const Channel& channel : clip.channels) {
      touch(channel.times);
      touch(channel.values);
    }
  }
}

}  // namespace

double time_meshkiln(const std::string& path, unsigned threads, ReadMode mode,
                     LoadOptions options) {
  const DiskFileSystem disk(mode);
  const ThreadExecutor executor(threads);
  options.file_system = &disk;
  if (threads > 0) options.executor = &executor;
  const Stopwatch stopwatch;
  const Result<Model> model = load(path, options);
  if (!model) throw std::runtime_error(to_string(model.error()));
  touch_scene(model->scene);
  return stopwatch.seconds();
}

double time_touch(const std::string& path) {
  const Stopwatch stopwatch;
  const Result<Bytes> bytes = DiskFileSystem(ReadMode::map).read(path);
  if (!bytes) throw std::runtime_error(to_string(bytes.error()));
  touch(*bytes);
  return stopwatch.seconds();
}

}  // namespace meshkiln::bench
