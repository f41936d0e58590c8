/// \file
/// Pastes the runtime's headers together, as a system header.
#include "Prelude.h"

#include "shingle/Support/Files.h"

#include <sstream>

namespace shingle {

/// Clang 22 expands no macro in preprocessed input. Those of the headers open
/// their lines.
static std::string expand(const std::string &Line) {
  for (const auto &[Macro, Text] :
       {std::pair<std::string_view, const char *>("SHINGLE_ADDRESS_ONLY", ""),
        {"SHINGLE_INLINE", "extern __inline__ __attribute__((__gnu_inline__, "
                           "__always_inline__))"}})
    if (Line.starts_with(Macro))
      return Text + Line.substr(Macro.size());
  return Line;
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
  for (const char *Header : {"shingle.h", "strips.h"}) {
    std::istringstream Lines(readFile(Tree.Root / "include/shingle" / Header));
    for (std::string Line; getline(Lines, Line);)
      Text += Line.starts_with("#include") ? "\n" : expand(Line) + '\n';
  }
  return Text + "# 1 \"\" 2\n";
}

} // namespace shingle
