#include "input/private_copy.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <memory>

#include "core/buffer.hpp"
#include "core/parallel.hpp"
#include "core/platform/memory.hpp"

namespace meshkiln {
namespace {

constexpr std::size_t smallest_private_copy = std::size_t{256} << 10;
constexpr std::size_t spent_page_size = std::size_t{2} << 20;

/// The deleter by which a private copy is known.
struct PrivateCopy {
  Bytes whole;
  bool may_be_spent = false;
  void operator()(const void* /*start*/) { whole = {}; }
};

template <class T>
PrivateCopy* private_copy_of(const Array<T>& array) {
  return std::get_deleter<PrivateCopy>(array.owner());
}

template <class Visit>
void for_each_array(Scene& scene, const Visit& visit) {
  const auto visit_all = [&](std::vector<Attribute>& attributes) {
    for (Attribute& attribute : attributes) visit(attribute.stream.bytes);
  };
  for (Mesh& mesh : scene.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      visit_all(primitive.attributes);
      visit(primitive.index_stream.bytes);
      for (MorphTarget& target : primitive.targets) visit_all(target.attributes);
    }
  }
  for (Node& node : scene.nodes) {
    visit(node.instances.transforms);
    visit_all(node.instances.attributes);
  }
  for (Clip& clip : scene.clips) {
    for (Channel& channel : clip.channels) {
      visit(channel.times);
      visit(channel.values);
    }
  }
  for (Image& image : scene.images) visit(image.data);
}

/// The blocks of a file that a scene uses. Moving whole blocks, in order, keeps the alignment and
/// the overlaps of the arrays in them.
class UsedBlocks {
 public:
  explicit UsedBlocks(Bytes file) : file_(std::move(file)), ends_(file_.size() / block_size + 1) {}

  void add(std::span<const std::byte> part) {
    const std::size_t begin = offset_of(part.data());
    std::size_t& end = ends_[begin / block_size];
    end = std::max(end, begin + part.size());
  }

  /// Copies the blocks if they are less than half of the file, and returns whether it did.
  bool move_if_few(const Executor& executor) {
    std::size_t used_until = 0;
    for (std::size_t i = 0; i < ends_.size(); ++i) {
      used_until = std::max(used_until, ends_[i]);
      if (used_until > i * block_size) starts_.push_back(i * block_size);
    }
    if (starts_.size() >= ends_.size() / 2) return false;

    constexpr std::size_t blocks_per_task = (std::size_t{4} << 20) / block_size;
    Buffer<std::byte> kept(starts_.size() * block_size);
    parallel_ranges(executor, starts_.size(), blocks_per_task,
                    [&](std::size_t begin, std::size_t end) {
                      for (std::size_t i = begin; i < end; ++i) {
                        std::memcpy(&kept[i * block_size], &file_[starts_[i]],
                                    std::min(block_size, file_.size() - starts_[i]));
                      }
                    });
    kept_ = std::move(kept).share();
    return true;
  }

  template <class T>
  [[nodiscard]] Array<T> moved(const Array<T>& array) const {
    const std::size_t offset = offset_of(std::as_bytes(array.span()).data());
    const auto block = std::ranges::upper_bound(starts_, offset) - starts_.begin() - 1;
    const std::byte* first =
        &kept_[static_cast<std::size_t>(block) * block_size + offset % block_size];
    return {{reinterpret_cast<const T*>(first), array.size()}, kept_.owner()};
  }

 private:
  static constexpr std::size_t block_size = 4096;

  [[nodiscard]] std::size_t offset_of(const std::byte* place) const {
    return static_cast<std::size_t>(place - file_.data());
  }

  Bytes file_;
  /// For each block, the offset at which the arrays that start in it end.
  std::vector<std::size_t> ends_;
  /// The offset of each used block.
  std::vector<std::size_t> starts_;
  Bytes kept_;
};

}  // namespace

Bytes as_private_copy(Bytes file) {
  if (file.size() < smallest_private_copy) return file;
  const std::span<const std::byte> bytes = file.span();
  return {bytes, std::shared_ptr<const void>(bytes.data(), PrivateCopy{std::move(file)})};
}

void allow_spending(const Bytes& file) {
  if (PrivateCopy* copy = private_copy_of(file)) copy->may_be_spent = true;
}

SpentText::SpentText(const Bytes& file, std::string_view text) {
  const PrivateCopy* copy = private_copy_of(file);
  if (copy == nullptr || !copy->may_be_spent) return;
  const std::less<const void*> is_before;
  if (is_before(text.data(), file.begin()) || !is_before(text.data(), file.end())) return;
  void* start = const_cast<char*>(text.data());
  std::size_t size = text.size();
  if (std::align(spent_page_size, spent_page_size, start, size) == nullptr) return;
  pages_ = {static_cast<std::byte*>(start), size / spent_page_size * spent_page_size};
  unspent_ = std::vector<std::atomic<std::size_t>>(size / spent_page_size);
  for (std::atomic<std::size_t>& bytes : unspent_) bytes = spent_page_size;
}

void SpentText::add(std::string_view part) {
  const auto first = reinterpret_cast<std::uintptr_t>(pages_.data());
  const auto offset_within = [&](const char* place) -> std::size_t {
    const auto address = reinterpret_cast<std::uintptr_t>(place);
    return std::clamp<std::uintptr_t>(address, first, first + pages_.size()) - first;
  };
  const std::size_t end = offset_within(part.data() + part.size());
  for (std::size_t at = offset_within(part.data()); at < end;) {
    const std::size_t page = at / spent_page_size;
    const std::size_t bytes = std::min(end, (page + 1) * spent_page_size) - at;
    if ((unspent_[page] -= bytes) == 0) {
      platform::discard_pages(&pages_[page * spent_page_size], spent_page_size);
    }
    at += bytes;
  }
}

void unpin_private_copies(Scene& scene, const Executor& executor) {
  std::map<const PrivateCopy*, UsedBlocks> files;
  for_each_array(scene, [&](auto& array) {
    const PrivateCopy* copy = private_copy_of(array);
    if (copy == nullptr) return;
    if (array.empty()) {
      array = {};
    } else {
      files.try_emplace(copy, copy->whole).first->second.add(std::as_bytes(array.span()));
    }
  });
  for (auto file = files.begin(); file != files.end();) {
    file = file->second.move_if_few(executor) ? std::next(file) : files.erase(file);
  }
  if (files.empty()) return;
  for_each_array(scene, [&](auto& array) {
    const auto file = files.find(private_copy_of(array));
    if (file != files.end()) array = file->second.moved(array);
  });
}

}  // namespace meshkiln
