#include "formats/collada/sources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/collada/numbers.hpp"

namespace meshkiln::collada {
namespace {

Element accessor_of(Element source) { return source.child("technique_common").child("accessor"); }

/// The array that the accessor names, which need not lie in its source, or else the source's own.
Element array_of(const Document& document, Element source,
                 std::initializer_list<const char*> kinds) {
  const std::string_view url = attribute_of(accessor_of(source), "source");
  for (const char* kind : kinds) {
    if (const Element array = document.find(url, kind, source)) return array;
  }
  for (const char* kind : kinds) {
    if (const Element array = source.child(kind)) return array;
  }
  return {};
}

/// The numbers in one value of a type such as "float", "float3" or "float4x4".
std::size_t width_of(std::string_view type) {
  std::size_t width = 1;
  for (const char c : type.substr(0, 9)) {
    if (c >= '2' && c <= '4') width *= static_cast<std::size_t>(c - '0');
  }
  return std::min<std::size_t>(width, 16);
}

struct Layout {
  std::size_t offset = 0;
  std::size_t stride = 1;
  /// In rising order. Empty means the whole stride.
  std::vector<std::size_t> columns{};

  [[nodiscard]] std::size_t width() const { return columns.empty() ? stride : columns.size(); }

  [[nodiscard]] std::size_t rows_in(std::size_t values) const {
    const std::size_t first_end = offset + (columns.empty() ? stride : columns.back() + 1);
    return values < first_end ? 0 : (values - first_end) / stride + 1;
  }
};

/// The stride of an accessor that does not describe its vectors: what its count leaves for each,
/// or else a position's.
std::size_t implied_stride(Element accessor, std::size_t values) {
  const std::size_t count = count_of(accessor, "count", 0);
  return count != 0 && values % count == 0 && values != 0 ? values / count : 3;
}

bool lacks_stride(Element accessor, const Layout& layout, Columns wanted) {
  return wanted == Columns::named && layout.stride == 1 && !accessor.child("param");
}

Layout layout_of(Element accessor, Columns wanted) {
  Layout layout{.offset = count_of(accessor, "offset", 0)};
  std::size_t described = 0;
  for (const Element param : accessor.children("param")) {
    const bool is_kept = wanted == Columns::named && !attribute_of(param, "name").empty();
    for (std::size_t i = width_of(attribute_of(param, "type")); i > 0; --i, ++described) {
      if (is_kept) layout.columns.push_back(described);
    }
  }
  // A stated stride wins over too many parameters, unless it is the default.
  const std::size_t stated = count_of(accessor, "stride", 1);
  layout.stride = stated > 1 ? stated : std::max<std::size_t>(described, 1);
  std::erase_if(layout.columns, [&](std::size_t column) { return column >= layout.stride; });
  // A lone parameter, such as "XYZ", stands for the whole vector.
  if (layout.columns.size() == layout.stride || described == 1) layout.columns.clear();
  return layout;
}

}  // namespace

bool all_finite(const Array<float>& values) {
  // No early exit, so that the loop is vectorised.
  unsigned bad = 0;
  for (const float value : values) bad |= std::isfinite(value) ? 0U : 1U;
  return bad == 0;
}

Table Table::with_width(std::size_t wanted, float filler) const {
  if (wanted == width) return *this;
  Buffer<float> resized(rows * wanted, filler);
  for (std::size_t row = 0; row < rows; ++row) {
    std::copy_n(&values[row * width], std::min(width, wanted), &resized[row * wanted]);
  }
  return {std::move(resized).share(), rows, wanted};
}

Element Sources::source_of(Element input) {
  if (!input) return {};
  const std::string_view url = attribute_of(input, "source");
  const Element source = document().find(url, "source", input.parent().parent());
  if (!source) log_.missing(input, "source", url);
  return source;
}

Result<Array<float>> Sources::floats(Element array) {
  if (const auto known = arrays_.find(array); known != arrays_.end()) return known->second;
  MESHKILN_TRY(Buffer<float> values, read_floats(document(), array, executor_));
  return arrays_[array] = std::move(values).share();
}

Result<Table> Sources::table(Element source, Columns columns) {
  if (!source) return Table();
  MESHKILN_TRY(const Array<float> all,
               floats(array_of(document(), source, {"float_array", "int_array"})));
  const Element accessor = accessor_of(source);
  Layout layout = layout_of(accessor, columns);
  if (lacks_stride(accessor, layout, columns)) {
    layout.stride = implied_stride(accessor, all.size());
    if (!all.empty()) {
      log_.repaired(source, fmt::format("source '{}' states no stride; {} is used",
                                        to_utf8(attribute_of(source, "id")), layout.stride));
    }
  }
  const std::size_t present = layout.rows_in(all.size());
  const std::size_t stated = count_of(accessor, "count", present);
  if (stated > present) {
    log_.repaired(accessor, fmt::format("source '{}' states {} values and holds {}",
                                        to_utf8(attribute_of(source, "id")), stated, present));
  }
  Table table{.rows = std::min(stated, present), .width = layout.width()};
  if (table.rows == 0) return Table();
  count_derived(table.rows * table.width * sizeof(float));
  if (layout.columns.empty()) {
    table.values = all.slice(layout.offset, table.rows * table.width);
    return table;
  }
  Buffer<float> picked(table.rows * table.width);
  float* out = picked.data();
  for (std::size_t row = 0; row < table.rows; ++row) {
    const float* in = &all[layout.offset + row * layout.stride];
    for (const std::size_t column : layout.columns) *out++ = in[column];
  }
  table.values = std::move(picked).share();
  return table;
}

Result<Buffer<double>> Sources::exact(Element source, Columns columns, const Table& rounded) {
  MESHKILN_TRY(const Buffer<double> all,
               read_doubles(document(), array_of(document(), source, {"float_array", "int_array"}),
                            executor_));
  const Element accessor = accessor_of(source);
  Layout layout = layout_of(accessor, columns);
  if (lacks_stride(accessor, layout, columns)) layout.stride = implied_stride(accessor, all.size());
  Buffer<double> picked(rounded.values.size());
  for (std::size_t i = 0; i < picked.size(); ++i) {
    const std::size_t column = i % rounded.width;
    picked[i] = all[layout.offset + i / rounded.width * layout.stride +
                    (layout.columns.empty() ? column : layout.columns[column])];
  }
  return picked;
}

std::vector<std::string> Sources::words(Element source) {
  const std::vector<std::string> all = read_words(
      document(),
      array_of(document(), source, {"Name_array", "IDREF_array", "SIDREF_array", "token_array"}));
  count_derived(all.size() * sizeof(std::string));
  const Layout layout = layout_of(accessor_of(source), Columns::all);
  const std::size_t present = layout.rows_in(all.size());
  std::vector<std::string> picked(
      std::min(count_of(accessor_of(source), "count", present), present));
  for (std::size_t i = 0; i < picked.size(); ++i)
    picked[i] = all[layout.offset + i * layout.stride];
  return picked;
}

}  // namespace meshkiln::collada
