/// \file
/// The flags that lead a compiler to the runtime.
#include "shingle/Command/Installation.h"

namespace fs = std::filesystem;

namespace shingle {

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

} // namespace shingle
