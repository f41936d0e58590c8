/// \file
/// The flags that lead a compiler to the runtime.
#include "Compiler/Command/Installation.h"

#include "Support/Error.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace shingle::compiler {

Installation Installation::around(const fs::path &File, int Depth) {
  fs::path Root = fs::canonical(File).parent_path();
  for (; Depth > 0; --Depth)
    Root = Root.parent_path();
  return {Root};
}

std::optional<std::string> Installation::includeDirectory() const {
  std::string Folder = Root / "include";
  if (Folder == SystemIncludeDirectory)
    return std::nullopt;
  return Folder;
}

Words Installation::compileFlags() const {
  auto Folder = includeDirectory();
  return Folder ? Words{"-isystem" + *Folder} : Words{};
}

Words Installation::fortranFlags() const {
  return {"-I" + (Root / "include").string()};
}

Words Installation::linkFlags(const CompileCommand &Command) const {
  // The runtime is a shared library, and the plain emitter needs none.
  if (!Command.links() || Command.has({"-static", "-static-pie"}))
    return {};
  std::string Folder = Root / "lib", Library = Folder + "/libshingle.so";
  // One word, because MPICH's wrappers start a process for each.
  std::string Flag =
      "-Wl,--push-state,--as-needed,-Bdynamic," + Library + ",--pop-state";
  return {Root == "/usr" ? Flag : Flag + ",-rpath," + Folder};
}

Words Installation::auditFlags(const CompileCommand &Command) const {
  // The C library's functions that the audit stands in for.
  static const Words Wrapped = {"memcpy", "memmove", "memset",
                                "memcmp", "strcpy",  "strncpy"};
  Words Flags = {"-fno-lto"};
  // The flag goes past the driver, which would link the sanitizer's own
  // runtime.
  if (Command.compilesFortran()) {
    append(Flags,
           {"-specs=" + (Root / "lib/shingle/audit.specs").string(), "-g"});
  } else if (std::ranges::any_of(Command.Arguments, &Argument::isSource)) {
    append(Flags, {"-Wp,-fsanitize=thread", "-g", "-U_FORTIFY_SOURCE",
                   "-U__SANITIZE_THREAD__"});
    for (const std::string &Name : Wrapped)
      Flags.push_back("-fno-builtin-" + Name);
  }
  if (!Command.links())
    return Flags;
  if (Command.has({"-static", "-static-pie"}))
    throw Error(
        "--audit needs shared libraries, so it cannot link with -static");
  std::string Flag = "-Wl," + (Root / "lib/libshingle-audit.so").string();
  for (const std::string &Name : Wrapped)
    Flag += ",--wrap=" + Name;
  Flags.push_back(Flag);
  return Flags;
}

} // namespace shingle::compiler
