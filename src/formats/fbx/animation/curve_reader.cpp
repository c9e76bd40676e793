#include "formats/fbx/animation/curve_reader.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "core/try.hpp"
#include "formats/fbx/animation/tangents.hpp"
#include "formats/fbx/objects/properties.hpp"
#include "formats/fbx/syntax/arrays.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::fbx {

struct CurveReader::Keys {
  Array<double> times;
  Buffer<float> values;
  KeyStyles styles;
};

namespace {

float to_weight(double weight) { return std::clamp(to_float(weight), 1e-4f, 1.0f); }

/// Four words for each style: three floats, of which the third may be two packed weights instead,
/// and two packed velocities.
Result<Buffer<std::uint32_t>> read_style_words(Record record) {
  if (!record) return Buffer<std::uint32_t>();
  // From version 7.2 on, text files write the floats' bits as integers.
  const Document& document = record.document();
  if (document.syntax() == Syntax::text && document.version() >= 7200 &&
      record.encoded().find('.') == std::string_view::npos) {
    return read_array<std::uint32_t>(record);
  }
  MESHKILN_TRY(const Buffer<float> floats, read_array<float>(record));
  Buffer<std::uint32_t> words(floats.size());
  std::ranges::transform(floats, words.begin(),
                         [](float number) { return std::bit_cast<std::uint32_t>(number); });
  return words;
}

KeyStyle unpack_style(std::uint32_t flags, const std::uint32_t* words) {
  KeyStyle style{.flags = flags};
  for (std::size_t i = 0; i < 3; ++i) style.data[i] = to_float(std::bit_cast<float>(words[i]));
  if ((flags & key_flags::tcb) != 0) return style;
  constexpr double whole = 9999;
  if ((flags & key_flags::weighted_right) != 0) {
    style.right_weight = to_weight((words[2] & 0xffff) / whole);
  }
  if ((flags & key_flags::weighted_next_left) != 0) {
    style.next_left_weight = to_weight((words[2] >> 16) / whole);
  }
  return style;
}

void warn_of_velocity(Record curve) {
  curve.warn(FeatureApproximated{.feature = "the velocity of a key's tangent",
                                 .replacement = "the tangent without it"});
}

Result<KeyStyles> read_styles(Record curve, std::size_t keys) {
  KeyStyles styles;
  MESHKILN_TRY(const auto flags, read_array<std::uint32_t>(curve["KeyAttrFlags"]));
  const auto is_linear = [](std::uint32_t bits) {
    return (bits & (key_flags::constant | key_flags::cubic)) == 0;
  };
  if (std::ranges::all_of(flags, is_linear)) return styles;
  MESHKILN_TRY(const auto runs, read_array<std::uint32_t>(curve["KeyAttrRefCount"]));
  MESHKILN_TRY(const auto words, read_style_words(curve["KeyAttrDataFloat"]));
  if (runs.size() < flags.size() || words.size() / 4 < flags.size()) {
    return fail(Code::corrupt_data, "an animation curve has key flags without their data",
                curve.where());
  }
  styles.reserve(std::min(keys, flags.size()));
  bool has_velocity = false;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const std::size_t end =
        i + 1 == flags.size() ? keys : std::min<std::size_t>(keys, styles.key_count() + runs[i]);
    styles.extend_to(end, unpack_style(flags[i], &words[4 * i]));
    has_velocity = has_velocity || ((flags[i] & key_flags::velocity) != 0 && words[4 * i + 3] != 0);
  }
  if (has_velocity) warn_of_velocity(curve);
  return styles;
}

float next_float(Values& values) { return to_float(values.next().real); }

/// Version 6: a letter for the kind of tangent and its numbers, then the same for its weights.
KeyStyle read_cubic_style(Values& values) {
  KeyStyle style{.flags = key_flags::cubic};
  const char tangent = values.next().letter();
  std::size_t numbers = 2;
  if (tangent == 's' || tangent == 'b') {
    style.flags |= key_flags::user;
  } else if (tangent == 'a') {
    // 3ds Max writes no slopes here, and zero for both in version 7.
    style.flags |= key_flags::user;
    numbers = 0;
  } else if (tangent == 't') {
    style.flags |= key_flags::tcb;
    numbers = 3;
  } else if (tangent == 'p' || tangent == 'q') {
    style.flags |= key_flags::automatic;
  } else {
    style.flags |= key_flags::automatic | key_flags::time_independent;
    numbers = 0;
  }
  for (std::size_t i = 0; i < numbers; ++i) style.data[i] = next_float(values);

  // A second letter of the same kind is for velocities.
  for (bool is_weight = true; values.peek().letter() != 0; is_weight = false) {
    const char sides = values.next().letter();
    KeyStyle ignored;
    KeyStyle& target = is_weight ? style : ignored;
    if (sides == 'a' || sides == 'r') target.right_weight = to_weight(values.next().real);
    if (sides == 'a' || sides == 'l') target.next_left_weight = to_weight(values.next().real);
  }
  return style;
}

std::optional<KeyStyle> read_letter_style(Values& values) {
  const char interpolation = values.next().letter();
  if (interpolation == 'U') return read_cubic_style(values);
  if (interpolation == 'L') return KeyStyle();
  if (interpolation != 'C') return std::nullopt;
  const bool holds_next = values.peek().letter() != 0 && values.next().letter() == 'n';
  return KeyStyle{.flags = key_flags::constant | (holds_next ? key_flags::constant_next : 0)};
}

Extrapolation read_extrapolation(Record record) {
  constexpr std::string_view letters = "CKRAM";
  constexpr std::array modes{Extrapolation::Mode::hold, Extrapolation::Mode::slope,
                             Extrapolation::Mode::repeat, Extrapolation::Mode::repeat_relative,
                             Extrapolation::Mode::mirror};
  const std::size_t mode = letters.find(record["Type"].value().letter());
  if (mode == std::string_view::npos) return {};
  const Value cycles = record["Repetition"].value();
  const bool is_endless = !cycles || cycles.integer < 0;
  return {modes[mode],
          is_endless ? std::numeric_limits<double>::infinity() : double(cycles.integer)};
}

/// A value that is not finite repeats the one before it.
void repair_values(Record curve, std::span<float> values) {
  std::uint64_t repaired = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isfinite(values[i])) continue;
    values[i] = i == 0 ? 0 : values[i - 1];
    ++repaired;
  }
  if (repaired == 0) return;
  curve.warn(Code::non_finite_value, "a key is not finite, and took the value before it", repaired);
}

/// A key that is earlier than the one before it moves up to it.
Array<double> in_order(Record curve, Buffer<double> times) {
  if (!std::ranges::is_sorted(times)) {
    for (std::size_t i = 1; i < times.size(); ++i) times[i] = std::max(times[i], times[i - 1]);
    curve.warn(Code::value_repaired, "a curve's keys are out of order, and early ones were moved");
  }
  return std::move(times).share();
}

}  // namespace

bool has_keys(Record curve) { return curve["KeyTime"] || curve["Key"]; }

Result<CurveReader::Keys> CurveReader::read_arrays(Record record) {
  const Record stored = record["KeyTime"];
  if (stored.encoded() != last_encoded_times_) {
    MESHKILN_TRY(const Buffer<std::int64_t> ticks, read_array<std::int64_t>(stored));
    Buffer<double> times(ticks.size());
    std::ranges::transform(ticks, times.begin(), [&](std::int64_t t) { return seconds(t); });
    last_times_ = in_order(record, std::move(times));
    last_encoded_times_ = stored.encoded();
  }
  Keys keys{.times = last_times_};
  const Record values = record["KeyValueFloat"];
  MESHKILN_TRY(keys.values, read_array<float>(values ? values : record["KeyValueDouble"]));
  if (keys.values.size() != keys.times.size()) {
    return fail(Code::corrupt_data, "an animation curve has more or fewer values than key times",
                record.where());
  }
  MESHKILN_TRY(keys.styles, read_styles(record, keys.times.size()));
  return keys;
}

Result<CurveReader::Keys> CurveReader::read_key_list(Record list) const {
  // A key takes at least six bytes.
  const std::size_t most = list.encoded().size() / 6 + 1;
  Buffer<double> times(most);
  Keys keys{.values = Buffer<float>(most)};
  Values values = list.values();
  while (const Value time = values.next()) {
    const Value value = values.next();
    const std::optional<KeyStyle> style = read_letter_style(values);
    if (time.kind != Value::Kind::number || value.kind != Value::Kind::number || !style ||
        keys.styles.key_count() == most) {
      return fail(Code::corrupt_data, "a key is not a time, a value and one of C, L and U",
                  list.where());
    }
    times[keys.styles.key_count()] = seconds(time.integer);
    keys.values[keys.styles.key_count()] = static_cast<float>(value.real);
    keys.styles.extend_to(keys.styles.key_count() + 1, *style);
  }
  times.truncate(keys.styles.key_count());
  keys.values.truncate(keys.styles.key_count());
  keys.times = in_order(list, std::move(times));
  return keys;
}

Result<std::optional<Curve>> CurveReader::read(Record record) {
  const Record list = record["Key"];
  MESHKILN_TRY(Keys keys, list ? read_key_list(list) : read_arrays(record));
  if (keys.times.empty()) return std::nullopt;
  repair_values(record, keys.values.span());
  return Curve(std::move(keys.times), std::move(keys.values).share(), std::move(keys.styles),
               read_extrapolation(record["Pre-Extrapolation"]),
               read_extrapolation(record["Post-Extrapolation"]));
}

}  // namespace meshkiln::fbx
