#pragma once

// Read-only NumPy views. Each holds a share of the memory that it shows.

#include <nanobind/ndarray.h>

#include <cstdint>
#include <vector>

#include "casters.hpp"
#include "meshkiln/stream.hpp"

namespace meshkiln::python {

template <class Scalar>
using NumPy = nb::ndarray<nb::numpy, const Scalar>;
using Floats = NumPy<float>;
using Indices = NumPy<std::uint32_t>;

/// `strides` count scalars. Without any, rows follow one another.
template <class Scalar>
NumPy<Scalar> view_of(const Bytes& bytes, std::initializer_list<std::size_t> shape,
                      std::initializer_list<std::int64_t> strides = {}) {
  static constexpr Scalar nothing{};
  const nb::capsule owner(new Bytes(bytes),
                          [](void* held) noexcept { delete static_cast<Bytes*>(held); });
  const auto* first = bytes.empty() ? &nothing : reinterpret_cast<const Scalar*>(bytes.data());
  return {first, shape, owner, strides};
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
