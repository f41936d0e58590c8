/// \file
/// Judges loops by their shape. That guides choices, and proves nothing.
#include "Compiler/Sites/Nests.h"
#include "Compiler/IR/Callees.h"
#include "Compiler/Sites/CallSearch.h"
#include "Compiler/Sites/StripMining.h"

namespace shingle::compiler {
namespace {

using namespace ir;

/// Whether \p N is a constant, or a value that is only fetched.
bool isFetched(const Node *N) {
  N = withoutConversions(N);
  if (is<Unary, AddressOf>(N) || (is<Update>(N) && !get<Update>(N).Value))
    return isFetched(N->Parts[0]);
  if (is<Call, LibraryCall>(N))
    return N->Designates;
  return is<Variable, Member, Element, Deref, Integer, Real>(N);
}

/// Whether \p N is a variable that may be an index or a cursor.
bool isCursor(const Node *N) {
  const Symbol *Named = variableOf(N);
  return Named && (Named->Ty->isInteger() || Named->Ty->isPointer());
}

bool onlyFetches(const Node *Step) {
  const auto *Declared = as<Declare>(Step);
  return !Declared || !Declared->Value || isFetched(Declared->Value) ||
         Declared->Named->Ty->isPointer() ||
         (Declared->Named->Ty->isInteger() &&
          !mayHaveSideEffects(Declared->Value));
}

enum class Labour { None, Copies, Computes };

Labour labourOfExpression(const Node *N) {
  const auto CopiesIf = [](bool Holds) {
    return Holds ? Labour::Copies : Labour::Computes;
  };
  if (const Node *Target = targetOf(N)) {
    const bool Fetches = N->Parts.size() == 1 || isFetched(N->Parts[1]);
    const bool FindsOffset = is<Assign>(N) &&
                             !mayHaveSideEffects(N->Parts[1]) &&
                             !mentions(N->Parts[1], variableOf(Target)) &&
                             !contains(N->Parts[1], is<Element>);
    return isCursor(Target) && (Fetches || FindsOffset)
               ? Labour::None
               : CopiesIf(is<Assign>(N) && Fetches);
  }
  const Function *Callee = calleeOf(N);
  if (Callee && Callee->Does == Purpose::Assigns)
    return CopiesIf(isFetched(is<LibraryCall>(N)
                                  ? get<LibraryCall>(N).Arguments.back()
                                  : N->Parts.back()));
  return CopiesIf(Callee && Callee->Does == Purpose::CopiesOrFills);
}

Labour labourOf(const Node *N) {
  if (!N || isJump(N, JumpKind::Continue))
    return Labour::None;
  if (const auto *Above = as<Directive>(N); Above && Above->OnLoop)
    return labourOf(Above->Body);
  if (const auto *Header = as<Loop>(N))
    return labourOf(Header->Body);
  if (is<Declarations>(N))
    return std::ranges::all_of(N->Parts, onlyFetches) ? Labour::None
                                                      : Labour::Computes;
  if (!is<Block, If>(N))
    return labourOfExpression(asWritten(N));
  Labour Most = Labour::None;
  for (const Node *Part : N->Parts)
    if (!is<If>(N) || Part != get<If>(N).Test)
      Most = std::max(Most, labourOf(Part));
  return Most;
}

Location heavyLoopIn(const Node *Statement) {
  for (const StripMining &Each : findStripMinings(Statement))
    for (const StripLoop &Strips : Each.Loops)
      if (!onlyCopies(Strips.Loop))
        return Strips.Loop->At;
  return 0;
}

bool goesThroughBuffer(const RegionFacts::Outermost &Outer,
                       const Effects &Found) {
  const Access *Accesses = Found.Accesses.data();
  return std::any_of(
      Accesses + Outer.FirstAccess, Accesses + Outer.EndAccess,
      [&](const Access &Each) { return namesBuffer(Found, Each); });
}

} // namespace

bool mayContinue(const Node *Code) {
  return isJump(Code, JumpKind::Continue) ||
         (!is<Loop, Breakable>(Code) &&
          std::ranges::any_of(Code->Parts, mayContinue));
}

bool onlySetsVariables(const Node *Statement) {
  if (!Statement || isJump(Statement, JumpKind::Continue))
    return true;
  if (is<Block>(Statement))
    return std::ranges::all_of(Statement->Parts, onlySetsVariables);
  if (const auto *Branch = as<If>(Statement))
    return Branch->Setup.empty() && onlySetsVariables(Branch->Then) &&
           onlySetsVariables(Branch->Else) && !callsMpi(Branch->Test);
  const auto *Store = as<Assign>(asWritten(Statement));
  const Symbol *Target = Store ? variableOf(Store->Target) : nullptr;
  return Target && Target->Ty->isScalar() && !mentions(Store->Value, Target) &&
         !reaches(Store->Value, [](const Node *N) {
           return is<Loop, Allocate>(N) ||
                  (is<Effect>(N) &&
                   get<Effect>(N).Kind == EffectKind::Ordered) ||
                  (is<MpiCall>(N) && !get<MpiCall>(N).Model);
         });
}

bool hasLongIterations(const Node *Loop) {
  return reaches(get<ir::Loop>(Loop).Body, [](const Node *N) {
    return is<ir::Loop, StridedTouch>(N) || (is<Call>(N) && !userCallee(N));
  });
}

bool holdsMessageBack(const Evaluation &Evaluated) {
  return std::ranges::any_of(
      Evaluated.Facts.Nests, [&](const RegionFacts::Outermost &Each) {
        return !Each.InStrips && goesThroughBuffer(Each, Evaluated.Found);
      });
}

bool onlyCopies(const Node *Loop) { return labourOf(Loop) == Labour::Copies; }

std::vector<Nest> overlappedNests(const Region &Code,
                                  const Evaluation &Evaluated) {
  // A message travels before the first loop that uses it, and after the last
  // that makes it. Of those loops themselves, only the ones in strips count.
  std::vector<RegionFacts::Outermost> Loops = Evaluated.Facts.Nests;
  const bool Backwards = Code.Consumed.empty();
  if (Backwards)
    std::ranges::reverse(Loops);
  std::vector<Nest> Found;
  bool Travels = true;
  for (const RegionFacts::Outermost &Each : Loops) {
    // A producer's work has ended by the time of a loop of waits.
    if (Backwards && !Each.InStrips && callsMpi(Each.Loop))
      continue;
    // A wrapper may pack before it makes a consumer's call.
    if (!Backwards && Each.CallsMade == 0)
      continue;
    Travels &= !goesThroughBuffer(Each, Evaluated.Found);
    if ((Each.InStrips || Travels) &&
        std::ranges::count(Found, Each.Loop->At, &Nest::At) == 0)
      Found.push_back({Each.Loop->At, onlyCopies(Each.Loop)});
  }
  if (Backwards)
    std::ranges::reverse(Found);
  return Found;
}

Location heavierLoopBeside(const Node *Statement, Site::Kind Role) {
  Nodes Beside = is<Block>(Statement->Parent) ? Statement->Parent->Parts
                                              : Nodes{Statement};
  if (Role == Site::Kind::Producer)
    std::ranges::reverse(Beside);
  for (auto Each = std::ranges::find(Beside, Statement); Each != Beside.end();
       ++Each) {
    if (*Each != Statement && callsMpi(*Each))
      break;
    if (const Location At = heavyLoopIn(*Each))
      return At;
  }
  return 0;
}

} // namespace shingle::compiler
