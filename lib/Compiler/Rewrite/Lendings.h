/// \file
/// What a callee is lent a site for, as a Lending::Suffix.
#ifndef SHINGLE_COMPILER_REWRITE_LENDINGS_H
#define SHINGLE_COMPILER_REWRITE_LENDINGS_H

#include "Compiler/Sites/FrontEnd.h"

namespace shingle::compiler {

inline std::string suffixForCalls(FrontEnd::CallEdit How) {
  return How.Leading ? "calls_to_" + std::to_string(*How.Leading) : "calls";
}

/// For step \p Depth on the way to the loop \p Index. The loops that one call
/// leads to share the site that it lends.
inline std::string suffixForLoop(const StripMining &All, size_t Index,
                                 size_t Depth, const SourceMap &Sources) {
  const auto First =
      std::ranges::find_if(All.Loops, [&](const StripLoop &Each) {
        return Each.Through.size() > Depth &&
               Each.Through[Depth] == All.Loops[Index].Through[Depth];
      });
  // All calls of one algorithm have the same loop.
  const ir::Node *Written =
      userCallee(First->Through.back()) ? First->Loop : First->Through.back();
  const FilePosition Place = Sources.resolve(Written->At);
  const bool FollowsOther =
      ir::contains(functionOf(Written)->body(), [&](const ir::Node *N) {
        if (!ir::is<ir::Loop, ir::Call, ir::LibraryCall>(N) || !N->At)
          return false;
        const FilePosition Other = Sources.resolve(N->At);
        return Other.Line == Place.Line && Other.Column < Place.Column;
      });
  return "loop_" + std::to_string(Place.Line) +
         (FollowsOther ? "_" + std::to_string(Place.Column) : "");
}

} // namespace shingle::compiler

#endif
