// nanobind's own arrays reach NumPy through a buffer and a Python call, which is slower. A city has
// tens of thousands.

#include "arrays.hpp"

#define NPY_NO_DEPRECATED_API NPY_1_25_API_VERSION
#define NPY_TARGET_VERSION NPY_1_25_API_VERSION
#include <numpy/arrayobject.h>

#include <array>

namespace meshkiln::python {
namespace {

int numpy_type_of(ScalarType type) {
  if (type.size == 1) return type.is_signed ? NPY_INT8 : NPY_UINT8;
  if (type.size == 2) return type.is_signed ? NPY_INT16 : NPY_UINT16;
  if (type.is_float) return NPY_FLOAT32;
  return type.is_signed ? NPY_INT32 : NPY_UINT32;
}

}  // namespace

void import_numpy() {
  if (_import_array() < 0) nb::raise_python_error();
}

nb::object make_view(const Bytes& bytes, ScalarType type, Sizes shape, Sizes strides) {
  std::array<npy_intp, 3> lengths{};
  std::array<npy_intp, 3> steps{};
  std::ranges::copy(shape, lengths.begin());
  std::ranges::transform(strides, steps.begin(), [&](std::size_t scalars) {
    return static_cast<npy_intp>(scalars * type.size);
  });
  // Without an address, NumPy would allocate memory of its own.
  static constexpr std::max_align_t nothing{};
  const void* first = bytes.empty() ? static_cast<const void*>(&nothing) : bytes.data();

  nb::capsule owner(new Bytes(bytes),
                    [](void* held) noexcept { delete static_cast<Bytes*>(held); });
  nb::object array = nb::steal(PyArray_New(
      &PyArray_Type, static_cast<int>(shape.size()), lengths.data(), numpy_type_of(type),
      strides.size() == 0 ? nullptr : steps.data(), const_cast<void*>(first), 0, 0, nullptr));
  if (!array.is_valid() || PyArray_SetBaseObject(reinterpret_cast<PyArrayObject*>(array.ptr()),
                                                 owner.release().ptr()) < 0) {
    nb::raise_python_error();
  }
  return array;
}

}  // namespace meshkiln::python
