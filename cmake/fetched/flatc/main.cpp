// Does what `flatc --cpp --scoped-enums -o FOLDER SCHEMA` does, and takes just those arguments. The
// whole flatc, with every language, takes several times as long to compile.

#include <flatbuffers/flatc.h>
#include <flatbuffers/idl.h>
#include <flatbuffers/util.h>

#include <cstdlib>
#include <iostream>
#include <string>

void flatbuffers::LogCompilerWarn(const std::string& warn) { std::cerr << warn << '\n'; }

void flatbuffers::LogCompilerError(const std::string& err) {
  std::cerr << err << '\n';
  std::exit(1);
}

int main(int argc, char** argv) {
  using flatbuffers::LogCompilerError;
  if (argc != 6) LogCompilerError("usage: meshkiln_flatc --cpp --scoped-enums -o FOLDER SCHEMA");
  const std::string folder = std::string(argv[4]) + '/';
  const std::string schema = argv[5];

  flatbuffers::IDLOptions options;
  options.lang_to_generate = flatbuffers::IDLOptions::kCpp;
  options.prefixed_enums = false;
  options.scoped_enums = true;
  flatbuffers::Parser parser(options);
  std::string text;
  if (!flatbuffers::LoadFile(schema.c_str(), true, &text))
    LogCompilerError("cannot read " + schema);
  if (!parser.Parse(text.c_str(), nullptr, schema.c_str())) LogCompilerError(parser.error_);

  flatbuffers::EnsureDirExists(folder);
  const std::string name = flatbuffers::StripPath(flatbuffers::StripExtension(schema));
  if (!flatbuffers::GenerateCPP(parser, folder, name))
    LogCompilerError("cannot write to " + folder);
}
