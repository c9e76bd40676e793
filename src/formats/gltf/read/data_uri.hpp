#pragma once

#include <string_view>

#include "meshkiln/bytes.hpp"
#include "meshkiln/format.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln::gltf::read {

[[nodiscard]] bool is_data_uri(std::string_view uri);

/// `uri` is as it stands in the JSON, escapes included, so that it need not be copied.
/// It can be decoded only once, since its text may be given back on the way.
/// Fails with `invalid_data_uri`.
[[nodiscard]] Result<Bytes> decode_data_uri(std::string_view uri, const ReadContext& context,
                                            const Location& where);

}  // namespace meshkiln::gltf::read
