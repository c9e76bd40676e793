#pragma once

// Names and paths from before UTF-8. Text that is valid UTF-8 is always read as that.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/platform/encoding.hpp"
#include "meshkiln/bytes.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln {

struct CodePage {
  /// What users and files call it, divided by spaces. Messages give the first.
  std::string_view names;
  platform::TextEncoding encoding;
};

[[nodiscard]] std::span<const CodePage> code_pages();

/// By a name or its Windows number, whatever the letter case and hyphens. Null if there is none.
[[nodiscard]] const CodePage* find_code_page(std::string_view name);

/// Fails with `invalid_argument` unless `name` is empty, UTF-8 or a code page.
[[nodiscard]] Result<void> check_encoding(std::string_view name);

/// `text` if it is valid UTF-8, else its reading in `page`, or in Windows-1252 if that is null.
[[nodiscard]] std::string to_utf8(std::string_view text, const CodePage* page);

/// The same for a whole file, before it is parsed: half of a character may look like a backslash.
/// Without a page, the file is shared as it is.
[[nodiscard]] Bytes file_to_utf8(const Bytes& text, const CodePage* page);

/// What else may stand for `name` in another file or on the disk: its bytes in the code page, and
/// its reading in that, since a short name can be valid UTF-8 by chance. None without a code page.
[[nodiscard]] std::vector<std::string> other_spellings(std::string_view name,
                                                       std::string_view encoding);

/// The warning for a name that is not UTF-8, where no code page is known.
[[nodiscard]] Diagnostic not_utf8(std::string_view name, Location where = {});

}  // namespace meshkiln
