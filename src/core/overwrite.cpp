#include "core/overwrite.hpp"

#include <filesystem>

#include "core/native_path.hpp"
#include "core/output_file.hpp"
#include "core/platform/entries.hpp"
#include "core/platform/stamps.hpp"

namespace meshkiln {

void InputFiles::add(const std::string& path) {
  if (const auto stamp = platform::stamp_of(path)) paths_.emplace(stamp->identity, path);
}

const std::string* InputFiles::find(const std::string& path) const {
  const auto stamp = platform::stamp_of(path);
  if (!stamp) return nullptr;
  for (auto [input, end] = paths_.equal_range(stamp->identity); input != end; ++input) {
    if (platform::are_one_file(input->second, path)) return &input->second;
  }
  return nullptr;
}

std::string landing_place(const std::string& path) {
  namespace fs = std::filesystem;
  fs::path place;
  bool differs = false;
  for (const fs::path& part : to_native(path)) {
    if (part == ".." && !place.empty() &&
        platform::kind_at(from_native(place)) == FileKind::missing) {
      place = place.parent_path();
      differs = true;
    } else if (part != ".") {
      place /= part;
    }
  }
  return differs ? from_native(place) : path;
}

Result<void> check_overwrite(const std::string& path, const InputFiles& inputs) {
  const std::string target = landing_place(path);
  if (const std::string* input = inputs.find(target)) {
    Failure failure =
        fail(Code::overwrite_refused, "the output would replace its own input '" + *input + "'",
             {.file = path});
    failure.value().expected = "an output that is none of the files that it is made from";
    failure.value().hint = "give the output another name, or replace the input with --force";
    return failure;
  }
  // What is wrong with a folder in its place is for the writing to say.
  if (!platform::stamp_of(target) || !is_read_only(target)) return {};
  Failure failure = fail(Code::file_read_only, "the file is read-only", {.file = path});
  failure.value().hint = "check it out, make it writable, or replace it with --force";
  return failure;
}

}  // namespace meshkiln
