#include "core/platform/windows/system.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "core/platform/process.hpp"
#include "core/platform/shared.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using platform::Handle;
using platform::widen;
using Words = std::vector<std::string>;
using HostPath = char* (*)(const wchar_t*);

/// Null unless this is Wine.
HostPath host_path() {
  return reinterpret_cast<HostPath>(
      platform::find_function(GetModuleHandleW(L"kernel32"), "wine_get_unix_file_name"));
}

bool start(const Words& arguments, const std::string& folder, STARTUPINFOW startup,
           Handle& process) {
  startup.cb = sizeof startup;
  std::wstring line = widen(platform::windows_command_line(arguments));
  PROCESS_INFORMATION created{};
  if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr,
                     folder.empty() ? nullptr : widen(folder).c_str(), &startup, &created) == 0) {
    return false;
  }
  process = Handle(created.hProcess);
  Handle(created.hThread).close();
  return true;
}

/// Wine starts a program of its host, such as Node.js, but cannot wait for it.
Outcome run_on_host(Words words, const std::string& folder) {
  const Scratch capture;
  words.insert(words.begin(), capture / "");
  for (std::string& word : words) {
    if (root_of(word).size() != 3) continue;
    char* path = host_path()(platform::long_path(word).c_str());
    if (path != nullptr) word = path;
    HeapFree(GetProcessHeap(), 0, path);
  }
  words.insert(
      words.begin(),
      {R"(\\?\unix\bin\sh)", "-c",
       R"("$@" </dev/null >"$0/out" 2>"$0/err"; echo $? >"$0/end"; mv "$0/end" "$0/status")"});
  if (Handle none; !start(words, folder, {}, none)) throw std::runtime_error("cannot run sh");
  while (platform::kind_at(capture / "status") == FileKind::missing) Sleep(2);
  return {std::stoi(capture.read("status")), capture.read("out"), capture.read("err")};
}

Handle inherited(const std::string& path, DWORD access) {
  Handle file = platform::open_shared(path, access, CREATE_NEW);
  SetHandleInformation(file.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  return file;
}

}  // namespace

Outcome run_program(const Words& arguments, const std::string& folder) {
  if (host_path() != nullptr && !arguments[0].ends_with(".exe"))
    return run_on_host(arguments, folder);
  const Scratch capture;
  const Handle in = inherited(capture / "in", GENERIC_READ);
  const Handle out = inherited(capture / "out", GENERIC_WRITE);
  const Handle err = inherited(capture / "err", GENERIC_WRITE);
  const STARTUPINFOW startup{.dwFlags = STARTF_USESTDHANDLES,
                             .hStdInput = in.get(),
                             .hStdOutput = out.get(),
                             .hStdError = err.get()};
  Handle process;
  if (!start(arguments, folder, startup, process))
    throw std::runtime_error("cannot run " + arguments[0]);
  WaitForSingleObject(process.get(), INFINITE);
  DWORD status = 0;
  GetExitCodeProcess(process.get(), &status);
  return {static_cast<int>(status), capture.read("out"), capture.read("err")};
}

Outcome run_script(const std::string& script, const std::string& folder) {
  if (!script.starts_with("meshkiln")) return run_program({"sh", "-c", script}, folder);
  const Words words = platform::split_windows_command_line(script);
  Outcome all;
  for (auto first = words.begin(); first != words.end() && all.status == 0;) {
    const auto last = std::find(first, words.end(), "&&");
    Words command(first, last);
    command.at(0) = built_program(command.at(0));
    const Outcome one = run_program(command, folder);
    all = {one.status, all.out + one.out, all.err + one.err};
    first = last == words.end() ? last : last + 1;
  }
  return all;
}

void set_variable(const std::string& name, const std::string& value) {
  _wputenv_s(widen(name).c_str(), widen(value).c_str());
}

void make_link(const std::string& target, const std::string& link) {
  const bool to_folder = platform::kind_at(join_paths(folder_of(link), target)) == FileKind::folder;
  constexpr DWORD without_privileges = 2;
  std::wstring text = widen(target);
  std::ranges::replace(text, L'/', L'\\');
  // Wine makes no links, but follows those of its host.
  const bool made = host_path() != nullptr
                        ? run_on_host({"ln", "-s", target, link}, {}).status == 0
                        : CreateSymbolicLinkW(platform::long_path(link).c_str(), text.c_str(),
                                              without_privileges | (to_folder ? 1 : 0)) != 0;
  if (!made) throw std::runtime_error("cannot make the link " + link);
}

void make_pipe(const std::string& path) {
  throw std::runtime_error("no folder holds a pipe on Windows: " + path);
}

}  // namespace meshkiln::test
