#pragma once

// The lexical rules that OBJ and MTL share.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "core/words.hpp"
#include "meshkiln/bytes.hpp"

namespace meshkiln::obj {

/// The rest of a line as one name, which may hold spaces. Only a '#' that stands alone starts a
/// comment, since 3ds Max names its materials "Material #25".
[[nodiscard]] std::string_view name_in(std::string_view rest);

/// A word that is a number and nothing else, but for a comma or a comment after it.
[[nodiscard]] std::optional<float> number_in(std::string_view word);

/// Whether `tidy` may have anything to do.
[[nodiscard]] bool needs_tidying(std::string_view text);

/// `text` with continued lines joined, and without no-break spaces between numbers or the byte
/// order marks of files that were joined. Blanks take the place of what is removed, so that offsets
/// hold. A line may also end in a Windows folder, so a comment is not continued, nor is a word that
/// ends in a backslash continued by a whole statement.
[[nodiscard]] Bytes tidy(std::string_view text);

/// A word of the file for a message, cut if it is long.
[[nodiscard]] std::string quoted(std::string_view word);

}  // namespace meshkiln::obj
