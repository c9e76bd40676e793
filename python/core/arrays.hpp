#pragma once

// Read-only NumPy views. Each holds a share of the memory that it shows.

#include <cstdint>
#include <vector>

#include "casters.hpp"
#include "meshkiln/stream.hpp"

namespace meshkiln::python {

template <class Scalar>
struct NumPy {
  nb::object array;
};
using Floats = NumPy<float>;
using Indices = NumPy<std::uint32_t>;
using Sizes = std::initializer_list<std::size_t>;

struct ScalarType {
  std::size_t size;
  bool is_float;
  bool is_signed;
};

/// Once, before the first view is made.
void import_numpy();

/// Of up to three dimensions, and scalars of up to four bytes.
nb::object make_view(const Bytes& bytes, ScalarType type, Sizes shape, Sizes strides);

/// `strides` count scalars. Without any, rows follow one another.
template <class Scalar>
NumPy<Scalar> view_of(const Bytes& bytes, Sizes shape, Sizes strides = {}) {
  constexpr ScalarType type{sizeof(Scalar), std::is_floating_point_v<Scalar>,
                            std::is_signed_v<Scalar>};
  return {make_view(bytes, type, shape, strides)};
}

/// A row of scalars for each element.
template <class Scalar, class T>
NumPy<Scalar> rows_of(const Array<T>& elements) {
  return view_of<Scalar>(elements.bytes(), {elements.size(), sizeof(T) / sizeof(Scalar)});
}

/// In rows of `corners`.
inline Indices rows_of(const Array<std::uint32_t>& indices, std::size_t corners) {
  return view_of<std::uint32_t>(indices.bytes(), {indices.size() / corners, corners});
}

/// Indexed as [matrix, row, column], although they are stored by columns.
inline Floats matrices_of(const Array<Mat4>& matrices) {
  return view_of<float>(matrices.bytes(), {matrices.size(), 4, 4}, {16, 1, 4});
}

inline Floats matrix_of(const Mat4& matrix) {
  return view_of<float>(Array<Mat4>(std::vector{matrix}).bytes(), {4, 4}, {1, 4});
}

/// Shares the stream's bytes if they are dense and of that type, and converts them otherwise.
template <class Scalar>
NumPy<Scalar> rows_of(const Stream& stream) {
  const std::uint8_t components = stream.format.components;
  const Stream dense = stream.packed({format_of<Scalar>.type, components});
  return view_of<Scalar>(dense.bytes, {stream.count, components});
}

}  // namespace meshkiln::python

// NOLINTBEGIN(readability-identifier-naming): nanobind names these.
template <class Scalar>
struct nanobind::detail::type_caster<meshkiln::python::NumPy<Scalar>> {
  NB_TYPE_CASTER(meshkiln::python::NumPy<Scalar>,
                 const_name("numpy.typing.NDArray[numpy.") +
                     const_name<std::is_unsigned_v<Scalar>>("u", "") +
                     const_name<std::is_floating_point_v<Scalar>>("float", "int") +
                     const_name<8 * sizeof(Scalar)>() + const_name("]"))

  static handle from_cpp(const Value& view, rv_policy /*policy*/,
                         cleanup_list* /*cleanup*/) noexcept {
    return view.array.inc_ref();
  }
};
// NOLINTEND(readability-identifier-naming)
