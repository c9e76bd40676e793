#pragma once

// One file's opinions, whichever syntax it has. Opening a layer reads its tree of specs; a value is
// read when it is asked for. Reading what is damaged throws `Stopped`, with the place.

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/guard.hpp"
#include "formats/usd/layer/value.hpp"
#include "meshkiln/bytes.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/limits.hpp"

namespace meshkiln::usd {

[[noreturn]] inline void stop_with(Diagnostic error) { throw Stopped(std::move(error)); }

/// For a result that must be good, such as that of `check_limit`.
template <class T>
T or_stop(Result<T> result) {
  if (!result) stop_with(std::move(result.error()));
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

enum class Specifier : std::uint8_t { def, over, abstract };

/// What a layer says of one prim, variant or property.
struct Spec {
  Path path = Path::none;
  Token type = Token::empty;
  Specifier specifier = Specifier::over;
  bool is_custom = false;
  /// Whether any of its fields matters to composition.
  bool has_arcs = false;
  std::uint32_t first_field = 0;
  std::uint32_t field_count = 0;
  /// The ranges of the layer's members, for each `PathKind`.
  std::array<std::uint32_t, 4> members{};
  /// Bytes from the start of the file.
  std::uint64_t offset = 0;
};

/// A prim, variant or property directly below a spec.
struct Member {
  Token name;
  std::uint32_t spec;
};

/// What a layer is made from. All that it refers to must outlive the layer.
struct LayerSource {
  Bytes bytes;
  std::string file;
  Paths& paths;
  const Limits& limits;
  const Executor& executor;
};

class Layer {
 public:
  explicit Layer(LayerSource source)
      : source_(std::move(source)), first_own_path_(paths().size()) {}
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;
  virtual ~Layer() = default;

  [[nodiscard]] const std::string& file() const { return source_.file; }
  [[nodiscard]] Paths& paths() const { return source_.paths; }
  [[nodiscard]] const Executor& executor() const { return source_.executor; }
  [[nodiscard]] const std::string& version() const { return version_; }
  [[nodiscard]] virtual Location where(std::uint64_t offset) const = 0;

  [[nodiscard]] std::span<const Spec> specs() const { return specs_; }
  /// It holds the layer's own metadata.
  [[nodiscard]] const Spec& root() const { return specs_.front(); }
  /// Null if there is none.
  [[nodiscard]] const Spec* find(Path path) const;
  [[nodiscard]] const Spec* find_property(const Spec& prim, Token name) const;
  [[nodiscard]] std::span<const Member> members(const Spec& spec, PathKind kind) const {
    const auto i = static_cast<std::size_t>(kind);
    return {members_.data() + spec.members[i], members_.data() + spec.members[i + 1]};
  }
  [[nodiscard]] std::span<const Field> fields(const Spec& spec) const {
    return {fields_.data() + spec.first_field, spec.field_count};
  }
  /// Empty if there is none.
  [[nodiscard]] Rep field(const Spec& spec, Token name) const {
    for (const Field& each : fields(spec)) {
      if (each.name == name) return each.value;
    }
    return {};
  }

  // Each gives nothing for a value of another kind. A single value reads as an array of one.

  // Any numbers as these, with a quaternion's real part last. Any thread may call them.
  [[nodiscard]] virtual Array<float> floats(Rep value) const = 0;
  [[nodiscard]] virtual std::vector<double> doubles(Rep value) const = 0;
  /// Negative ones wrap round.
  [[nodiscard]] virtual Array<std::uint32_t> indices(Rep value) const = 0;

  /// The size of an array of integers that are all `each`, if that is quicker told than they are
  /// read. Otherwise zero.
  [[nodiscard]] virtual std::uint64_t repeats(Rep /*value*/, std::int8_t /*each*/) const {
    return 0;
  }
  /// About how many numbers there are, without reading them.
  [[nodiscard]] virtual std::size_t rough_size(Rep value) const = 0;

  /// Tokens, strings and asset paths.
  [[nodiscard]] virtual std::vector<Token> words(Rep value) const = 0;
  [[nodiscard]] virtual ListEdits list(Rep value) const = 0;
  /// A dictionary, or a prim's selection of variants.
  [[nodiscard]] virtual std::vector<Field> entries(Rep value) const = 0;
  /// In the file's order.
  [[nodiscard]] virtual std::vector<TimeSample> samples(Rep value) const = 0;

  /// The first word, or the empty one.
  [[nodiscard]] Token word(Rep value) const;
  /// The first number, if it is finite.
  [[nodiscard]] double number(Rep value, double otherwise) const;

 protected:
  /// The number of the spec at a path, which is added if it is new. The first must be the root.
  std::uint32_t add_spec(Path path, std::uint64_t offset);
  /// Makes each spec a member of its parent, once all have their fields.
  void link_specs();

  // NOLINTBEGIN(readability-identifier-naming): these are named as private members are.
  LayerSource source_;
  std::string version_;
  std::vector<Spec> specs_;
  std::vector<Field> fields_;
  // NOLINTEND(readability-identifier-naming)

 private:
  [[nodiscard]] std::uint32_t spec_at(Path path) const;

  /// The paths that a layer brings are numbered in a row, so their specs are found without hashing.
  std::size_t first_own_path_;
  std::vector<std::uint32_t> at_own_paths_;
  IdTable at_older_paths_;
  std::vector<Member> members_;
};

}  // namespace meshkiln::usd
