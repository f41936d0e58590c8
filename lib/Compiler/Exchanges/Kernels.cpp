/// \file
/// Decides which functions can be kernels, and remembers their steps.
#include "Kernels.h"

#include "StepFinder.h"

#include <fmt/format.h>

namespace shingle::compiler {

using namespace ir;

namespace {

/// All that the edits of \p Found depend on.
std::string shapeOf(const Kernel &Found) {
  std::set<std::string> Parts;
  for (const auto &[N, Each] : Found.Marked) {
    std::string Text =
        fmt::format("{} {} {} {} {}", N->At, static_cast<int>(Each.Form),
                    Each.Number, Each.Nest.Flags, Each.Nest.Levels.size());
    for (const Symbol *Carried : Each.Nest.Carried)
      Text += " " + Carried->Name;
    Parts.insert(Text + (Each.Call && Each.Call->Ty->isVoid() ? " void" : ""));
  }
  return fmt::format("{}", fmt::join(Parts, ";"));
}

} // namespace

const Kernel &KernelFinder::kernelOf(const Function *Defined) {
  const auto [Entry, IsNew] = Known.try_emplace(Defined);
  if (!IsNew || Defined->IsLibrary || Defined->Variadic ||
      Defined->Replaceable || Defined->Promise != Purity::None ||
      !is<Block>(Defined->body()) || !contains(Defined->body(), is<Loop, Call>))
    return Entry->second;
  Kernel Found = findSteps(*this, Defined);
  const Type *Result = Defined->Result;
  const bool CanReturn =
      Result->isVoid() || Result->isPointer() ||
      (Result->isArithmetic() && Result->Digits < IntegerKind::Enumeration);
  const auto Text =
      Found.hasWork() ? Code.Language.entrySyntax(*Defined) : std::nullopt;
  const std::string Shape =
      fmt::format("{} {}", shapeOf(Found), Result->isVoid());
  if (Text && CanReturn && !IsTaken(Defined) &&
      ShapeOfText.try_emplace(Text->Entry, Shape).first->second == Shape) {
    Found.Entry = *Text;
    return Entry->second = std::move(Found);
  }
  if (Found.hasWork()) {
    const auto [File, Line, Column] =
        Code.Language.general().module().sources().resolve(Defined->At);
    Found.WhyNoNest = {File, Line,
                       "'" + Defined->Name + "' " +
                           (!CanReturn         ? "returns an object"
                            : IsTaken(Defined) ? "belongs to another site"
                                               : "cannot be edited")};
  }
  return Entry->second = {.WhyNoNest = Found.WhyNoNest,
                          .Missing = Found.Missing};
}

Kernel KernelFinder::kernelOf(const Nodes &Statements, Symbols Unavailable,
                              const Symbols &Unusable) {
  return findSteps(*this, Statements, std::move(Unavailable), Unusable);
}

std::set<const FunctionOutline *>
KernelFinder::kernelsElsewhere(const CallTarget &Called) {
  std::set<const FunctionOutline *> Seen, Found;
  const std::function<bool(const CallTarget &)> Search =
      [&](const CallTarget &Next) {
        bool Any = false;
        for (const FunctionOutline *Each : Code.findElsewhere(Next)) {
          bool HasWork = Found.contains(Each) || !Each->Nests.empty();
          for (const CallTarget &Inner : Seen.insert(Each).second
                                             ? Each->KernelCalls
                                             : std::vector<CallTarget>())
            HasWork |= Search(Inner);
          if (HasWork)
            Found.insert(Each);
          Any |= HasWork;
        }
        return Any;
      };
  Search(Called);
  return Found;
}

} // namespace shingle::compiler
