#pragma once

#include <vector>

#include "casters.hpp"

namespace meshkiln::python {

/// As "<Mesh name='Door' primitives=2>": a list or an array shows its length.
inline nb::str repr_of(nb::handle self, const std::vector<const char*>& fields) {
  nb::str text = nb::str("<{}").format(self.type().attr("__name__"));
  for (const char* field : fields) {
    nb::object value = self.attr(field);
    if (!nb::isinstance<nb::str>(value) && nb::hasattr(value, "__len__"))
      value = nb::int_(nb::len(value));
    text = nb::str("{} {}={!r}").format(text, field, value);
  }
  return nb::str("{}>").format(text);
}

template <class Class>
void give_repr(Class& bound, std::vector<const char*> fields) {
  bound.def("__repr__",
            [fields = std::move(fields)](nb::handle self) { return repr_of(self, fields); });
}

}  // namespace meshkiln::python
