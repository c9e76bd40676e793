#include "project/cache/action_result.hpp"

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

namespace meshkiln::cache {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;
using protozero::pbf_writer;

// From build/bazel/remote/execution/v2/remote_execution.proto.
constexpr protozero::pbf_tag_type action_result_output_files = 2;
constexpr protozero::pbf_tag_type output_file_path = 1;
constexpr protozero::pbf_tag_type output_file_digest = 2;
constexpr protozero::pbf_tag_type digest_hash = 1;
constexpr protozero::pbf_tag_type digest_size_bytes = 2;

/// The value of the last such field, as Protocol Buffers have it. Empty if there is none.
std::string bytes_field(pbf_reader message, protozero::pbf_tag_type field) {
  std::string bytes;
  while (message.next(field, pbf_wire_type::length_delimited)) bytes = message.get_bytes();
  return bytes;
}

BlobId decode_digest(pbf_reader digest) {
  BlobId blob{.hash = bytes_field(digest, digest_hash)};
  while (digest.next(digest_size_bytes, pbf_wire_type::varint)) blob.size = digest.get_uint64();
  return blob;
}

/// A hash becomes part of a path.
bool is_hash(std::string_view text) {
  return !text.empty() && text.size() <= 64 &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace

std::string encode_action_result(const ActionResult& result) {
  std::string bytes;
  pbf_writer message(bytes);
  for (const auto& [path, blob] : result) {
    pbf_writer file(message, action_result_output_files);
    file.add_string(output_file_path, path);
    pbf_writer digest(file, output_file_digest);
    digest.add_string(digest_hash, blob.hash);
    digest.add_uint64(digest_size_bytes, blob.size);
  }
  return bytes;
}

std::optional<ActionResult> decode_action_result(std::string_view message) {
  ActionResult result;
  pbf_reader fields(message.data(), message.size());
  try {
    while (fields.next(action_result_output_files, pbf_wire_type::length_delimited)) {
      const pbf_reader file = fields.get_message();
      const std::string digest = bytes_field(file, output_file_digest);
      const BlobId blob = decode_digest(pbf_reader(digest));
      const bool is_new = result.emplace(bytes_field(file, output_file_path), blob).second;
      if (!is_new || !is_hash(blob.hash)) return std::nullopt;
    }
  } catch (const protozero::exception&) {
    return std::nullopt;
  }
  return result;
}

}  // namespace meshkiln::cache
