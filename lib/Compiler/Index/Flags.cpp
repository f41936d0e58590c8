/// \file
/// Sorts a command's options by what they mean for another file.
#include "Compiler/Index/Flags.h"

#include "Compiler/Index/Cache.h"

#include <map>

namespace shingle::compiler {

Unit borrowFlags(const Unit &Model, const std::string &Path) {
  Argument Source = Argument::input(Path);
  // A build that compiles one .c file as C++ does so with all of them.
  if (Model.Source.isCxx() && Model.Source.Value.ends_with(".c"))
    Source.Language = "c++";
  CompileCommand Command{Model.Command.Compiler,
                         Model.Command.readingOptions()};
  // A form is chosen for the files with one suffix.
  if (Source.Language.substr(0, 3) != Model.Source.Language.substr(0, 3))
    std::erase_if(Command.Arguments, [](const Argument &Option) {
      return Option.is({"-ffixed-form", "-ffree-form"});
    });
  if (Source.isCxx() != Model.Source.isCxx()) {
    std::erase_if(Command.Arguments, [](const Argument &Option) {
      return Option.is({"-ansi", "-include-pch"}) ||
             Option.startsWith({"-std=", "-stdlib="}) ||
             Option.Value.find("cmake_pch.") != std::string::npos;
    });
    // It accepts most code of the dialects before it.
    if (Source.isCxx())
      Command.Arguments.push_back({"-std=gnu++20", "", {"-std=gnu++20"}});
  }
  Command.Arguments.push_back(Source);
  return {Model.Directory, std::move(Command), std::move(Source)};
}

std::string flagsDigest(const Unit &Compile) {
  Words Fields = Compile.Command.Compiler;
  append(Fields, {Compile.Directory, Compile.Source.Language});
  for (const Argument &Option : Compile.Command.Arguments)
    if (Option.is({"-I", "-J", "-ansi", "-cpp", "-m32", "-nocpp", "-target"}) ||
        Option.startsWith({"-i", "-std", "-nostd", "--sysroot", "--target",
                           "-fopenmp", "-qopenmp", "-fdefault-", "-ffixed-",
                           "-ffree-"}))
      append(Fields, {Option.Name, Option.Value});
  for (const char *Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    if (const char *Value = std::getenv(Name))
      append(Fields, {Name, Value});
  return digest(Fields);
}

std::string macrosDigest(const Unit &Compile,
                         const std::function<bool(std::string_view)> &Counts) {
  std::map<std::string, std::string> Last;
  for (const Argument &Option : Compile.Command.Arguments)
    if (Option.is({"-D", "-U"}))
      Last[Option.Value.substr(0, Option.Value.find_first_of("=("))] =
          Option.Name + Option.Value;
  Words Fields;
  for (const auto &[Name, Definition] : Last)
    if (Counts(Name))
      Fields.push_back(Definition);
  return digest(Fields);
}

} // namespace shingle::compiler
