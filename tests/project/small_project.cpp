#include "project/small_project.hpp"

#include <fmt/core.h>

#include <thread>

#include "codecs/pixels.hpp"
#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "project/files/stamps.hpp"

namespace meshkiln::test {
namespace {

template <class Report>
Diagnostic only_failure(const Report& report) {
  std::vector<Diagnostic> errors;
  for (const auto& source : report.sources) {
    if (source.error) errors.push_back(*source.error);
  }
  if (errors.size() != 1) end_test(fmt::format("{} sources failed", errors.size()));
  return errors[0];
}

}  // namespace

std::string obj_text(const std::vector<Part>& parts, const std::string& library) {
  std::string text = "vt 0 0\nvt 1 0\nvt 0 1\n";
  if (!library.empty()) text += fmt::format("mtllib {}\nusemtl Paint\n", library);
  for (const Part& part : parts) {
    text += fmt::format("o {0}\nv 0 0 0\nv {1} 0 0\nv 0 {1} 0\nf -3/1 -2/2 -1/3\n", part.name,
                        part.size);
  }
  return text;
}

std::string png_text(std::uint8_t shade) {
  Pixels pixels({8, 8});
  for (std::size_t i = 0; i < pixels.rgba.size(); ++i) {
    pixels.rgba[i] = i % 4 == 3 ? 255 : static_cast<std::uint8_t>(shade + i * 7);
  }
  return std::string(as_text(encode_png(pixels).span()));
}

void SmallProject::write_textured(const std::string& name, const std::string& maps,
                                  int size) const {
  write(name + ".obj", obj_text({{"Body", size}}, std::string(file_name_of(name)) + ".mtl"));
  write(name + ".mtl", "newmtl Paint\nKd 1 1 1\n" + maps + "\n");
}

void SmallProject::move(const std::string& from, const std::string& to) const {
  std::filesystem::create_directories(to_native(*this / to).parent_path());
  std::filesystem::rename(to_native(*this / from), to_native(*this / to));
}

void SmallProject::copy(const std::string& from, const std::string& to) const {
  write(to, read(from));
}

void SmallProject::remove(const std::string& name) const {
  if (std::filesystem::remove_all(to_native(*this / name)) == 0) end_test(name + " is not there");
}

void SmallProject::edit(const std::string& name, const std::string& from,
                        const std::string& to) const {
  std::string text = read(name);
  const std::size_t at = text.find(from);
  if (at == std::string::npos) end_test(fmt::format("{} does not hold {}", name, from));
  write(name, text.replace(at, from.size(), to));
}

void SmallProject::set(const std::string& source, const std::string& settings) const {
  Sidecar changed = sidecar(source);
  changed.settings = value_of(parse_json(to_bytes(settings), "settings"));
  write(sidecar_path(source), to_string(changed));
}

void SmallProject::settle() const {
  for (const std::string& name : files()) {
    const platform::FileStamp stamp = platform::stamp_of(*this / name).value();
    while (!Stamps::has_settled(stamp)) std::this_thread::yield();
  }
}

std::filesystem::file_time_type await_next_file_time() {
  const Scratch folder;
  const auto now = [&] {
    std::filesystem::remove(folder / "clock");
    return std::filesystem::last_write_time(folder.write("clock", ""));
  };
  const auto start = now();
  auto time = start;
  while (time <= start) time = now();
  return time;
}

Outcome SmallProject::shell(const std::string& script) const { return run_script(script, text()); }

Sidecar SmallProject::sidecar(const std::string& source) const {
  return value_of(parse_sidecar(to_bytes(read(sidecar_path(source))), source));
}

Ids SmallProject::ids(const std::string& source) const {
  Ids found;
  for (const Entry& entry : sidecar(source).assets) found[entry.key] = entry.guid;
  return found;
}

std::map<std::string, std::string> SmallProject::contents(const std::string& suffix) const {
  std::map<std::string, std::string> found;
  for (const std::string& name : files()) {
    if (name.ends_with(suffix)) found[name] = read(name);
  }
  return found;
}

ImportReport SmallProject::import(const ImportOptions& options, const std::string& name) const {
  return value_of(import_sources(name.empty() ? path() : path() / name, options));
}

CookReport SmallProject::cook(const CookOptions& options) const {
  return value_of(meshkiln::cook(path(), options));
}

Diagnostic failure_of(const ImportReport& report) { return only_failure(report); }
Diagnostic failure_of(const CookReport& report) { return only_failure(report); }

}  // namespace meshkiln::test
