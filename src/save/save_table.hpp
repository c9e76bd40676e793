#pragma once

#include "meshkiln/save.hpp"
#include "steps/option.hpp"

namespace meshkiln::step {

/// The options of `save` that are flags of `convert`. The rows refer to `options`.
[[nodiscard]] option::Rows rows_of(SaveOptions& options);

}  // namespace meshkiln::step
