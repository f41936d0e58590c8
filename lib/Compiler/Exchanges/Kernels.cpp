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

/// What generated code can do with a value: nothing, put 0 in its place, or
/// only pass it on.
enum class ValueKind { None, Number, Object };

ValueKind kindOf(const Type *Ty) {
  return Ty->isVoid() ? ValueKind::None
         : Ty->isPointer() ||
                 (Ty->isArithmetic() && Ty->Digits < IntegerKind::Enumeration)
             ? ValueKind::Number
             : ValueKind::Object;
}

/// Of the result, the calls and the variables of \p Defined, by their places.
std::map<Location, ValueKind> valueKindsIn(const Function *Defined) {
  std::map<Location, ValueKind> Kinds = {{0, kindOf(Defined->Result)}};
  walk(Defined->body(), [&](const Node *N) {
    if (is<Declare>(N))
      Kinds.emplace(get<Declare>(N).Named->At,
                    kindOf(get<Declare>(N).Named->Ty));
    else if (is<Call>(N) && !enclosing<Loop>(N))
      Kinds.emplace(N->At, kindOf(N->Ty));
    return true;
  });
  return Kinds;
}

/// The edits of a template must compile in each of its instances.
bool suitsAllInstances(const Module &Program, const Function *Defined) {
  const auto Own = valueKindsIn(Defined);
  for (const Function *Other : Program.Functions)
    if (Other != Defined && Other->At == Defined->At)
      for (const auto &[At, Kind] : valueKindsIn(Other))
        if (Own.contains(At) && Own.at(At) != Kind)
          return false;
  return true;
}

} // namespace

const Kernel &KernelFinder::kernelOf(const Function *Defined) {
  const auto [Entry, IsNew] = Known.try_emplace(Defined);
  if (!IsNew || Defined->IsLibrary || Defined->Variadic ||
      Defined->Replaceable || Defined->Promise != Purity::None ||
      !is<Block>(Defined->body()) || !contains(Defined->body(), is<Loop, Call>))
    return Entry->second;
  Kernel Found = findSteps(*this, Defined);
  const Module &Program = Code.Language.general().module();
  const auto Text =
      Found.hasWork() ? Code.Language.entrySyntax(*Defined) : std::nullopt;
  const auto IsOfOneShape = [&] {
    const std::string Shape = shapeOf(Found);
    return suitsAllInstances(Program, Defined) &&
           ShapeOfText.try_emplace(Text->Entry, Shape).first->second == Shape;
  };
  if (Found.hasWork()) {
    const char *Why =
        kindOf(Defined->Result) == ValueKind::Object ? "returns an object"
        : IsTaken(Defined)                           ? "belongs to another site"
        : !Text                                      ? "cannot be edited"
        : !IsOfOneShape() ? "has instantiations that need different code"
                          : nullptr;
    if (!Why) {
      Found.Entry = *Text;
      return Entry->second = std::move(Found);
    }
    const auto [File, Line, Column] = Program.sources().resolve(Defined->At);
    Found.WhyNoNest = {File, Line, "'" + Defined->Name + "' " + Why};
  }
  return Entry->second = {.WhyNoNest = Found.WhyNoNest,
                          .Missing = Found.Missing};
}

Kernel KernelFinder::kernelOf(const Nodes &Statements, Symbols Unavailable,
                              const Symbols &Unusable, bool CrossesBackEdge) {
  return findSteps(*this, Statements, std::move(Unavailable), Unusable,
                   CrossesBackEdge);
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
