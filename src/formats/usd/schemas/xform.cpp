#include "formats/usd/schemas/xform.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "core/portable_math.hpp"
#include "formats/usd/schemas/motion.hpp"

namespace meshkiln::usd {
namespace {

/// About axis 0, 1 or 2.
Rotation turn_about(int axis, double degrees) {
  const double half = std::remainder(degrees, 720) * radians_per_degree / 2;
  Vector along(0);
  along[axis] = portable::sin(half);
  const double cosine = portable::cos(half);
  return {std::abs(cosine) < 1e-15 ? 0 : cosine, along};
}

void store_part(const Placement& placement, ChannelTarget target, double* value) {
  if (target == ChannelTarget::rotation) {
    const Rotation& q = placement.rotation;
    std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, value);
    return;
  }
  const Vector& v = target == ChannelTarget::scale ? placement.scale : placement.translation;
  for (int i = 0; i < 3; ++i) value[i] = std::isfinite(v[i]) ? v[i] : 0;
}

Placement inner_of(const Placement& placement) {
  return {.rotation = placement.inner.value_or(Rotation(1, 0, 0, 0))};
}

}  // namespace

NodeIndex add_placed_node(Import& import, std::string name, NodeIndex parent,
                          const Placement& placement) {
  const NodeIndex outer = import.add_node(placement.inner ? name + ".shear" : name, parent);
  import.scene[outer].transform = narrow(placement);
  if (!placement.inner) return outer;
  const NodeIndex inner = import.add_node(std::move(name), outer);
  import.scene[inner].transform = narrow(inner_of(placement));
  return inner;
}

std::size_t Xform::Operation::width() const {
  if (kind == Kind::transform) return 16;
  if (kind == Kind::orient) return 4;
  return axes.size() == 1 ? 1 : 3;
}

std::array<double, 16> Xform::Operation::numbers_at(double time) const {
  std::array<double, 16> now = numbers;
  if (track != nullptr) track->read(time, 0, {now.data(), width()});
  return now;
}

Placement Xform::Operation::placement_at(double time) const {
  const std::array<double, 16> now = numbers_at(time);
  Vector v(now[0], now[1], now[2]);
  if (axes.size() == 1) {
    v = Vector(kind == Kind::scale ? 1 : 0);
    v[axes[0] - 'X'] = now[0];
  }
  if (kind == Kind::translate) return {.translation = is_inverted ? -v : v};
  if (kind == Kind::scale) return {.scale = is_inverted && v.x * v.y * v.z != 0 ? 1.0 / v : v};
  Rotation rotation = kind == Kind::orient ? rotation_from(now.data()) : Rotation(1, 0, 0, 0);
  for (const char axis : axes) rotation = turn_about(axis - 'X', v[axis - 'X']) * rotation;
  return {.rotation = is_inverted ? glm::conjugate(rotation) : rotation};
}

Matrix Xform::Operation::matrix_at(double time) const {
  if (kind != Kind::transform) return matrix_of(placement_at(time));
  const Matrix matrix = matrix_from(numbers_at(time).data());
  return is_inverted && glm::determinant(matrix) != 0 ? glm::inverse(matrix) : matrix;
}

Xform::Xform(Import& import, const Prim& prim) {
  const std::vector<Token> order = import.value(prim, "xformOpOrder"_t).words();
  operations_.reserve(std::min<std::size_t>(order.size(), 8));
  for (const Token name : order) {
    if (import.text(name) == "!resetXformStack!") {
      *this = {};
      resets_ = true;
    } else {
      add_operation(import, prim, name);
    }
  }
}

void Xform::add_operation(Import& import, const Prim& prim, Token name) {
  static constexpr auto kinds =
      std::to_array<std::string_view>({"translate", "scale", "rotate", "orient", "transform"});
  constexpr std::string_view inverted = "!invert!";
  std::string_view text = import.text(name);
  const bool is_inverted = text.starts_with(inverted);
  if (is_inverted) name = import.token(text = text.substr(inverted.size()));
  text = text.substr(text.find(':') + 1);
  text = text.substr(0, text.find(':'));
  const std::size_t split = std::min(text.find_first_of("XYZ"), text.size());
  const auto kind = std::ranges::find(kinds, text.substr(0, split)) - kinds.begin();
  Operation operation{static_cast<Kind>(kind), text.substr(split), is_inverted};
  const std::size_t most_axes = operation.kind == Kind::rotate  ? 3
                                : operation.kind < Kind::rotate ? 1
                                                                : 0;
  if (kind == std::ssize(kinds) || operation.axes.size() > most_axes ||
      operation.axes.find_first_not_of("XYZ") != std::string_view::npos) {
    return import.dropped(prim, fmt::format("the transform operation '{}'", import.label(name)));
  }

  const Value value = attribute_of(prim, name);
  if (metadata_of(prim, name, "spline"_t)) import.dropped(prim, "animation by a spline");
  if (!value) return;
  const std::span<double> numbers(operation.numbers.data(), operation.width());
  if (value.is_sampled()) operation.track = &import.keep_track(value);
  if (!(value.is_sampled() ? operation.track->read(0, 0, numbers) : import.read(value, numbers))) {
    if (value.is_sampled() && !operation.track->held(0)) return;
    return import.warn(prim, diagnose(Code::value_repaired,
                                      fmt::format("'{}' lacks its finite numbers, and is ignored",
                                                  import.label(name))));
  }
  if (value.is_sampled() && operation.track->is_constant()) operation.track = nullptr;
  const bool turns = operation.kind == Kind::rotate || operation.kind == Kind::orient;
  is_plain_ = is_plain_ && operation.kind != Kind::transform && !(turns && has_scale_);
  has_scale_ = has_scale_ || operation.kind == Kind::scale;
  operations_.push_back(operation);
}

Placement Xform::at(double time) const {
  if (!is_plain_) {
    Matrix matrix(1);
    for (const Operation& operation : operations_) matrix *= operation.matrix_at(time);
    return placement_of(matrix);
  }
  Placement whole;
  for (const Operation& operation : operations_) {
    const Placement part = operation.placement_at(time);
    whole.translation += whole.rotation * (whole.scale * part.translation);
    whole.rotation *= part.rotation;
    whole.scale *= part.scale;
  }
  return whole;
}

bool Xform::ever_shears() const {
  for (const Operation& operation : operations_) {
    if (is_plain_ || operation.track == nullptr) continue;
    const std::span<const TimeSample> samples = operation.track->samples();
    count_derived(samples.size() * operations_.size() * sizeof(Matrix));
    for (std::size_t i = 1; i < samples.size(); ++i) {
      checkpoint();
      if (at(samples[i].time).inner ||
          at(std::lerp(samples[i - 1].time, samples[i].time, 0.4)).inner)
        return true;
    }
  }
  return false;
}

void Xform::animate(Import& import, NodeIndex outer, NodeIndex inner, double magnified) const {
  using enum ChannelTarget;
  std::vector<const KeyedCurve*> curves;
  for (const Operation& operation : operations_) {
    if (operation.track != nullptr) curves.push_back(operation.track);
  }
  if (curves.empty()) return;
  reserve_memory(4 * sizeof(Motion) + operations_.size() * sizeof(Operation));
  const auto self = std::make_shared<const Xform>(*this);
  const auto add = [&](NodeIndex node, ChannelTarget target) {
    Signal signal = signal_for(target, magnified);
    signal.curves = curves;
    signal.evaluate = [self, target, is_inner = node != outer](double time, double* value) {
      const Placement now = self->at(time);
      store_part(is_inner ? inner_of(now) : now, target, value);
    };
    import.motions.push_back({node, target, std::move(signal)});
  };
  for (const ChannelTarget target : {translation, rotation, scale}) add(outer, target);
  if (inner != outer) add(inner, rotation);
}

NodeIndex Xform::add_node(Import& import, std::string name, NodeIndex parent,
                          double& magnified) const {
  if (operations_.empty()) return import.add_node(std::move(name), parent);
  Placement rest = at(0);
  if (!rest.inner && import.options.clips && ever_shears()) rest.inner = Rotation(1, 0, 0, 0);
  const NodeIndex outer(import.scene.nodes.size());
  const NodeIndex inner = add_placed_node(import, std::move(name), parent, rest);
  if (import.options.clips) animate(import, outer, inner, magnified);
  rest.inner.reset();
  if (import.options.local_origins)
    import.exact.transforms.emplace_back(outer, affine_of(matrix_of(rest)));
  const Vector sizes = glm::abs(rest.scale);
  // What starts small may grow.
  magnified *= std::max({1.0, sizes.x, sizes.y, sizes.z});
  return inner;
}

}  // namespace meshkiln::usd
