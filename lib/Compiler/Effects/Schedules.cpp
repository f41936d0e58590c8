/// \file
/// Pattern matching on clauses and on the uses of a reduction's variable.
#include "Compiler/Effects/Schedules.h"
#include "Compiler/IR/Queries.h"

namespace shingle::compiler {
namespace {

using ir::ClauseKind;

/// The variable that \p N is, or is an element or a section of.
const ir::Symbol *wholeVariableOf(const ir::Node *N) {
  N = withoutConversions(N);
  return ir::is<ir::Element, ir::Deref, ir::Slice>(N) ||
                 (ir::is<ir::Binary>(N) && N->Ty->isPointer())
             ? wholeVariableOf(N->Parts.front())
             : variableOf(N);
}

/// Whether the value of \p N is stored, or passed on.
bool isValueKept(const ir::Node *N) {
  const ir::Node *User = N->Parent;
  return ir::is<ir::Convert, ir::Load, ir::Unary, ir::Binary,
                ir::FullExpression>(User)
             ? isValueKept(User)
             : ir::is<ir::Assign, ir::Update, ir::Element, ir::Declare,
                      ir::Call>(User);
}

bool onlyAssigns(const ir::Node *N, const ir::Symbol *Variable) {
  if (ir::is<ir::Block>(N))
    return std::ranges::all_of(N->Parts, [&](const ir::Node *Part) {
      return onlyAssigns(Part, Variable);
    });
  return wholeVariableOf(targetOf(N)) == Variable && N->Parts.size() == 2;
}

/// The first use of \p Variable that shows how the iterations are shared out: a
/// read of the partial result, or a store that forgets it. An idempotent one
/// may be tested, but under a \p Fixed schedule only to update it.
const ir::Node *findPartialUse(const ir::Node *Body, const ir::Symbol *Variable,
                               bool Idempotent, bool Fixed) {
  const ir::Node *Found = nullptr, *Test = nullptr;
  ir::walk(Body, [&](const ir::Node *N) {
    if (const auto *If = ir::as<ir::If>(N);
        If && Idempotent &&
        (!Fixed || (!If->Else && onlyAssigns(If->Then, Variable))))
      Test = If->Test;
    const bool Updates = wholeVariableOf(targetOf(N)) == Variable;
    const auto *Store = ir::as<ir::Assign>(N);
    if (!Found && (Updates ? (!Idempotent && Store &&
                              !mentions(Store->Value, Variable)) ||
                                 (Fixed && isValueKept(N))
                           : ir::is<ir::Load>(N) && !N->Ty->isPointer() &&
                                 wholeVariableOf(N) == Variable))
      Found = N;
    return !Updates && N != Test;
  });
  return Found;
}

} // namespace

bool isSchedule(const ir::Clause &Clause) {
  return Clause.Kind == ClauseKind::StaticSchedule ||
         Clause.Kind == ClauseKind::RuntimeSchedule ||
         Clause.Kind == ClauseKind::OtherSchedule;
}

const ir::Clause *findClause(const ir::Directive &Directive, ClauseKind Kind) {
  for (const ir::Node *Each : Directive.Clauses)
    if (const auto *Clause = ir::as<ir::Clause>(Each);
        Clause && Clause->Kind == Kind)
      return Clause;
  return nullptr;
}

void noteSchedule(const ir::Directive &Directive, const ir::FileFacts &File,
                  Schedule &Threads) {
  const ir::Clause *Static = findClause(Directive, ClauseKind::StaticSchedule),
                   *Dynamic = findClause(Directive, ClauseKind::OtherSchedule),
                   *Team = findClause(Directive, ClauseKind::NumThreads);
  Threads.Pinned |= (Static && Static->Value) ||
                    (Dynamic && Dynamic->Value && Dynamic->Constant != 1) ||
                    findClause(Directive, ClauseKind::If) ||
                    (Team && Team->Constant == 1);
  Threads.Fixed |= Threads.Pinned || Static;
  Threads.MayBeAlone |= Team ? Team->Constant.value_or(1) <= 1
                             : Directive.Kind == ir::DirectiveKind::Parallel &&
                                   File.MaySetOneThread;
}

std::optional<Refusal> checkReductions(const ir::Node *Directive,
                                       Schedule Threads,
                                       const ir::FileFacts &File) {
  const auto &Own = ir::get<ir::Directive>(Directive);
  if (!findClause(Own, ClauseKind::Reduction))
    return std::nullopt;
  ir::walk(Directive, [&](const ir::Node *N) {
    if (const auto *Inner = ir::as<ir::Directive>(N))
      noteSchedule(*Inner, File, Threads);
    return true;
  });
  for (const ir::Node *Each : Own.Clauses) {
    const auto *Clause = ir::as<ir::Clause>(Each);
    if (!Clause || Clause->Kind != ClauseKind::Reduction)
      continue;
    const bool Idempotent = Clause->Combines == ir::Combiner::MinOrMax ||
                            Clause->Combines == ir::Combiner::Logical;
    for (const ir::Node *Item : Clause->Items)
      if (const ir::Symbol *Variable = wholeVariableOf(Item))
        if (const ir::Node *Use =
                findPartialUse(Own.Body, Variable, Idempotent, Threads.Fixed))
          return Refusal{Reason::OpenMP, Use->At,
                         "strips would change the partial result in '" +
                             Variable->Name + "'",
                         "only add to it in the loop, and use it after the "
                         "parallel region"};
  }
  return std::nullopt;
}

} // namespace shingle::compiler
