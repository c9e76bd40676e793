#include "formats/usd/crate/cursor.hpp"

#include <fmt/core.h>

#include "meshkiln/details.hpp"

namespace meshkiln::usd {

Cursor::Cursor(const Layer& layer, std::span<const std::byte> file, std::uint64_t offset,
               std::string_view what)
    : layer_(layer), file_(file), what_(what) {
  if (offset > file.size()) {
    stop_with(diagnose(Truncated{fmt::format("the file up to {}", what), offset, file.size()},
                       layer.where(file.size())));
  }
  at_ = static_cast<std::size_t>(offset);
}

std::span<const std::byte> Cursor::take(std::uint64_t count, std::size_t size) {
  const std::size_t left = file_.size() - at_;
  if (count > left || count * size > left) {
    const std::uint64_t needed = count > UINT64_MAX / size ? UINT64_MAX : count * size;
    stop_with(diagnose(Truncated{std::string(what_), needed, left}, layer_.where(at_)));
  }
  const std::span<const std::byte> bytes =
      file_.subspan(at_, static_cast<std::size_t>(count * size));
  at_ += bytes.size();
  return bytes;
}

std::size_t Cursor::read_count(std::size_t size) {
  const auto count = read<std::uint64_t>();
  at_ -= take(count, size).size();
  return static_cast<std::size_t>(count);
}

void Cursor::jump() {
  const std::size_t from = at_;
  const auto distance = read<std::uint64_t>();
  if (distance < sizeof distance || distance > file_.size() - from) refuse("points to no value");
  at_ = from + static_cast<std::size_t>(distance);
}

void Cursor::refuse(std::string_view fault) const {
  stop_with(diagnose(Code::corrupt_data, fmt::format("{} {}", what_, fault), layer_.where(at_)));
}

}  // namespace meshkiln::usd
