#pragma once

// How the library's small values look in Python.

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <string>

#include "meshkiln/diagnostic.hpp"
#include "meshkiln/guid.hpp"

namespace meshkiln::python {

/// For arguments, since nanobind's stub of a path does not pass `mypy --strict`.
struct Path : std::filesystem::path {};

}  // namespace meshkiln::python

// NOLINTBEGIN(readability-identifier-naming): nanobind names these.
namespace nanobind::detail {

/// Like nanobind's own, but a path that is not UTF-8 survives as it does in `os.fsdecode`.
template <>
struct type_caster<std::string> {
  NB_TYPE_CASTER(std::string, const_name("str"))

  bool from_python(handle source, std::uint8_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    if (!isinstance<str>(source)) return false;
    const auto encoded =
        steal<bytes>(PyUnicode_AsEncodedString(source.ptr(), "utf-8", "surrogateescape"));
    if (!encoded.is_valid()) {
      PyErr_Clear();
      return false;
    }
    value.assign(encoded.c_str(), encoded.size());
    return true;
  }

  static handle from_cpp(const std::string& text, rv_policy /*policy*/,
                         cleanup_list* /*cleanup*/) noexcept {
    return PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()),
                                "surrogateescape");
  }
};

template <>
struct type_caster<meshkiln::python::Path> {
  NB_TYPE_CASTER(meshkiln::python::Path, const_name("str | os.PathLike[str]"))

  bool from_python(handle source, std::uint8_t flags, cleanup_list* cleanup) noexcept {
    make_caster<std::filesystem::path> native;
    if (!native.from_python(source, flags, cleanup)) return false;
    value = {std::move(native.value)};
    return true;
  }
};

template <>
struct type_caster<meshkiln::Guid> {
  NB_TYPE_CASTER(meshkiln::Guid, const_name("str"))

  static handle from_cpp(const meshkiln::Guid& guid, rv_policy /*policy*/,
                         cleanup_list* /*cleanup*/) noexcept {
    return PyUnicode_FromString(to_string(guid).c_str());
  }
};

template <>
struct type_caster<meshkiln::Diagnostic> {
  NB_TYPE_CASTER(meshkiln::Diagnostic, const_name("meshkiln.diagnostics.Diagnostic"))

  static handle from_cpp(const meshkiln::Diagnostic& diagnostic, rv_policy /*policy*/,
                         cleanup_list* /*cleanup*/) noexcept {
    try {
      const object type = module_::import_("meshkiln.diagnostics").attr("Diagnostic");
      return type.attr("_from_json")(to_json(diagnostic), to_string(diagnostic)).release();
    } catch (python_error& error) {
      error.restore();
      return {};
    }
  }
};

}  // namespace nanobind::detail
// NOLINTEND(readability-identifier-naming)

namespace meshkiln::python {

namespace nb = nanobind;

template <class T>
using Tuple = nb::typed<nb::tuple, T, nb::ellipsis>;

/// A tuple of what `convert` gives for each item.
template <class Items, class Convert>
auto tuple_of(const Items& items, const Convert& convert) {
  auto made = nb::steal<Tuple<std::decay_t<decltype(convert(*items.begin()))>>>(
      PyTuple_New(std::ssize(items)));
  if (!made.is_valid()) nb::raise_python_error();
  Py_ssize_t at = 0;
  for (const auto& item : items)
    PyTuple_SetItem(made.ptr(), at++, nb::cast(convert(item)).release().ptr());
  return made;
}

}  // namespace meshkiln::python
