#pragma once

// What the POSIX and Windows versions have in common.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "core/platform/files.hpp"
#include "meshkiln/bytes.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln::platform {

/// Below this, one read is faster than mapping and faulting.
constexpr std::size_t smallest_mapped_file = std::size_t{256} << 10;

/// "cannot ACTION: REASON".
[[nodiscard]] Failure system_failure(Code code, std::string_view action, std::error_code reason,
                                     const std::string& path);
[[nodiscard]] Failure no_such_file(const std::string& path);
[[nodiscard]] Failure not_a_file(const std::string& path, bool is_folder);

/// A file's size, unless that is past the limit or what this program can address.
[[nodiscard]] Result<std::size_t> size_to_read(std::uint64_t size, const ReadFileOptions& options);

/// A hidden name beside `target`, which differs for each process and attempt.
[[nodiscard]] std::string temporary_path(const std::string& target, std::uint64_t process,
                                         unsigned attempt);

/// Joins small pieces, so that thousands of them are not thousands of system calls. Stops, and
/// returns false, when `write` does.
[[nodiscard]] bool write_pieces(std::span<const Bytes> pieces,
                                const std::function<bool(std::span<const std::byte>)>& write);

/// The entries of a list such as PATH, without the empty ones.
[[nodiscard]] std::vector<std::string> split_list(std::string_view list, char separator);

/// One line that a Windows program splits into these arguments again.
[[nodiscard]] std::string windows_command_line(std::span<const std::string> arguments);

/// The reverse, by the rules of Microsoft's C runtime.
[[nodiscard]] std::vector<std::string> split_windows_command_line(std::string_view line);

}  // namespace meshkiln::platform
