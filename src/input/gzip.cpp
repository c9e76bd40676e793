#include "input/gzip.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "input/private_copy.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln {
namespace {

bool starts_gzip_member(std::string_view bytes) { return bytes.starts_with("\x1F\x8B\x08"); }

bool is_claimed_by_caller(const Bytes& file, std::string_view path, const LoadOptions& options) {
  const std::string name = lowercase(file_name_of(path));
  const auto ends_name = [&](const std::string& extension) { return name.ends_with(extension); };
  return std::ranges::any_of(options.formats, [&](const Format* format) {
    return std::ranges::any_of(format->extensions, ends_name) ||
           (format->recognises && format->recognises(file.span()));
  });
}

/// The size that the file ends with, or zero if it cannot be right. It is only a hint: it covers
/// the last member, wraps at 4 GiB, and is noise in a file that is cut off.
std::uint64_t stated_gzip_size(std::string_view file) {
  constexpr std::uint64_t best_deflate_ratio = 1032;
  std::uint32_t size = 0;
  if (file.size() >= sizeof size) std::memcpy(&size, &file[file.size() - sizeof size], sizeof size);
  return size / best_deflate_ratio <= file.size() ? size : 0;
}

Result<Bytes> gunzip(std::string_view file, const Limits& limits) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  const std::uint64_t most =
      std::min({limits.file_bytes, limits.decoded_bytes, std::uint64_t{PTRDIFF_MAX}});
  const std::uint64_t stated = stated_gzip_size(file);
  // The hint is believed in full only once the data has shown that it is unusually dense.
  constexpr std::uint64_t usual_ratio = 16;
  const std::uint64_t usual = usual_ratio * file.size();
  Buffer<std::byte> out(std::min({stated != 0 ? stated : usual, usual, most}));
  std::size_t size = 0;
  // Anything after the last member, such as padding, is ignored.
  for (std::size_t at = 0; starts_gzip_member(file.substr(at));) {
    checkpoint();
    std::size_t used = 0;
    std::size_t made = 0;
    const libdeflate_result result =
        libdeflate_gzip_decompress_ex(inflater.get(), &file[at], file.size() - at,
                                      out.data() + size, out.size() - size, &used, &made);
    if (result == LIBDEFLATE_SUCCESS) {
      at += used;
      size += made;
    } else if (result == LIBDEFLATE_INSUFFICIENT_SPACE) {
      const std::uint64_t needed = std::max<std::uint64_t>(stated, out.size() + 1);
      MESHKILN_CHECK(check_limit("file_bytes", needed, limits.file_bytes));
      MESHKILN_CHECK(check_limit("decoded_bytes", needed, limits.decoded_bytes));
      Buffer<std::byte> larger(needed == stated ? stated : std::min(2 * needed, most));
      std::copy_n(out.data(), size, larger.data());
      out = std::move(larger);
    } else {
      return fail(Code::corrupt_data, "the gzip data is damaged or cut off", {.offset = at});
    }
  }
  count_decoded(size);
  out.truncate(size);
  return as_private_copy(std::move(out).share());
}

}  // namespace

std::string_view without_gz(std::string_view path) {
  constexpr std::string_view extension = ".gz";
  return extension_of(path) == extension ? path.substr(0, path.size() - extension.size()) : path;
}

Result<Bytes> unpack_model(Bytes file, std::string_view path, const LoadOptions& options) {
  const std::string_view bytes = as_text(file.span());
  if (!starts_gzip_member(bytes) || is_claimed_by_caller(file, path, options)) return file;
  return gunzip(bytes, options.limits);
}

}  // namespace meshkiln
