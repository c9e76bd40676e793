#include "core/platform/shared.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/budget.hpp"
#include "core/paths.hpp"
#include "core/platform/machine.hpp"
#include "core/platform/mapping.hpp"

#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace meshkiln::platform {

bool has_simd() {
#if defined(__aarch64__) || defined(_M_ARM64) || defined(_M_ARM64EC)
  return true;
#elif defined(_M_X64) && defined(_MSC_VER)
  static const bool has_all = [] {
    const auto has = [](int leaf, int word, int bits) {
      std::array<int, 4> words{};
      __cpuidex(words.data(), leaf, 0);
      return (words[word] & bits) == bits;
    };
    // AVX and XGETBV; a system that saves their registers; BMI, AVX2 and BMI2.
    return has(1, 2, 1 << 28 | 1 << 27) && (_xgetbv(0) & 6) == 6 &&
           has(7, 1, 1 << 3 | 1 << 5 | 1 << 8);
  }();
  return has_all;
#elif defined(__x86_64__)
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

Failure system_failure(Code code, std::string_view action, std::error_code reason,
                       const std::string& path) {
  return fail(code, fmt::format("cannot {}: {}", action, reason.message()), {.file = path});
}

Failure no_such_file(const std::string& path) {
  const bool has_zero = path.find('\0') != std::string::npos;
  return fail(Code::file_not_found,
              has_zero ? "a path cannot hold a zero byte" : "there is no such file",
              {.file = path});
}

Failure not_a_file(const std::string& path, bool is_folder) {
  return fail(Code::read_failed,
              is_folder ? "it is a folder, not a file" : "it is not a regular file",
              {.file = path});
}

Result<std::size_t> size_to_read(std::uint64_t size, const ReadFileOptions& options) {
  const std::uint64_t most = std::min<std::uint64_t>(options.most_bytes, PTRDIFF_MAX);
  return check_limit("file_bytes", size, most).map([&] { return static_cast<std::size_t>(size); });
}

std::string temporary_path(const std::string& target, std::uint64_t process, unsigned attempt) {
  // The target's name is cut, so that a long one still leaves room for the suffix.
  return join_paths(
      folder_of(target),
      fmt::format(".{}.{}-{}.tmp", file_name_of(target).substr(0, 200), process, attempt));
}

bool write_pieces(std::span<const Bytes> pieces,
                  const std::function<bool(std::span<const std::byte>)>& write) {
  constexpr std::size_t batch_size = std::size_t{64} << 10;
  std::vector<std::byte> batch;
  for (const Bytes& piece : pieces) {
    if (batch.size() + piece.size() > batch_size) {
      if (!write(batch)) return false;
      batch.clear();
    }
    if (piece.size() <= batch_size) {
      batch.insert(batch.end(), piece.begin(), piece.end());
    } else if (!for_each_part(piece, write)) {
      return false;
    }
  }
  return write(batch);
}

std::vector<std::string> split_list(std::string_view list, char separator) {
  std::vector<std::string> entries;
  while (!list.empty()) {
    const std::string_view entry = list.substr(0, list.find(separator));
    list.remove_prefix(std::min(list.size(), entry.size() + 1));
    if (!entry.empty()) entries.emplace_back(entry);
  }
  return entries;
}

std::string windows_command_line(std::span<const std::string> arguments) {
  std::string line;
  for (const std::string& argument : arguments) {
    line += line.empty() ? "\"" : " \"";
    // Backslashes escape only where a quote follows them.
    std::size_t backslashes = 0;
    for (const char c : argument) {
      if (c == '"') line.append(backslashes + 1, '\\');
      backslashes = c == '\\' ? backslashes + 1 : 0;
      line += c;
    }
    line.append(backslashes, '\\') += '"';
  }
  return line;
}

std::vector<std::string> split_windows_command_line(std::string_view line) {
  std::vector<std::string> words;
  bool is_quoted = false;
  bool is_between = true;
  std::size_t backslashes = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    const std::size_t before = std::exchange(backslashes, c == '\\' ? backslashes + 1 : 0);
    const bool is_gap = !is_quoted && (c == ' ' || c == '\t');
    if (std::exchange(is_between, is_gap) && !is_gap) words.emplace_back();
    if (is_gap) continue;
    std::string& word = words.back();
    if (c == '"') word.resize(word.size() - (before + 1) / 2);
    if (c != '"' || before % 2 == 1) {
      word += c;
    } else if (is_quoted && line.substr(i + 1).starts_with('"')) {
      word += line[++i];
    } else {
      is_quoted = !is_quoted;
    }
  }
  return words;
}

}  // namespace meshkiln::platform
