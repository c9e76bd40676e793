#include <algorithm>
#include <array>

#include "core/buffer.hpp"
#include "save/gltf/compress/parts.hpp"

namespace meshkiln::gltf {
namespace {

Array<float> floats_of(const Stream& stream) {
  const Bytes dense = stream.packed({ComponentType::f32, stream.format.components}).bytes;
  return {{reinterpret_cast<const float*>(dense.data()), stream.count * stream.format.components},
          dense.owner()};
}

/// `numbers` fit the format's type, which has one or two bytes.
Stream integer_stream(Buffer<std::uint16_t> numbers, StreamFormat format) {
  const std::size_t count = numbers.size() / format.components;
  if (size_of(format.type) == 2) {
    return {std::move(numbers).share().bytes(), format, count, format.size()};
  }
  Buffer<std::uint8_t> bytes(numbers.size());
  std::ranges::transform(numbers, bytes.begin(),
                         [](std::uint16_t number) { return static_cast<std::uint8_t>(number); });
  return {std::move(bytes).share().bytes(), format, count, format.size()};
}

std::uint16_t twos_complement(double whole) {
  return static_cast<std::uint16_t>(static_cast<int>(whole));
}

/// What the octahedral filter makes of a point in the square from -1 to 1, at unit length.
Vec3 unfold(double x, double y, float largest) {
  const double z = 1 - std::abs(x) - std::abs(y);
  const double fold = std::min(z, 0.0);
  const Vec3 exact =
      normalize(Vec3{static_cast<float>(x + (x < 0 ? -fold : fold)),
                     static_cast<float>(y + (y < 0 ? -fold : fold)), static_cast<float>(z)});
  return normalize(Vec3{std::round(exact.x * largest), std::round(exact.y * largest),
                        std::round(exact.z * largest)});
}

/// Writes the one of the four points around the direction that comes out nearest to it, which is
/// often not the nearest in the square. Returns the distance.
double fold_direction(Vec3 unit, double one, float largest, std::uint16_t* out) {
  const double sum = double{std::abs(unit.x)} + std::abs(unit.y) + std::abs(unit.z);
  const double x = unit.x / sum;
  const double y = unit.y / sum;
  const double u = (unit.z < 0 ? std::copysign(1 - std::abs(y), x) : x) * one;
  const double v = (unit.z < 0 ? std::copysign(1 - std::abs(x), y) : y) * one;
  double best = 3;
  for (const double a : {std::floor(u), std::ceil(u)}) {
    for (const double b : {std::floor(v), std::ceil(v)}) {
      const double distance = length(unfold(a / one, b / one, largest) - unit);
      if (distance >= best) continue;
      best = distance;
      out[0] = twos_complement(a);
      out[1] = twos_complement(b);
    }
  }
  out[2] = twos_complement(one);
  return best;
}

struct Share {
  std::uint16_t joint = 0;
  /// Both in steps of the stored weight.
  double exact = 0;
  double rounded = 0;
};

/// Rounds down, then gives what is missing to those that lost most.
void round_shares(std::vector<Share>& shares, double total) {
  std::ranges::sort(shares, [](const Share& a, const Share& b) {
    return a.exact != b.exact ? a.exact > b.exact : a.joint < b.joint;
  });
  double sum = 0;
  for (const Share& share : shares) sum += share.exact;
  double missing = total;
  for (Share& share : shares) {
    share.exact = share.exact / sum * total;
    share.rounded = std::floor(share.exact);
    missing -= share.rounded;
  }
  for (; missing > 0; --missing) {
    ++std::ranges::max_element(shares, {}, [](const Share& s) {
        return s.exact - s.rounded;
      })->rounded;
  }
}

void note_slips(const std::vector<Share>& shares, double total, Vec3 position, VertexLoss& loss) {
  double passed = 0;
  for (std::size_t k = 1; k < shares.size(); ++k) {
    passed += std::abs(shares[k].exact - shares[k].rounded) / total;
  }
  for (std::size_t k = 1; k < shares.size() && shares[k].exact > 0; ++k) {
    VertexLoss::Slip& slip = loss.slips[{shares[0].joint, shares[k].joint}];
    slip.box.add(position);
    slip.weight = std::max(slip.weight, passed);
  }
}

/// One set of joints and weights, before and after.
struct InfluenceSet {
  View<Joints> joints;
  View<Vec4> weights;
  Buffer<std::uint16_t> new_joints;
  Buffer<std::uint16_t> new_weights;
};

}  // namespace

double snap_stream(Stream& stream, std::span<const double> grids) {
  const Array<float> values = floats_of(stream);
  const std::size_t width = stream.format.components;
  Buffer<float> snapped(values.size());
  double worst = 0;
  for (std::size_t i = 0; i < values.size(); i += width) {
    double square = 0;
    for (std::size_t c = 0; c < width; ++c) {
      snapped[i + c] = snap(values[i + c], grids[c]);
      const double moved = double{snapped[i + c]} - values[i + c];
      square += moved * moved;
    }
    worst = std::max(worst, square);
  }
  const StreamFormat format{ComponentType::f32, stream.format.components};
  stream = {std::move(snapped).share().bytes(), format, stream.count, format.size()};
  return std::sqrt(worst);
}

double pack_directions(Stream& stream, std::uint32_t bits) {
  const Array<float> values = floats_of(stream);
  const std::uint8_t width = stream.format.components;
  const double one = (1U << (bits - 1)) - 1;
  const float largest = bits > 8 ? 32767 : 127;
  Buffer<std::uint16_t> folded(values.size());
  double worst = 0;
  for (std::size_t i = 0; i < values.size(); i += width) {
    const Vec3 unit = normalize(Vec3{values[i], values[i + 1], values[i + 2]}, {0, 1, 0});
    worst = std::max(worst, fold_direction(unit, one, largest, &folded[i]));
    if (width == 4) folded[i + 3] = twos_complement(values[i + 3] < 0 ? -largest : largest);
  }
  stream = integer_stream(std::move(folded),
                          {bits > 8 ? ComponentType::i16 : ComponentType::i8, width, true});
  return worst;
}

double pack_colors(Stream& stream, bool wide) {
  const Array<float> values = floats_of(stream);
  if (stream.format.type == ComponentType::u8 ||
      !std::ranges::all_of(values, [](float value) { return value >= 0 && value <= 1; })) {
    return 0;
  }
  const double total = wide ? 65535 : 255;
  Buffer<std::uint16_t> steps(values.size());
  double worst = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    steps[i] = twos_complement(std::round(values[i] * total));
    worst = std::max(worst, std::abs(steps[i] / total - values[i]));
  }
  stream = integer_stream(std::move(steps), {wide ? ComponentType::u16 : ComponentType::u8,
                                             stream.format.components, true});
  return worst;
}

void pack_influences(Primitive& primitive, bool wide, VertexLoss& loss) {
  const View<Vec3> positions = primitive.positions();
  std::vector<InfluenceSet> sets;
  for (std::uint32_t set = 0; !primitive.weights(set).empty(); ++set) {
    sets.push_back({primitive.joints(set), primitive.weights(set),
                    Buffer<std::uint16_t>(positions.size() * 4),
                    Buffer<std::uint16_t>(positions.size() * 4)});
  }
  if (sets.empty()) return;

  const double total = wide ? 65535 : 255;
  std::vector<Share> shares;
  std::uint16_t last_joint = 0;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    shares.clear();
    for (const InfluenceSet& set : sets) {
      const Joints j = set.joints[i];
      const Vec4 w = set.weights[i];
      shares.insert(shares.end(), {{j[0], w.x}, {j[1], w.y}, {j[2], w.z}, {j[3], w.w}});
    }
    round_shares(shares, total);
    note_slips(shares, total, positions[i], loss);
    for (std::size_t k = 0; k < shares.size(); ++k) {
      const std::uint16_t joint = shares[k].rounded > 0 ? shares[k].joint : std::uint16_t{0};
      sets[k / 4].new_joints[i * 4 + k % 4] = joint;
      sets[k / 4].new_weights[i * 4 + k % 4] = twos_complement(shares[k].rounded);
      last_joint = std::max(last_joint, joint);
    }
  }

  for (Attribute& attribute : primitive.attributes) {
    if (attribute.semantic == Semantic::joints) {
      attribute.stream =
          integer_stream(std::move(sets[attribute.set].new_joints),
                         {last_joint > 255 ? ComponentType::u16 : ComponentType::u8, 4});
    } else if (attribute.semantic == Semantic::weights) {
      attribute.stream = integer_stream(std::move(sets[attribute.set].new_weights),
                                        {wide ? ComponentType::u16 : ComponentType::u8, 4, true});
    }
  }
}

}  // namespace meshkiln::gltf
