#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/output_file.hpp"
#include "core/overwrite.hpp"
#include "meshkiln/save.hpp"
#include "save/side_file_list.hpp"
#include "save/side_file_users.hpp"

namespace meshkiln {

/// Names and writes the files beside a model.
///
/// Each name starts with the model's, is one word without a folder, and is unique in any letter
/// case. A file that exists is replaced or removed only if the model that is being replaced lists
/// it with the checksum that it still has, and neither the inputs nor another model need it.
class SideFiles {
 public:
  SideFiles(std::string model_path, InputFiles inputs);

  /// Adds "MODEL.bin" or the like, and returns its name.
  std::string add_companion(std::string_view extension, std::vector<Bytes> pieces);

  /// Adds "MODEL_IMAGE.png" or the like, and returns its name. `image` has data.
  std::string add_image(const Image& image);

  /// Ends the adding, and returns the list that the model must carry. Call it once.
  [[nodiscard]] const SideFileList& close();

  /// Writes the model with these contents and the files that were added, removes the earlier ones
  /// that nothing needs, and tells `saved`. Without `force`, a read-only side file fails it.
  [[nodiscard]] Result<void> write(std::vector<Bytes> model_pieces, bool force, Saved& saved) &&;

 private:
  /// What to do about a name: write the file, refer to the one that is there, or try another.
  enum class Action : std::uint8_t { write, keep, avoid };
  struct Added {
    OutputFile file;
    bool is_kept = false;
  };

  std::string add(const std::string& stem, std::string_view extension, std::vector<Bytes> pieces);
  [[nodiscard]] std::string path_of(std::string_view name) const;
  [[nodiscard]] Action action_for(const std::string& name, const std::string& checksum);
  [[nodiscard]] bool is_needed_by_others(const std::string& name);
  /// Searches the folder's models, the first time that a file of this kind is at stake.
  [[nodiscard]] const std::set<std::string>& used_by_others(SideFileKind kind);
  /// Whether `name` is another spelling of the model, or a link that will lead to the new one.
  [[nodiscard]] bool leads_to_model(const std::string& name) const;

  std::string model_path_;
  std::string stem_;
  InputFiles inputs_;

  // What is there. Each key but those of `ours_` is in lower case.
  std::vector<std::string> folder_;
  std::map<std::string, std::string> spellings_;
  SideFileList ours_;
  std::map<SideFileKind, std::set<std::string>> used_by_others_;

  // What is to be.
  std::set<std::string> taken_;
  std::map<std::string, std::size_t> last_numbers_;
  std::vector<Added> added_;
  SideFileList list_;
  std::vector<std::string> obsolete_;
};

}  // namespace meshkiln
