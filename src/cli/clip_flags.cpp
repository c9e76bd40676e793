#include "cli/clip_flags.hpp"

#include "meshkiln/details.hpp"

namespace meshkiln::cli {

void ClipFlags::add_to(std::vector<Argument>& arguments) {
  arguments.push_back(
      {"--add-clips", &files, "Retarget this file's clips to the model; may be repeated", "FILE"});
  arguments.push_back({"--joint", &joints,
                       "Pair a joint of those clips with one of the model; may be repeated",
                       "CLIP=RIG"});
}

Result<BindOptions> ClipFlags::options() const {
  if (files.empty() && !joints.empty()) {
    return fail(InvalidArgument{"--joint", "given alone", "left out, or come with --add-clips"});
  }
  BindOptions bind;
  for (const std::string& pair : joints) {
    const std::size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos) {
      return fail(InvalidArgument{"--joint", pair, "two names, as in pelvis=Hips"});
    }
    bind.joints[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
  return bind;
}

}  // namespace meshkiln::cli
