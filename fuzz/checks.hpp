#pragma once

#include <string>
#include <string_view>

#include "fuzz/bundle.hpp"
#include "fuzz/targets.hpp"
#include "meshkiln/file_system.hpp"

namespace meshkiln::fuzz {

void require(bool holds, std::string_view promise);

/// Bad input must get an error that is about the input, and can be shown.
void check_refusal(const Diagnostic& error);

/// Whether there is a value. If not, the error is checked.
template <class T>
bool accepted(const Result<T>& result) {
  if (!result) check_refusal(result.error());
  return result.has_value();
}

template <class T>
void require_success(const Result<T>& result, std::string_view step) {
  if (!result) throw Finding(std::string(step) + " failed: " + to_string(result.error()));
}

/// A copy of the exact size, so that AddressSanitizer sees a read past the end.
[[nodiscard]] Bytes exact_copy(std::string_view text);

/// The files of a bundle, with the first at `path`.
[[nodiscard]] MemoryFileSystem files_of(const Bundle& bundle, const std::string& path);

bool check_model(const Bundle& bundle, const std::string& path);
bool check_mtl(std::string_view input);
bool check_sidecar(std::string_view input);
bool check_catalog(std::string_view input);
bool check_cooked_bundle(std::string_view input);
bool check_pack(std::string_view input);

}  // namespace meshkiln::fuzz
