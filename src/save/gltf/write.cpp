#include "save/gltf/write.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/parallel.hpp"
#include "formats/gltf/schema.hpp"
#include "save/gltf/compress/compress.hpp"
#include "save/gltf/encode.hpp"
#include "save/gltf/json_text.hpp"
#include "save/gltf/repair/repair.hpp"

namespace meshkiln::gltf {
namespace {

Bytes words(std::vector<std::uint32_t> values) {
  return Array<std::uint32_t>(std::move(values)).bytes();
}

Encoding encode_as_asked(const Scene& valid, const SaveOptions& options, SideFiles* side_files,
                         WriteLog& log) {
  if (!options.compress) return encode(valid, side_files);
  const Compressed compressed =
      compress(valid, *options.compress, executor_or_default(options.executor));
  log.compression_loss = compressed.loss;
  return encode(compressed.scene, side_files, &compressed.rotations);
}

}  // namespace

Result<std::vector<Bytes>> glb_pieces(const Scene& scene, const SaveOptions& options,
                                      WriteLog& log) {
  Encoding encoding = encode_as_asked(repaired(scene, options, log), options, nullptr, log);
  encoding.json.append(padding_after(encoding.json.size()), ' ');

  std::uint64_t binary_size = 0;
  for (const Bytes& piece : encoding.buffer) binary_size += piece.size();
  const std::uint64_t size = glb::header_size + glb::chunk_header_size + encoding.json.size() +
                             (binary_size == 0 ? 0 : glb::chunk_header_size + binary_size);
  if (size > UINT32_MAX) {
    Diagnostic error =
        diagnose(Code::write_failed, fmt::format("the GLB would take {} bytes", size));
    error.expected = "less than 4 GiB, which is all that a GLB can hold";
    error.hint = "write a .gltf file instead";
    return fail(std::move(error));
  }

  std::vector<Bytes> pieces;
  pieces.push_back(words({glb::magic, glb::version, static_cast<std::uint32_t>(size),
                          static_cast<std::uint32_t>(encoding.json.size()), glb::json_chunk}));
  pieces.push_back(to_bytes(std::move(encoding.json)));
  if (binary_size != 0) {
    pieces.push_back(words({static_cast<std::uint32_t>(binary_size), glb::binary_chunk}));
    pieces.insert(pieces.end(), encoding.buffer.begin(), encoding.buffer.end());
  }
  return pieces;
}

Result<std::vector<Bytes>> gltf_pieces(const Scene& scene, const SaveOptions& options,
                                       SideFiles& side_files, WriteLog& log) {
  Scene valid = repaired(scene, options, log);
  if (std::string& extras = valid.source.metadata.extras;
      !extras.empty() && !is_json_object(extras)) {
    extras = with_member("{}", "value", extras);
    log.repaired("asset.extras were moved to extras.value, to make room for the side files", {});
  }
  Encoding encoding = encode_as_asked(valid, options, &side_files, log);
  encoding.json += '\n';
  return std::vector{to_bytes(std::move(encoding.json))};
}

}  // namespace meshkiln::gltf
