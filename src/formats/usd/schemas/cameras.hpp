#pragma once

#include "formats/usd/schemas/import.hpp"

namespace meshkiln::usd {

/// Its lengths are in the stage's unit.
[[nodiscard]] Camera read_camera(Import& import, const Prim& prim);

/// Whether `read_light` takes the type.
[[nodiscard]] bool is_light(Token type);
[[nodiscard]] Light read_light(Import& import, const Prim& prim);

}  // namespace meshkiln::usd
