/// \file
/// Declares and checks the options of shingle-rewrite.
#include "Options.h"

#include <CLI/CLI.hpp>

namespace shingle::compiler {

Options Options::parse(int Argc, char **Argv) {
  Options Result;
  CLI::App App("Rewrites each site of '#pragma shingle overlap' or '!$shingle "
               "overlap' into a pipeline.",
               "shingle-rewrite");
  App.footer(
      "After -- come the compiler's flags, or a compiler and its flags:\n"
      "  shingle-rewrite a.c -o a.overlapped.c -- -DN=4 -Iinclude\n"
      "  shingle-rewrite a.c --diff -- mpicc -O2\n"
      "  shingle-rewrite a.f90 --diff -- mpif90 -Imodules\n"
      "  shingle-rewrite -p build --suggest");
  App.set_version_flag("--version", "shingle-rewrite " SHINGLE_VERSION);
  App.add_option("files", Result.Files,
                 "C, C++ or Fortran sources; with -p, all by default")
      ->type_name("FILE");
  App.add_option("-p", Result.Build,
                 "Take flags from BUILD/compile_commands.json")
      ->type_name("BUILD");

  CLI::Option_group *Where = App.add_option_group(
      "Result", "By default, the file goes to standard output");
  Where->require_option(0, 1);
  Where->add_option("-o,--output", Result.Output, "Write the file to OUT")
      ->type_name("OUT");
  Where->add_flag("-i,--in-place", Result.InPlace,
                  "Replace the files that change");
  Where->add_flag("--diff", Result.Diff, "Print a patch");
  Where
      ->add_option("--save", Result.Chosen.SaveDirectory,
                   "Write the files that change below DIR")
      ->type_name("DIR");
  CLI::Option *Suggest =
      Where->add_flag("--suggest", Result.Suggest,
                      "List where a pragma could go, and rewrite nothing");
  const std::map<std::string, DumpStage> Stages = {
      {"ir", DumpStage::IR},
      {"effects", DumpStage::Effects},
      {"footprints", DumpStage::Footprints}};
  Where
      ->add_option_function<std::string>(
          "--dump",
          [&](const std::string &Name) { Result.Dump = Stages.at(Name); },
          "Print what a stage finds for each site, and rewrite nothing")
      ->transform(CLI::IsMember(Stages, CLI::ignore_case).description(""))
      ->type_name("ir|effects|footprints");

  App.add_flag("--json", Result.Json, "Print the suggestions as JSON")
      ->needs(Suggest);
  App.add_flag_callback(
      "--strict", [&] { Result.Chosen.Strict = true; },
      "Make each refusal an error, as -Werror does");
  App.add_flag_callback(
      "--no-strict", [&] { Result.Chosen.Strict = false; },
      "Keep refusals warnings, even under -Werror");
  Result.Chosen.Remarks = true;
  App.add_flag_callback(
      "--remarks", [&] { Result.Chosen.Remarks = true; },
      "Remark on each rewritten site, as is the default");
  App.add_flag_callback(
      "-q,--no-remarks", [&] { Result.Chosen.Remarks = false; },
      "Do not remark on rewritten sites");
  std::string Emit = "runtime";
  App.add_option("--emit", Emit, "Call libshingle, or write explicit MPI calls")
      ->transform(
          CLI::IsMember({"runtime", "plain"}, CLI::ignore_case).description(""))
      ->type_name("runtime|plain");
  App.add_option("--project", Result.Chosen.Project,
                 "Let sites reach the sources in this folder or "
                 "compile_commands.json")
      ->type_name("PATH");
  App.add_option("--tuning", Result.Chosen.TuningFile,
                 "Bake in the settings that shingle-tune found")
      ->type_name("FILE");
  App.add_flag("--verify", Result.Verify,
               "Check diagnostics against expected-* comments");

  char **End = Argv + Argc;
  char **Dashes = std::find(Argv, End, std::string_view("--"));
  if (Dashes != End)
    Result.Flags.emplace(Dashes + 1, End);
  try {
    App.parse(Dashes - Argv, Argv);
    if (Result.Files.empty() && Result.Build.empty())
      throw CLI::RequiredError("A source file or -p BUILD");
    if ((Result.wantsOneText() || !Result.Output.empty()) &&
        Result.Files.size() != 1)
      throw CLI::ValidationError("For several files, use -i, --diff or --save");
  } catch (const CLI::ParseError &Failure) {
    std::exit(App.exit(Failure) == 0 ? 0 : 2);
  }
  Result.Chosen.Plain = Emit == "plain";
  return Result;
}

} // namespace shingle::compiler
