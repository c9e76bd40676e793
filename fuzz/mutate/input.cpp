#include <cstdint>

#include "fuzz/bundle.hpp"
#include "fuzz/mutate/mutator.hpp"
#include "tests/support/zip.hpp"

namespace meshkiln::fuzz {
namespace {

std::string as_zae(Bundle files, Mutator& with) {
  files.front().first = with.one_in(2) ? "model.dae" : "inner/model.dae";
  if (with.one_in(2)) files.emplace_back("manifest.xml", "<dae_root>./model.dae#a</dae_root>");
  if (with.one_in(2)) mutate_bytes(with.pick(files).first);
  if (with.one_in(4)) mutate_bytes(files.back().second);
  return test::zip_of(files);
}

bool is_binary(std::string_view file) { return file.find('\0') != std::string_view::npos; }

void mutate_binary_stl(std::string& file, Mutator& with) {
  constexpr std::size_t header_size = 84;
  constexpr std::size_t record_size = 50;
  if (file.size() < header_size + record_size) return mutate_bytes(file);
  const std::size_t record =
      header_size + with.below((file.size() - header_size) / record_size) * record_size;
  if (with.one_in(4)) file.insert(record, file.substr(record, record_size));
  mutate_number(file, record + 4 * with.below(12), 'F', with);
  file.replace(header_size - 4, 4,
               bytes_of(static_cast<std::uint32_t>((file.size() - header_size) / record_size)));
}

void mutate_file(std::string_view target, std::string& file, Mutator& with) {
  if (target == "pack") return mutate_pack(file, with);
  if (with.one_in(5)) return mutate_bytes(file);
  if (mutate_glb(file, with) || mutate_binary_fbx(file, with)) return;
  if (is_binary(file) && target == "stl") return mutate_binary_stl(file, with);
  if (is_binary(file) && with.one_in(2))
    return mutate_number(file, with.below(file.size()), with.one_in(2) ? 'I' : 'F', with);
  const bool is_json = target == "gltf" || target == "sidecar" || target == "catalog";
  mutate_text(file,
              is_json               ? Syntax::json
              : target == "collada" ? Syntax::xml
                                    : Syntax::lines,
              with);
}

}  // namespace

std::string mutate_input(std::string_view target, std::string_view input, Mutator with) {
  if (target == "bundle") return mutated_cooked_bundle(std::string(input), with);
  Bundle files = split_bundle(input);
  const Bundle donors = split_bundle(with.donor);
  with.donor = donors.front().second;
  if (target == "collada" && !input.starts_with("PK") && with.one_in(64))
    return as_zae(files, with);

  auto& [name, side_file] = with.pick(files);
  if (name.ends_with(".bin") && with.one_in(2)) {
    mutate_in_place(side_file, with);
  } else if (name.ends_with(".mtl") && with.one_in(4)) {
    mutate_file("mtl", side_file, with);
  } else {
    mutate_file(target, files.front().second, with);
  }
  return join_bundle(files);
}

}  // namespace meshkiln::fuzz
