/// \file
/// Each answer errs on the side of less being allowed.
#include "Syntax.h"

#include "Intrinsics.h"

#include <algorithm>

namespace shingle::compiler::fortran {
namespace {

/// The designator that \p E is a part of, or null.
const Expr *baseOf(const Expr *E) {
  return as<Component>(E)  ? as<Component>(E)->Object
         : as<ArrayRef>(E) ? as<ArrayRef>(E)->Array
         : as<Part>(E)     ? as<Part>(E)->Whole
                           : nullptr;
}

Exprs ownSubscripts(const Expr *E) {
  Exprs Found;
  if (const auto *Element = as<ArrayRef>(E))
    for (const Subscript &Each : Element->Subscripts)
      Found.insert(Found.end(),
                   {Each.Index, Each.Lower, Each.Upper, Each.Stride});
  if (const auto *Substring = as<Part>(E))
    Found = {Substring->Lower, Substring->Upper};
  std::erase(Found, nullptr);
  return Found;
}

/// The variable and the components that lead to \p E. An associate name stands
/// for its selector.
SymbolList pathOf(const Expr *E) {
  if (const auto *Root = as<Name>(E))
    return Root->Named->Is == Symbol::Kind::Association
               ? pathOf(Root->Named->Value)
               : SymbolList{Root->Named};
  SymbolList Path = pathOf(baseOf(E));
  if (const auto *Selects = as<Component>(E))
    Path.push_back(Selects->Selected);
  return Path;
}

/// As `q(:, 1)` and `q(:, 2)` are.
bool areOtherPlanes(const Expr *Left, const Expr *Right) {
  const auto *A = as<ArrayRef>(Left), *B = as<ArrayRef>(Right);
  return A && B && A->Array->Text == B->Array->Text &&
         !std::ranges::equal(A->Subscripts, B->Subscripts,
                             [](const Subscript &One, const Subscript &Other) {
                               return !One.Index || !Other.Index ||
                                      !One.Index->Constant ||
                                      !Other.Index->Constant ||
                                      One.Index->Constant ==
                                          Other.Index->Constant;
                             });
}

} // namespace

void walk(const Expr *E, const std::function<bool(const Expr *)> &Visit) {
  if (!E || !Visit(E))
    return;
  Exprs Within = ownSubscripts(E);
  if (const auto *Applied = as<Operation>(E))
    Within = Applied->Operands;
  else if (const auto *Made = as<Call>(E))
    Within = Made->Arguments;
  else if (const auto *List = as<Constructor>(E))
    Within = List->Values;
  else if (const auto *Loop = as<ImpliedDo>(E))
    (Within = Loop->Values)
        .insert(Within.end(),
                {Loop->Control.First, Loop->Control.Last, Loop->Control.Step});
  walk(baseOf(E), Visit);
  for (const Expr *Each : Within)
    walk(Each, Visit);
}

std::vector<const Statements *> bodiesOf(const Statement &Construct) {
  return std::visit(
      [](const auto &Parts) -> std::vector<const Statements *> {
        if constexpr (requires { Parts.Then; }) {
          return {&Parts.Then, &Parts.Else};
        } else if constexpr (requires { Parts.Body; }) {
          return {&Parts.Body};
        } else if constexpr (requires { Parts.Within; }) {
          return {&Parts.Within};
        } else {
          std::vector<const Statements *> Found;
          if constexpr (requires { Parts.Cases; })
            for (const SelectCase::Case &Each : Parts.Cases)
              Found.push_back(&Each.Body);
          return Found;
        }
      },
      Construct.Kind);
}

Exprs subscriptsOf(const Expr *Designator) {
  Exprs Found;
  for (; Designator; Designator = baseOf(Designator))
    std::ranges::copy(ownSubscripts(Designator), std::back_inserter(Found));
  return Found;
}

const Symbol *rootOf(const Expr *E) {
  while (baseOf(E))
    E = baseOf(E);
  return as<Name>(E) ? as<Name>(E)->Named : nullptr;
}

const Symbol *wholeOf(const Expr *E) {
  return as<Name>(E)        ? as<Name>(E)->Named
         : as<Component>(E) ? as<Component>(E)->Selected
                            : nullptr;
}

bool isVariable(const Expr *E) {
  const Symbol *Root = rootOf(E);
  return Root && (Root->Is == Symbol::Kind::Variable ||
                  Root->Is == Symbol::Kind::Association);
}

bool isElemental(const Call &Made) {
  return Made.Callee ? Made.Callee->Elemental
                     : isElementalIntrinsic(Made.Written);
}

bool isImpure(const Expr *E) {
  bool Found = false;
  walk(E, [&](const Expr *Each) {
    const auto *Made = as<Call>(Each);
    Found |= as<Opaque>(Each) ||
             (Made && (Made->Callee ? !Made->Callee->Pure
                                    : !isPureIntrinsic(Made->Written)));
    return !Found;
  });
  return Found;
}

bool mayOverlap(const Expr *Target, const Expr *Other) {
  const auto IsOwnMemory = [](const Expr *E) {
    const Symbol *Root = rootOf(E);
    while (Root && Root->Is == Symbol::Kind::Association)
      Root = rootOf(Root->Value);
    return !Root;
  };
  if (IsOwnMemory(Target) || IsOwnMemory(Other))
    return rootOf(Target) == rootOf(Other);
  const SymbolList Left = pathOf(Target), Right = pathOf(Other);
  const Symbol &A = *Left.front(), &B = *Right.front();
  if (&A != &B && (A.Equivalence || B.Equivalence) &&
      (A.Equivalence == B.Equivalence || (A.Common && A.Common == B.Common)))
    return true;
  if (Target->Ty.Is != Other->Ty.Is && Target->Ty.Is != Category::Derived &&
      Other->Ty.Is != Category::Derived && Target->Ty.Is != Category::Complex &&
      Other->Ty.Is != Category::Complex)
    return false;
  if (areOtherPlanes(Target, Other))
    return false;
  const bool FromLeft = std::ranges::any_of(Left, &Symbol::Pointer),
             FromRight = std::ranges::any_of(Right, &Symbol::Pointer);
  if ((FromLeft || A.Target) && (FromRight || B.Target) &&
      (FromLeft || FromRight || A.Dummy || B.Dummy))
    return true;
  // A parent component holds the inherited ones.
  const auto [Mine, Theirs] = std::ranges::mismatch(Left, Right);
  return Mine == Left.end() || Theirs == Right.end() ||
         (&A == &B && (*Mine)->Owner != (*Theirs)->Owner);
}

bool holdsAllocatable(const Type &Ty) {
  return Ty.Derived &&
         std::ranges::any_of(Ty.Derived->Components, [](const Symbol *Each) {
           return Each->Allocatable ||
                  (!Each->Pointer && holdsAllocatable(Each->Ty));
         });
}

bool mayRunCode(const Type &Ty) {
  return Ty.Polymorphic || (Ty.Derived && Ty.Derived->RunsCode);
}

bool isAllocatableOrPointer(const Symbol *Declared) {
  return Declared && (Declared->Allocatable || Declared->Pointer);
}

bool isModule(const Scope *Where) {
  return Where && (Where->Is == Scope::Kind::Module ||
                   Where->Is == Scope::Kind::Submodule);
}

bool isInternal(const Scope &Procedure) {
  return Procedure.Parent->Is == Scope::Kind::Procedure ||
         Procedure.Parent->Is == Scope::Kind::MainProgram;
}

const Scope *unitOf(const Scope *Inner) {
  while (Inner && Inner->Is == Scope::Kind::Construct)
    Inner = Inner->Parent;
  return Inner;
}

bool isWithin(const Scope *Inner, const Scope *Outer) {
  while (Inner && Inner != Outer)
    Inner = Inner->Parent;
  return Inner;
}

const Symbol *lookUp(const Scope *Where, const std::string &Word) {
  for (; Where && Where->Is != Scope::Kind::File; Where = Where->Parent)
    if (const auto Found = Where->Names.find(Word); Found != Where->Names.end())
      return Found->second;
  return nullptr;
}

/// A generic interface of that name only extends the intrinsic.
const Symbol *hiderOf(const Scope *Where, const std::string &Word) {
  const Symbol *Own = lookUp(Where, Word);
  return Own && !Own->Intrinsic && Own->Is != Symbol::Kind::Other ? Own
                                                                  : nullptr;
}

} // namespace shingle::compiler::fortran
