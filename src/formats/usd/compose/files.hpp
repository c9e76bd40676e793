#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/usd/layer/layer.hpp"
#include "material/texture_table.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln::usd {

/// The layers, packages and images of a stage. Each is read once, as a side file.
class Files {
 public:
  /// Opens the root layer. All three must outlive it.
  Files(ReadContext& context, Paths& paths, Scene& scene);
  Files(const Files&) = delete;
  Files& operator=(const Files&) = delete;
  ~Files();

  [[nodiscard]] ReadContext& context() const { return context_; }
  [[nodiscard]] Paths& paths() const { return paths_; }
  [[nodiscard]] const Layer& root() const { return *root_; }
  [[nodiscard]] TextureTable& textures() const;

  /// The layer that `spec` of `from` names. Null, after a warning, if it cannot be had.
  const Layer* open(const Layer& from, const Spec& spec, Token asset);
  ImageIndex add_image(const Layer& from, Token asset, const ImageUse& use);

  /// A word of `from`, with the values of its variables if it is an expression.
  std::string evaluate(const Layer& from, Token word);

  /// Passes on the packages' warnings, and makes their images embedded ones.
  void finish();

 private:
  /// The model's own file system, or a package.
  struct Home;
  /// An asset path and what it is relative to.
  struct Address {
    Home* home;
    std::string folder;
    std::string path;
  };

  Address address_of(const Layer& from, Token asset);
  Result<Home*> open_package(Home& outer, const std::string& path, Bytes bytes);
  Result<const Layer*> open_file(Home& home, const std::string& path);
  Result<const Layer*> add_layer(Home& home, const std::string& path, Bytes bytes);
  Result<const Layer*> open_address(const Address& address);
  void finish_package(Home& home);

  ReadContext& context_;
  Paths& paths_;
  Scene& scene_;
  std::vector<std::unique_ptr<Home>> homes_;
  std::vector<std::unique_ptr<Layer>> layers_;
  const Layer* root_ = nullptr;
  std::map<const Layer*, Home*> home_of_;
  /// By resolved path, so that a linked folder does not lead on for ever.
  std::map<std::string, Result<const Layer*>> by_path_;
  std::map<std::pair<const Layer*, Token>, const Layer*> by_asset_;
};

}  // namespace meshkiln::usd
