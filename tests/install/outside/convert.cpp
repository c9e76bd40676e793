// Links the writers, which must not need a reader that is switched off.

#include <iostream>
#include <meshkiln/load.hpp>
#include <meshkiln/save.hpp>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const auto saved = meshkiln::load(argv[1]).and_then(
      [&](const meshkiln::Model& model) { return meshkiln::save(model.scene, argv[2]); });
  if (!saved) std::cerr << saved.error() << '\n';
  return saved ? 0 : 1;
}
