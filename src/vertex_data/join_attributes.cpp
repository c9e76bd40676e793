#include "vertex_data/join_attributes.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string_view>
#include <tuple>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/try.hpp"
#include "mesh/stand_in.hpp"
#include "vertex_data/copy_strided.hpp"

namespace meshkiln {
namespace {

/// One attribute, in each run that has it.
struct Column {
  struct Cell {
    std::size_t run;
    const Attribute* attribute;
  };
  std::vector<Cell> cells;
};

std::vector<Column> columns_of(std::span<const std::span<const Attribute>> runs) {
  std::vector<Column> columns;
  std::map<std::tuple<Semantic, std::uint32_t, std::string_view>, std::size_t> by_key;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const Attribute& attribute : runs[run]) {
      const bool custom = attribute.semantic == Semantic::custom;
      const auto [entry, added] =
          by_key.try_emplace({attribute.semantic, custom ? 0 : attribute.set,
                              custom ? attribute.name : std::string_view()},
                             columns.size());
      if (added) columns.emplace_back();
      columns[entry->second].cells.push_back({run, &attribute});
    }
  }
  return columns;
}

bool is_unsigned_integer(StreamFormat format) {
  using enum ComponentType;
  return !format.normalized && (format.type == u8 || format.type == u16 || format.type == u32);
}

/// The runs' own format if they agree, else one that holds all of theirs.
StreamFormat common_format(const Column& column) {
  StreamFormat common = column.cells.front().attribute->stream.format;
  for (const Column::Cell& cell : column.cells) {
    const StreamFormat format = cell.attribute->stream.format;
    if (format == common) continue;
    const bool integers = is_unsigned_integer(common) && is_unsigned_integer(format);
    common = {
        integers ? std::max({common.type, format.type, ComponentType::u16}) : ComponentType::f32,
        std::max(common.components, format.components)};
  }
  return common;
}

/// `blank` fills what no run supplies, be it whole vertices or an alpha. Unless it is zero,
/// `format` is of floats wherever there is such a gap.
Stream join_column(const Column& column, StreamFormat format, Vec4 blank,
                   std::span<const std::size_t> starts) {
  const std::size_t size = format.size();
  Buffer<std::byte> joined(starts.back() * size);
  const std::array<float, 16> filler{blank.x, blank.y, blank.z, blank.w};
  const auto write = [&](const void* from, std::size_t stride, std::size_t bytes, std::size_t run) {
    copy_strided({.from = static_cast<const std::byte*>(from),
                  .from_stride = stride,
                  .to = joined.data() + starts[run] * size,
                  .to_stride = size,
                  .size = bytes,
                  .count = starts[run + 1] - starts[run]});
  };

  auto cell = column.cells.begin();
  for (std::size_t run = 0; run + 1 < starts.size(); ++run) {
    if (cell == column.cells.end() || cell->run != run) {
      write(filler.data(), 0, size, run);
      continue;
    }
    Stream stream = (cell++)->attribute->stream;
    const StreamFormat own{format.type, stream.format.components, format.normalized};
    if (stream.format != own) stream = stream.packed(own);
    if (own != format) write(filler.data(), 0, size, run);
    write(stream.bytes.data(), stream.stride, own.size(), run);
  }
  return {std::move(joined).share(), format, starts.back(), size};
}

}  // namespace

Result<std::vector<Attribute>> AttributeJoiner::join(
    std::span<const std::span<const Attribute>> runs, Kind kind) {
  if (runs.size() == 1) return std::vector<Attribute>(runs[0].begin(), runs[0].end());
  std::vector<Attribute> joined;
  for (const Column& column : columns_of(runs)) {
    Attribute attribute = *column.cells.front().attribute;
    std::size_t missing = starts_.back();
    for (const Column::Cell& cell : column.cells) {
      missing -= cell.attribute->stream.count;
      if (cell.attribute->origin == Origin::generated) attribute.origin = Origin::generated;
    }
    const Vec4 blank =
        kind == Kind::values ? stand_in_for(attribute.semantic, attribute.set) : Vec4{};
    StreamFormat format = common_format(column);
    if (missing != 0) attribute.origin = Origin::generated;
    if (missing != 0 && blank != Vec4{}) format = {ComponentType::f32, format.components};
    filled_ += missing * format.size();
    MESHKILN_CHECK(check_limit("decoded_bytes", filled_, max_filled_));
    attribute.stream = join_column(column, format, blank, starts_);
    joined.push_back(std::move(attribute));
  }
  return joined;
}

}  // namespace meshkiln
