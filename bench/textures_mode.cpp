#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <stdexcept>

#include "codecs/block_compression.hpp"
#include "core/json_writer.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "meshkiln/file_system.hpp"
#include "modes.hpp"

namespace meshkiln::bench {
namespace {

struct BlockEncoding {
  std::string_view name;
  BlockFormat format;
  BlockEffort effort = BlockEffort::balanced;
};

/// The first stands for BC3 too, which an image with alpha gets. Gains are over it.
constexpr std::array<BlockEncoding, 9> block_encodings{{
    {"bc", BlockFormat::bc1},
    {"bc7-fast", BlockFormat::bc7, BlockEffort::fast},
    {"bc7", BlockFormat::bc7},
    {"bc7-best", BlockFormat::bc7, BlockEffort::best},
    {"astc-4x4", BlockFormat::astc_4x4},
    {"astc-6x6-fast", BlockFormat::astc_6x6, BlockEffort::fast},
    {"astc-6x6", BlockFormat::astc_6x6},
    {"astc-6x6-best", BlockFormat::astc_6x6, BlockEffort::best},
    {"astc-8x8", BlockFormat::astc_8x8},
}};

struct EncoderScore {
  double psnr = 0;
  double gain = 0;
  double seconds = 0;
  double megapixels = 0;
};

using EncoderScores = std::array<EncoderScore, block_encodings.size()>;

Pixels read_pixels(const std::string& path) {
  Result<Pixels> pixels = DiskFileSystem().read(path).and_then([&](const Bytes& data) {
    return decode_image({.path = path, .type = image_type_of(data.span(), path), .data = data}, {});
  });
  if (!pixels) throw std::runtime_error(to_string(pixels.error()));
  return std::move(*pixels);
}

/// Over red, green and blue, and alpha if there is any. An exact copy counts as 100 dB.
double psnr_of(const Pixels& source, const Pixels& decoded) {
  double error = 0;
  for (std::size_t i = 0; i < source.rgba.size(); ++i) {
    const int miss = source.rgba[i] - decoded.rgba[i];
    error += miss * miss;
  }
  const auto samples = static_cast<double>(source.size.texels() * (is_opaque(source) ? 3 : 4));
  return -10 * std::log10(std::max(error / samples / (255 * 255), 1e-10));
}

EncoderScore score_encoder(const Pixels& pixels, const BlockEncoding& encoding, int runs) {
  BlockOptions options{.format = encoding.format, .effort = encoding.effort, .srgb = true};
  if (options.format == BlockFormat::bc1 && !is_opaque(pixels)) options.format = BlockFormat::bc3;
  EncoderScore score{.seconds = 1e9, .megapixels = static_cast<double>(pixels.size.texels()) / 1e6};
  Bytes blocks;
  for (int run = 0; run < runs; ++run) {
    const std::clock_t start = std::clock();
    blocks = BlockCompressor(options).compress(pixels, serial_executor());
    const auto ticks = static_cast<double>(std::max<std::clock_t>(std::clock() - start, 1));
    score.seconds = std::min(score.seconds, ticks / CLOCKS_PER_SEC);
  }
  score.psnr =
      psnr_of(pixels, decompress_blocks(as_text(blocks.span()), pixels.size, options.format, true));
  return score;
}

/// Those that were not run have no megapixels.
void print_scores(const std::string& title, const EncoderScores& scores, bool as_json) {
  JsonWriter json;
  json.begin_object().field("file", title);
  std::string table =
      fmt::format("{}\n  {:<14}{:>9}{:>9}{:>9}\n", printable(title), "", "PSNR dB", "gain", "MP/s");
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const EncoderScore& score = scores[i];
    if (score.megapixels == 0) continue;
    const double speed = score.megapixels / score.seconds;
    json.key(block_encodings[i].name).begin_object().field("psnr", score.psnr);
    json.field("gain", score.gain).field("speed", speed).end_object();
    table += fmt::format("  {:<14}{:>9.2f}{:>+9.2f}{:>9.2f}\n", block_encodings[i].name, score.psnr,
                         score.gain, speed);
  }
  fmt::print("{}\n", as_json ? json.end_object().take() : table);
}

}  // namespace

void run_textures_mode(const std::vector<std::string>& paths, const Settings& settings) {
  for (const std::string& name : settings.only) {
    if (std::ranges::count(block_encodings, name, &BlockEncoding::name) != 0) continue;
    throw std::invalid_argument("there is no encoder named " + name);
  }
  EncoderScores all;
  for (const std::string& path : paths) {
    const Pixels pixels = read_pixels(path);
    EncoderScores scores;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      const bool is_chosen = std::ranges::count(settings.only, block_encodings[i].name) != 0;
      if (i != 0 && !is_chosen && !settings.only.empty()) continue;
      scores[i] = score_encoder(pixels, block_encodings[i], settings.runs);
      scores[i].gain = scores[i].psnr - scores[0].psnr;
      all[i].psnr += scores[i].psnr / static_cast<double>(paths.size());
      all[i].gain += scores[i].gain / static_cast<double>(paths.size());
      all[i].seconds += scores[i].seconds;
      all[i].megapixels += scores[i].megapixels;
    }
    print_scores(path, scores, settings.json);
  }
  if (paths.size() > 1) print_scores("mean", all, settings.json);
}

}  // namespace meshkiln::bench
