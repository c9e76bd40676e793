// Writes the fixtures of the pack version that is being made. See docs/pack-format.md.

#include <fmt/core.h>

#include <exception>
#include <iostream>

#include "pack/balls.hpp"
#include "pack/cooked.hpp"
#include "support/scratch.hpp"

int main() try {
  using namespace meshkiln;
  namespace fs = std::filesystem;
  const std::string name = fmt::format("version{}", runtime::pack_version);
  const test::Scratch made;
  made.write(name + ".pack", std::string(as_text(test::pack_of(test::every_kind_scene()).span())));
  const Bytes compressed = test::pack_of(
      test::compressible_scene(), {.pack = {.quantize = {}, .meshlets = {}, .compress_clips = {}}});
  made.write(name + "-compressed.pack", std::string(as_text(compressed.span())));
  test::cook_ball_variants(made / name);

  const fs::path fixtures = test::source_path("tests/pack/fixtures");
  fs::remove_all(fixtures / name);
  fs::create_directory(fixtures / name);
  for (const fs::path file : made.files()) {
    // The hidden files of a cooked folder have private formats.
    if (file.filename().string().starts_with('.')) continue;
    fs::copy_file(made.path() / file, fixtures / file, fs::copy_options::overwrite_existing);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
