#pragma once

// A scene as Python holds it, and the objects that point into one.

#include <nanobind/typing.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "arrays.hpp"
#include "calls.hpp"
#include "meshkiln/pose.hpp"
#include "meshkiln/scene.hpp"
#include "repr.hpp"

namespace meshkiln::python {

struct SharedScene {
  Scene scene;
  /// What it was loaded from, which saving must not replace.
  std::vector<std::string> files;
  // Computed when first asked for, under the GIL.
  mutable std::vector<NodeIndex> parents{};
  mutable std::vector<Mat4> world{};
};

using Share = std::shared_ptr<const SharedScene>;

/// An object in a scene, which it keeps alive.
template <class T>
struct Part {
  Share share;
  const T* object = nullptr;

  const T* operator->() const { return object; }
  [[nodiscard]] const Scene& scene() const { return share->scene; }
};

template <class T>
Index<T> index_of(const Part<T>& part) {
  return Index<T>(part.object - (part.scene().*Scene::list_of<T>()).data());
}

struct SceneObject {
  SceneObject(Scene scene, std::vector<std::string> files)
      : share(
            std::make_shared<const SharedScene>(SharedScene{std::move(scene), std::move(files)})) {}

  Share share;
  /// Its lists, once they have been asked for, so that `scene.nodes[i]` takes no time.
  std::map<std::string, nb::object> lists;
};

inline nb::any extras_of(const Metadata& metadata) {
  if (metadata.extras.empty()) return nb::borrow<nb::any>(Py_None);
  return nb::borrow<nb::any>(nb::module_::import_("json").attr("loads")(metadata.extras));
}

// `show` gives the Python form of a member of one of the scene's objects.

template <class T>
requires std::is_arithmetic_v<T> || std::is_same_v<T, std::string> T show(const Share& /*share*/,
                                                                          const T& value) {
  return value;
}

inline auto show(const Share& /*share*/, Vec2 v) { return std::tuple(v.x, v.y); }
inline auto show(const Share& /*share*/, Vec3 v) { return std::tuple(v.x, v.y, v.z); }
inline auto show(const Share& /*share*/, Vec4 v) { return std::tuple(v.x, v.y, v.z, v.w); }
inline auto show(const Share& /*share*/, Quat q) { return std::tuple(q.x, q.y, q.z, q.w); }

template <class T>
std::optional<Part<T>> show(const Share& share, Index<T> index) {
  if (!index) return std::nullopt;
  return Part<T>{share, &share->scene[index]};
}

template <class T>
auto show(const Share& share, const std::vector<Index<T>>& indices) {
  return tuple_of(indices, [&](Index<T> index) { return Part<T>{share, &share->scene[index]}; });
}

template <class T>
auto show(const Share& share, const std::vector<T>& objects) {
  return tuple_of(objects, [&](const T& each) {
    if constexpr (std::is_arithmetic_v<T>) {
      return each;
    } else {
      return Part<T>{share, &each};
    }
  });
}

/// The Python class of `Part<T>`. Two are equal if they point to the same object.
template <class T>
class PartClass {
 public:
  PartClass(nb::module_& module, const char* name, const char* doc) : class_(module, name, doc) {
    class_.def("__hash__",
               [](const Part<T>& part) { return std::hash<const T*>()(part.object) >> 3; });
    class_.def("__eq__", [](const Part<T>& part, nb::handle other) {
      return nb::isinstance<Part<T>>(other) && nb::cast<Part<T>&>(other).object == part.object;
    });
  }

  /// `get` takes a `const Part<T>&`.
  template <class Get>
  PartClass& property(const char* name, const Get& get, const char* doc = "") {
    class_.def_prop_ro(name, get, nb::rv_policy::automatic, doc);
    return *this;
  }

  template <class Member>
  PartClass& field(const char* name, Member T::*member, const char* doc = "") {
    return property(
        name, [member](const Part<T>& part) { return show(part.share, part.object->*member); },
        doc);
  }

  /// An enumerator, by name. `names` are in their order.
  template <class Enum>
  PartClass& choice(const char* name, Enum T::*member, std::vector<const char*> names) {
    return property(name, [member, names = std::move(names)](const Part<T>& part) {
      return names.at(static_cast<std::size_t>(part.object->*member));
    });
  }

  /// `index`, `name` and `extras`, for what a scene lists.
  PartClass& listed() {
    property(
        "index", [](const Part<T>& part) { return index_of(part).value; },
        "Its position in the scene's list.");
    property(
        "extras", [](const Part<T>& part) { return extras_of(part->metadata); },
        "The author's custom properties, or None.");
    return field("name", &T::name);
  }

  PartClass& repr(std::vector<const char*> fields) {
    give_repr(class_, std::move(fields));
    return *this;
  }

  nb::class_<Part<T>>* operator->() { return &class_; }

 private:
  nb::class_<Part<T>> class_;
};

}  // namespace meshkiln::python
