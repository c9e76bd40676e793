#include "input/folder_index.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

#include "core/text.hpp"

namespace meshkiln {

std::string fold_name(std::string_view name) {
  if (std::ranges::none_of(name, [](char c) { return (c & 0x80) != 0; })) return lowercase(name);
  const std::string text = to_utf8(name);
  utf8proc_uint8_t* folded = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                   &folded, static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
  if (size < 0) throw std::bad_alloc();
  const std::unique_ptr<void, void (*)(void*)> owner(folded, std::free);
  return {folded, folded + size};
}

FolderIndex::FolderIndex(std::vector<std::string> names) {
  by_folded_name_.reserve(names.size());
  for (std::string& name : names) by_folded_name_.emplace_back(fold_name(name), std::move(name));
  std::ranges::sort(by_folded_name_);
}

std::vector<std::string> FolderIndex::find(std::string_view name, NameMatch match) const {
  const std::string folded = fold_name(name);
  const auto fits = [&](const std::string& other) {
    return match == NameMatch::prefix ? other.starts_with(folded) : other == folded;
  };
  std::vector<std::string> names;
  for (auto entry = std::ranges::lower_bound(by_folded_name_, folded, {}, &Entry::first);
       entry != by_folded_name_.end() && fits(entry->first); ++entry) {
    names.push_back(entry->second);
  }
  return names;
}

}  // namespace meshkiln
