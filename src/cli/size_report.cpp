#include "cli/size_report.hpp"

#include <fmt/core.h>

#include "cli/console.hpp"
#include "cli/table.hpp"
#include "core/text.hpp"

namespace meshkiln::cli {

void print_sizes(const SizeReport& sizes) {
  const auto share = [&](std::uint64_t bytes) {
    return fmt::format("{:.1f}%",
                       100 * static_cast<double>(bytes) / static_cast<double>(sizes.bytes));
  };
  print_line(fmt::format("{} in {}; sharing saves {}", byte_size(sizes.bytes),
                         counted(sizes.files, "file", "files"), byte_size(sizes.saved_bytes)));
  Table kinds{{"kind"}, {"assets", Align::right}, {"size", Align::right}, {"share", Align::right}};
  for (const KindSize& kind : sizes.kinds) {
    kinds.add({std::string(name_of(kind.kind)), with_commas(kind.assets), byte_size(kind.bytes),
               share(kind.bytes)});
  }
  kinds.add({"index", "", byte_size(sizes.index_bytes), share(sizes.index_bytes)});
  kinds.print();
  if (sizes.largest.empty()) return;

  print_line("");
  Table assets{{"largest"}, {"size", Align::right}, {"users", Align::right}, {"source"}};
  for (const AssetSize& asset : sizes.largest) {
    assets.add({shortened(printable(asset.key), 40), byte_size(asset.bytes),
                with_commas(asset.users), printable(asset.source)});
  }
  assets.print();
}

void add_sizes(JsonWriter& json, const SizeReport& sizes) {
  json.key("sizes")
      .begin_object()
      .field("bytes", sizes.bytes)
      .field("files", sizes.files)
      .field("index_bytes", sizes.index_bytes)
      .field("saved_bytes", sizes.saved_bytes);
  json.key("kinds").begin_array();
  for (const KindSize& kind : sizes.kinds) {
    json.begin_object()
        .field("kind", name_of(kind.kind))
        .field("assets", kind.assets)
        .field("bytes", kind.bytes)
        .end_object();
  }
  json.end_array().key("largest").begin_array();
  for (const AssetSize& asset : sizes.largest) {
    json.begin_object()
        .field("guid", to_string(asset.guid))
        .field("kind", name_of(asset.kind))
        .field("key", asset.key)
        .field("source", asset.source)
        .field("bytes", asset.bytes)
        .field("users", asset.users)
        .end_object();
  }
  json.end_array().end_object();
}

}  // namespace meshkiln::cli
