#pragma once

// From columns to streams. Whatever these functions take is marked as used.

#include <initializer_list>
#include <optional>
#include <vector>

#include "formats/ply/document.hpp"

namespace meshkiln::ply {

enum class Shape : std::uint8_t { scalar, list };

/// The first unused property with one of these names, in any letter case, or null.
[[nodiscard]] Property* take(Element& element, Shape shape,
                             std::initializer_list<std::string_view> names);

/// A column's numbers. Those that are negative or too large become `UINT32_MAX`.
[[nodiscard]] Buffer<std::uint32_t> to_indices(const Column& column, const Executor& executor);

/// A list of u and v in turn, as canonical UVs.
[[nodiscard]] Buffer<float> to_uvs(const Property& list, ReadContext& context);

/// The positions, which may not be finite, then normals, UVs, colours and each other number.
[[nodiscard]] Result<std::vector<Attribute>> vertex_attributes(Element& vertices,
                                                               ReadContext& context);

/// The normals and colours of faces or edges, as floats with one value for each record.
[[nodiscard]] std::vector<Attribute> record_attributes(Element& element, ReadContext& context);

/// The faces, strips and edges, or else the points. Each primitive's material is the number of its
/// texture file. Marks the properties that it takes as used.
[[nodiscard]] Result<std::vector<Primitive>> primitives_of(Document& document,
                                                           ReadContext& context);

// Streams, glTF and packs have no doubles and no signed or 64-bit integers. Such numbers travel as
// their bytes, in 16-bit words, which all three hold. docs/formats/ply.md tells how to read them.

/// A scalar's numbers under the name NAME_TYPE, or none if floats hold them all.
[[nodiscard]] std::optional<Attribute> exact_values(const Property& scalar,
                                                    const Executor& executor);

}  // namespace meshkiln::ply
