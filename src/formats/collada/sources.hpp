#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/buffer.hpp"
#include "formats/collada/document.hpp"
#include "meshkiln/executor.hpp"

namespace meshkiln::collada {

/// What a `<source>` gives through its accessor: rows of numbers, without gaps.
struct Table {
  Array<float> values{};
  std::size_t rows = 0;
  std::size_t width = 1;

  /// The same rows, cut short or filled up with `filler`.
  [[nodiscard]] Table with_width(std::size_t wanted, float filler = 0) const;
};

[[nodiscard]] bool all_finite(const Array<float>& values);

enum class Columns : std::uint8_t {
  /// Those whose `<param>` has a name, or all if none has.
  named,
  all,
};

/// Reads sources for one thread, and parses each array once.
class Sources {
 public:
  Sources(Log& log, const Executor& executor) : log_(log), executor_(executor) {}

  [[nodiscard]] Log& log() const { return log_; }
  [[nodiscard]] const Document& document() const { return log_.document(); }
  [[nodiscard]] const Executor& executor() const { return executor_; }

  /// The source that an `<input>` names. Null if `input` is, or else after a warning.
  [[nodiscard]] Element source_of(Element input);

  /// Both are empty for a null source.
  [[nodiscard]] Result<Table> table(Element source, Columns columns);
  [[nodiscard]] std::vector<std::string> words(Element source);
  /// The values of `rounded`, which `table` gave for the same arguments, with all their digits.
  [[nodiscard]] Result<Buffer<double>> exact(Element source, Columns columns, const Table& rounded);

 private:
  Result<Array<float>> floats(Element array);

  Log& log_;
  const Executor& executor_;
  std::map<Element, Array<float>> arrays_;
};

}  // namespace meshkiln::collada
