#pragma once

#include "meshkiln/load_options.hpp"
#include "steps/option.hpp"

namespace meshkiln::step {

/// The options of `load` that are both settings and flags of every command that loads a model.
/// The rows refer to `options`.
[[nodiscard]] option::Rows rows_of(LoadOptions& options);

}  // namespace meshkiln::step
