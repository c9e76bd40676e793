#pragma once

// What stands behind each struct that the C API hands over.

#include <memory>
#include <string_view>
#include <utility>

#include "c/call.hpp"
#include "c/store.hpp"

/// It lives while the caller has not freed it, or another owner holds it.
struct mk_owner : std::enable_shared_from_this<mk_owner> {
  virtual ~mk_owner() = default;

  /// Itself, until `mk_free`. Null for one that was only ever reached through another.
  std::shared_ptr<mk_owner> callers_share;
  meshkiln::c::Store store;
};

namespace meshkiln::c {

/// The C++ objects that a C struct points into. Each such struct has its specialisation.
template <class Shown>
struct Behind;

template <class Shown>
struct Owned final : mk_owner, Behind<Shown> {
  Owned() { shown.owner = this; }

  [[nodiscard]] std::shared_ptr<Owned> share() {
    return std::static_pointer_cast<Owned>(shared_from_this());
  }

  Shown shown{};
};

template <class Shown>
[[nodiscard]] std::shared_ptr<Owned<Shown>> make_owned() {
  return std::make_shared<Owned<Shown>>();
}

template <class Shown>
[[nodiscard]] Shown* hand_over(const std::shared_ptr<Owned<Shown>>& owned) {
  owned->callers_share = owned;
  return &owned->shown;
}

/// The owner of the argument `name`, which is refused if it is null or of another type.
template <class Shown>
[[nodiscard]] Owned<Shown>& owner_of(const Shown* shown, std::string_view name) {
  auto* owned = dynamic_cast<Owned<Shown>*>(required(shown, name)->owner);
  if (owned == nullptr) refuse(name, "this object", "one of its type that meshkiln has made");
  return *owned;
}

}  // namespace meshkiln::c
