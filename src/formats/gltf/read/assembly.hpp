#pragma once

// The second stage: it gives the parsed scene its binary data, and makes it valid.

#include <algorithm>
#include <string_view>
#include <vector>

#include "formats/gltf/read/accessors.hpp"
#include "formats/gltf/read/buffers.hpp"
#include "formats/gltf/read/document.hpp"
#include "formats/gltf/read/json_text.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln::gltf::read {

struct Assembly {
  ReadContext& context;
  Scene& scene;
  const Document& document;
  Buffers& buffers;
  Accessors& accessors;

  void warn(Code code, std::string message, Location where) const {
    context.warn(diagnose(code, std::move(message), std::move(where)));
  }

  /// Turns the fault of an accessor or primitive into a warning that says what is `lost` with it.
  /// Fails with any other error, such as a limit or a buffer that is missing or cut short.
  [[nodiscard]] Result<void> pass_over(Diagnostic fault, std::string_view lost) const;

  /// Vertices or corners in one primitive.
  [[nodiscard]] std::uint64_t most_elements() const {
    return std::min(context.options().limits.elements, Limits().elements);
  }

  /// `expect_derived`, with the buffers that have not been read yet counted as input.
  void expect(std::uint64_t bytes) const;
};

// The steps, in the order in which they run. Each relies on what those before it have checked.

/// Checks the indices that objects hold of each other. A wrong one is an error where geometry
/// depends on it, and is otherwise cleared with a warning.
[[nodiscard]] Result<void> check_references(const Assembly& file);
/// Refuses a file whose counts ask for more than the limits allow, before any of it is made.
[[nodiscard]] Result<void> check_forecast(const Assembly& file);
[[nodiscard]] Result<void> read_skins(const Assembly& file);
[[nodiscard]] Result<void> read_meshes(const Assembly& file);
[[nodiscard]] Result<void> read_instances(const Assembly& file);
[[nodiscard]] Result<void> read_clips(const Assembly& file);
[[nodiscard]] Result<void> read_images(const Assembly& file);
void convert_specular_glossiness(const Assembly& file);
/// Marks as outdated those that may refer to what the scene does not hold.
void check_unknown_extensions(const Assembly& file);
/// Makes the nodes a forest, and the root lists lists of its roots. Nodes are only ever appended.
[[nodiscard]] Result<void> repair_hierarchy(const Assembly& file);
/// Adds the centre of CESIUM_RTC, and gives far nodes back the digits that `text` has.
void place_far_nodes(const Assembly& file, const JsonText& text);

}  // namespace meshkiln::gltf::read
