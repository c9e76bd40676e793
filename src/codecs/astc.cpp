#include "codecs/astc.hpp"

#include <astcenc.h>

#include <algorithm>
#include <array>
#include <new>
#include <stdexcept>

#include "core/budget.hpp"

namespace meshkiln {
namespace {

constexpr astcenc_swizzle astc_rgba{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};
constexpr astcenc_swizzle astc_rrrg{ASTCENC_SWZ_R, ASTCENC_SWZ_R, ASTCENC_SWZ_R, ASTCENC_SWZ_G};

/// About what a context's tables take.
constexpr std::uint64_t astc_context_bytes = 16 << 20;

/// No input can make it fail.
void check_astc(astcenc_error status) {
  if (status == ASTCENC_ERR_OUT_OF_MEM) throw std::bad_alloc();
  if (status != ASTCENC_SUCCESS) throw std::runtime_error(astcenc_get_error_string(status));
}

/// The texels of some rows of blocks, as an image of their own. No block depends on another.
class AstcStrip {
 public:
  AstcStrip(const Pixels& pixels, const BlockGrid& grid, std::size_t begin, std::size_t end)
      : offset(begin * grid.columns * grid.block_bytes),
        bytes((end - begin) * grid.columns * grid.block_bytes) {
    const std::size_t top = begin * grid.side;
    const std::size_t bottom = std::min<std::size_t>(end * grid.side, pixels.size.height);
    // astcenc has one type for the images that it reads and those that it writes.
    slice_ = const_cast<std::uint8_t*>(&pixels.rgba[top * pixels.size.width * 4]);
    image = {pixels.size.width, static_cast<unsigned>(bottom - top), 1, ASTCENC_TYPE_U8, &slice_};
  }
  AstcStrip(const AstcStrip&) = delete;
  AstcStrip& operator=(const AstcStrip&) = delete;

  astcenc_image image{};
  // Where its blocks are among all.
  std::size_t offset;
  std::size_t bytes;

 private:
  void* slice_ = nullptr;
};

}  // namespace

/// For one thread at a time.
class AstcContext {
 public:
  AstcContext(const BlockOptions& options, unsigned flags) {
    const std::array presets{ASTCENC_PRE_FAST, ASTCENC_PRE_MEDIUM, ASTCENC_PRE_THOROUGH};
    const unsigned side = BlockGrid(options.format, {}).side;
    astcenc_config config{};
    check_astc(astcenc_config_init(options.srgb ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR, side,
                                   side, 1, presets[static_cast<std::size_t>(options.effort)],
                                   flags, &config));
    check_astc(astcenc_context_alloc(&config, 1, &context_));
  }
  AstcContext(const AstcContext&) = delete;
  AstcContext& operator=(const AstcContext&) = delete;
  ~AstcContext() { astcenc_context_free(context_); }

  [[nodiscard]] astcenc_context* get() const { return context_; }

 private:
  std::shared_ptr<void> memory_ = count_memory(astc_context_bytes);
  astcenc_context* context_ = nullptr;
};

void AstcEncoder::compress_rows(const Pixels& pixels, std::size_t begin, std::size_t end,
                                std::uint8_t* blocks) {
  std::shared_ptr<AstcContext> context;
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    context = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!context) {
    const unsigned normal = options_.xy_in_ra ? ASTCENC_FLG_MAP_NORMAL : 0;
    context = std::make_shared<AstcContext>(options_, ASTCENC_FLG_SELF_DECOMPRESS_ONLY | normal);
  }
  AstcStrip strip(pixels, BlockGrid(options_.format, pixels.size), begin, end);
  check_astc(astcenc_compress_image(context->get(), &strip.image,
                                    options_.xy_in_ra ? &astc_rrrg : &astc_rgba,
                                    blocks + strip.offset, strip.bytes, 0));
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(context));
}

void decode_astc(std::string_view blocks, BlockFormat format, bool srgb, Pixels& pixels) {
  const AstcContext context({.format = format, .srgb = srgb}, ASTCENC_FLG_DECOMPRESS_ONLY);
  const BlockGrid grid(format, pixels.size);
  for (std::size_t row = 0; row < grid.rows; ++row) {
    checkpoint();
    AstcStrip strip(pixels, grid, row, row + 1);
    const auto* data = reinterpret_cast<const std::uint8_t*>(blocks.data()) + strip.offset;
    check_astc(
        astcenc_decompress_image(context.get(), data, strip.bytes, &strip.image, &astc_rgba, 0));
  }
}

}  // namespace meshkiln
