#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "fuzz/mutate/mutator.hpp"
#include "runtime/bundle.hpp"
#include "runtime/format.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose this name.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace meshkiln::fuzz {
namespace {

constexpr std::string_view likely_codes = "IIFFL";

template <class T>
T telling_value(T old, Mutator& with) {
  using Range = std::numeric_limits<T>;
  if (with.one_in(3)) return static_cast<T>(with.below(8));
  if constexpr (Range::is_integer) {
    static constexpr std::array<T, 8> values{
        Range::max(), Range::max() - 1, Range::max() / 2, Range::max() / 2 + 1, 64, 255, 65535,
        65536};
    return with.one_in(2) ? with.pick(values) : static_cast<T>(old + with.below(17) - 8);
  } else {
    static constexpr std::array<T, 10> values{-1,
                                              0.5,
                                              90,
                                              1e-20F,
                                              1e20F,
                                              3e38F,
                                              Range::denorm_min(),
                                              Range::lowest(),
                                              Range::infinity(),
                                              Range::quiet_NaN()};
    return with.one_in(4) ? -old : with.pick(values);
  }
}

template <class T>
void overwrite(std::string& bytes, std::size_t offset, Mutator& with) {
  if (offset + sizeof(T) > bytes.size()) return;
  bytes.replace(offset, sizeof(T), bytes_of(telling_value(number_at<T>(bytes, offset), with)));
}

struct Glb {
  std::string json;
  std::string data;
};

constexpr std::size_t glb_header_size = 12;
constexpr std::size_t chunk_header_size = 8;

/// Text that is no GLB is all JSON.
Glb split_glb(std::string_view file) {
  constexpr std::size_t start = glb_header_size + chunk_header_size;
  if (!file.starts_with("glTF") || file.size() < start) return {std::string(file), ""};
  const std::string_view json = file.substr(start, number_at<std::uint32_t>(file, glb_header_size));
  const std::size_t data = std::min(file.size(), start + json.size() + chunk_header_size);
  return {std::string(json), std::string(file.substr(data))};
}

std::string chunk(std::string_view type, std::string contents, char padding) {
  contents.append((4 - contents.size() % 4) % 4, padding);
  return bytes_of(static_cast<std::uint32_t>(contents.size())).append(type).append(contents);
}

}  // namespace

void mutate_bytes(std::string& bytes) {
  constexpr std::size_t room = 256;
  const std::size_t size = bytes.size();
  bytes.resize(size + room);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, size + room));
}

void mutate_number(std::string& bytes, std::size_t offset, char code, Mutator& with) {
  if (code == 'I') overwrite<std::uint32_t>(bytes, offset, with);
  if (code == 'L') overwrite<std::uint64_t>(bytes, offset, with);
  if (code == 'F') overwrite<float>(bytes, offset, with);
  if (code == 'D') overwrite<double>(bytes, offset, with);
}

void mutate_in_place(std::string& bytes, Mutator& with) {
  if (bytes.empty()) return;
  const std::size_t offset = with.below(bytes.size());
  if (with.one_in(2)) return mutate_number(bytes, offset / 4 * 4, with.pick(likely_codes), with);
  const std::size_t size = std::min(bytes.size() - offset, 1 + with.below(32));
  LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(&bytes[offset]), size, size);
}

bool mutate_glb(std::string& file, Mutator& with) {
  if (!file.starts_with("glTF")) return false;
  Glb glb = split_glb(file);
  const Glb donor = split_glb(with.donor);
  if (with.one_in(16)) {
    mutate_bytes(glb.json);
  } else if (!glb.data.empty() && with.one_in(5)) {
    mutate_in_place(glb.data, with);
  } else {
    Mutator inner{with.random, with.dictionary, donor.json};
    mutate_text(glb.json, Syntax::json, inner);
  }
  std::string chunks = chunk("JSON", glb.json, ' ');
  if (!glb.data.empty()) chunks += chunk({"BIN\0", 4}, glb.data, '\0');
  file = "glTF" + bytes_of(std::uint32_t{2}) +
         bytes_of(static_cast<std::uint32_t>(glb_header_size + chunks.size())) + chunks;
  return true;
}

void mutate_pack(std::string& pack, Mutator& with) {
  using runtime::PackHeader;
  if (with.one_in(16)) {
    mutate_bytes(pack);
  } else {
    mutate_in_place(pack, with);
  }
  if (pack.size() < sizeof(PackHeader) || with.one_in(64)) return;
  auto header = number_at<PackHeader>(pack, 0);
  const std::string_view tables = std::string_view(pack).substr(sizeof header, header.tables_size);
  header.file_size = pack.size();
  header.checksum = runtime::header_checksum(header, std::as_bytes(std::span(tables)));
  pack.replace(0, sizeof header, bytes_of(header));
}

std::string mutated_cooked_bundle(std::string file, Mutator& with) {
  using runtime::blob_alignment;
  using runtime::BundleHeader;
  using runtime::BundleRecord;
  if (file.size() < sizeof(BundleHeader) || with.one_in(16)) mutate_bytes(file);
  if (file.size() < sizeof(BundleHeader)) return file;
  // The header and the index are a small share of the file, and most of what there is to check.
  const std::size_t index_size = std::clamp<std::uint64_t>(
      number_at<BundleHeader>(file, 0).index_size, sizeof(BundleRecord), file.size());
  const auto [start, size] =
      std::array<std::pair<std::size_t, std::size_t>, 3>{{{0, sizeof(BundleHeader)},
                                                          {file.size() - index_size, index_size},
                                                          {0, file.size()}}}[with.below(3)];
  std::string part = file.substr(start, size);
  mutate_in_place(part, with);
  file.replace(start, size, part);

  auto header = number_at<BundleHeader>(file, 0);
  if (header.index_size > file.size() - sizeof header || with.one_in(64)) return file;
  const std::size_t index = file.size() - header.index_size;
  std::size_t member = sizeof header;
  for (std::size_t i = 0; i < header.member_count && i < header.index_size / sizeof(BundleRecord);
       ++i) {
    auto record = number_at<BundleRecord>(file, index + i * sizeof(BundleRecord));
    const std::size_t padded =
        (record.stored_size + blob_alignment - 1) / blob_alignment * blob_alignment;
    if (padded > index - member) break;
    const Bytes stored(std::as_bytes(std::span(file).subspan(member, padded)), nullptr);
    record.checksum = runtime::data_checksum({&stored, 1});
    file.replace(index + i * sizeof record, sizeof record, bytes_of(record));
    member += padded;
  }
  header.file_size = file.size();
  header.checksum = runtime::index_checksum(header, std::as_bytes(std::span(file).subspan(index)));
  return file.replace(0, sizeof header, bytes_of(header));
}

}  // namespace meshkiln::fuzz
