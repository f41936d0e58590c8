/// \file
/// Pastes the runtime's headers together, as a system header.
#include "Prelude.h"

#include "Support/Files.h"

#include <llvm/ADT/StringMap.h>

#include <sstream>

namespace shingle::compiler {

/// Clang 22 expands no macro in preprocessed input, so this does. The headers'
/// macros open their lines, and the last definition of each is the one for
/// Clang. Includes are dropped.
static std::string expand(const std::string &Header) {
  llvm::StringMap<std::string> Macros;
  std::string Text;
  std::istringstream Lines(Header);
  for (std::string Line, More; getline(Lines, Line); Text += '\n') {
    while (Line.ends_with('\\') && getline(Lines, More))
      Line.replace(Line.size() - 1, 1, More);
    auto [First, Rest] = llvm::StringRef(Line).split(' ');
    if (First == "#define")
      Macros[Rest.split(' ').first] = Rest.split(' ').second;
    if (Macros.contains(First))
      Text += Macros[First] + ' ' + Rest.str();
    else if (First != "#include")
      Text += Line;
  }
  return Text;
}

std::string inlinePrelude(const Installation &Tree,
                          std::string_view Preprocessed) {
  auto Declares = [&](std::string_view Name) {
    return Preprocessed.find(Name) != std::string_view::npos;
  };
  if (Declares("shingle_unwind"))
    return "";

  std::string Text = "# 1 \"shingle/shingle.h\" 1 3\n";
  // shingle.h tells the family of MPI by macros, and only declarations are
  // left.
  if (Declares("ompi_communicator_t"))
    Text += "#define OPEN_MPI\n";
  else if (Declares("MPIR_Dup_fn"))
    Text += "#define MPICH_VERSION\n";
  const bool HasMpi = Declares("MPI_Comm_rank");
  if (!HasMpi)
    Text += "#define SHINGLE_WITHOUT_MPI\n";
  for (const std::string_view Header : {"kernels.h", "shingle.h", "exchanges.h",
                                        "strips.h", "algorithms.h", "teams.h"})
    if (HasMpi || Header != "exchanges.h")
      Text += expand(readFile(Tree.Root / "include/shingle" / Header));
  return Text + "# 1 \"\" 2\n";
}

} // namespace shingle::compiler
