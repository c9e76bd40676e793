// A program for tests to run. It prints each argument and a bar, and ends with status 7. "--noisy"
// first writes 300,000 zero bytes, and a word to stderr.

#include <cstdio>
#include <string>

#include "core/platform/process.hpp"

int main(int argc, char** argv) {
  for (const std::string word : meshkiln::platform::start_program(argc, argv).subspan(1)) {
    const bool is_noisy = word == "--noisy";
    const std::string text = is_noisy ? std::string(300'000, '\0') : word + '|';
    std::fwrite(text.data(), 1, text.size(), stdout);
    if (is_noisy) std::fputs("no", stderr);
  }
  return 7;
}
