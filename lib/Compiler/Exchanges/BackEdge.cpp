/// \file
/// Goes by the shape of the loop alone. StepFinder judges its statements.
#include "BackEdge.h"

namespace shingle::compiler {

using namespace ir;

namespace {

/// Whether a jump from outside \p Repeats may lead into it, or one that looks
/// as if it left it may stay within.
bool hasOwnLabel(const Node *Repeats) {
  return contains(Repeats, [&](const Node *N) {
    return is<Label>(N) && (!get<Label>(N).Name.empty() ||
                            !isWithin(enclosing<Switch>(N), Repeats));
  });
}

/// Whether \p Statement declares only variables that end with its iteration,
/// and whose end does nothing that an early entry would pass unseen.
bool declaresPlainly(const Node *Statement) {
  return !is<Declarations>(Statement) ||
         (!get<Declarations>(Statement).NamesOthers &&
          !contains(Statement, [](const Node *N) {
            const auto *Made = as<Declare>(N);
            return Made ? !Made->Named->isAutomatic() ||
                              (Made->Named->Ty->isReference() &&
                               contains(N, is<Temporary>)) ||
                              endsWithCode(Made->Named)
                        : is<Unsupported>(N);
          }));
}

void addJumpsOut(const Node *N, bool OwnsBreak, Nodes &Found) {
  if (const auto *Away = as<Jump>(N);
      Away && Away->Kind != JumpKind::Continue &&
      (Away->Kind != JumpKind::Break || !OwnsBreak))
    Found.push_back(N);
  for (const Node *Part : N->Parts)
    addJumpsOut(Part, OwnsBreak || is<Loop, Breakable, Switch>(N), Found);
}

bool alwaysLeaves(const Node *N) {
  if (N && aborts(N))
    return true;
  return is<Block>(N) ? !N->Parts.empty() && alwaysLeaves(N->Parts.back())
                      : is<Jump>(N) && !isJump(N, JumpKind::Continue);
}

} // namespace

const Node *timeLoopOf(const Node *Statement) {
  const Node *Body = Statement->Parent;
  const auto *Parts = as<Loop>(Body->Parent);
  return Parts && Parts->Body == Body && Parts->Kind != LoopKind::Range &&
                 !Parts->TestSetup && !hasOwnLabel(Body->Parent) &&
                 std::ranges::all_of(Body->Parts, declaresPlainly)
             ? Body->Parent
             : nullptr;
}

Nodes headerOf(const Node *Repeats) {
  const auto &Parts = get<Loop>(Repeats);
  Nodes Found = {Parts.Step, Parts.FixedBounds ? nullptr : Parts.Test};
  std::ranges::copy(Parts.LaterTests, std::back_inserter(Found));
  std::erase_if(Found, [](const Node *Each) {
    return !Each || constantOf(Each).value_or(0) != 0;
  });
  return Found;
}

bool isInHeader(const Node *N) {
  return is<Loop>(N->Parent) && get<Loop>(N->Parent).Body != N;
}

bool isHeaderTest(const Node *N) {
  return isInHeader(N) && (get<Loop>(N->Parent).Step != N ||
                           get<Loop>(N->Parent).Kind == LoopKind::While);
}

Nodes jumpsOutOf(const Node *Code) {
  Nodes Found;
  addJumpsOut(Code, /*OwnsBreak=*/false, Found);
  return Found;
}

Nodes exitArmOf(const Node *N) {
  const auto *Branch = as<If>(N);
  if (!Branch || !Branch->Setup.empty() || !alwaysLeaves(Branch->Then) ||
      (Branch->Else &&
       !(is<Block>(Branch->Else) && Branch->Else->Parts.empty())))
    return {};
  return is<Block>(Branch->Then) ? Branch->Then->Parts : Nodes{Branch->Then};
}

} // namespace shingle::compiler
