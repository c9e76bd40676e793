// Loads a model of any format and lists what it holds.

#include <iostream>
#include <meshkiln/load.hpp>

int main(int argc, char** argv) {
  const auto model = meshkiln::load(argc > 1 ? argv[1] : "samples/robot.fbx");
  if (!model) {
    std::cerr << model.error() << '\n';
    return 1;
  }
  for (const auto& warning : model->warnings) std::cerr << warning << '\n';
  for (const auto& mesh : model->scene.meshes) {
    for (const auto& primitive : mesh.primitives) {
      std::cout << mesh.name << ": " << primitive.triangle_count() << " triangles\n";
    }
  }
}
