/// \file
/// An entity's Id is its name to the linker, as gfortran mangles it.
#include "Entities.h"

#include "Syntax.h"

#include "Compiler/IR/KnownFunctions.h"

#include <fmt/format.h>

namespace shingle::compiler::fortran {
namespace {

std::string idWithin(const Scope *Module, const std::string &Name) {
  while (Module->Is == Scope::Kind::Submodule && isModule(Module->Parent))
    Module = Module->Parent;
  return "__" + Module->Name + "_MOD_" + Name;
}

std::string idOf(const Symbol &Procedure) {
  if (Procedure.BindName)
    return *Procedure.BindName;
  return isModule(Procedure.Owner) && !Procedure.External
             ? idWithin(Procedure.Owner, Procedure.Name)
             : Procedure.Name + "_";
}

} // namespace

EntityTable::EntityTable(const Program &Source, Builder &B, Types &Typed)
    : B(B), Typed(Typed) {
  for (const Symbol &Each : Source.Symbols)
    if (Each.Common && Each.Is == Symbol::Kind::Variable && Each.rank() == 0)
      CommonScalars[*Each.Common].push_back(&Each);
}

/// The analysis follows a scalar by its name, and checks at run time that no
/// address leads there. That check does not see another name.
bool EntityTable::overlapsScalar(const Symbol &Scalar) {
  if (Scalar.Equivalence || !Scalar.Common)
    return Scalar.Equivalence.has_value();
  const ir::Type *Own = Typed.storageOf(Scalar);
  return std::ranges::any_of(
      CommonScalars[*Scalar.Common], [&](const Symbol *Other) {
        const ir::Type *Ty = Typed.storageOf(*Other);
        const int64_t Ahead = Other->CommonOffset - Scalar.CommonOffset;
        return (Ahead != 0 || Ty != Own) && Ahead < Own->Bytes &&
               -Ahead < Ty->Bytes;
      });
}

const ir::Function *EntityTable::ownerOf(const Symbol &Declared) {
  const Scope *Unit = unitOf(Declared.Owner);
  return Unit && Unit->Defined && !isModule(Unit) ? &function(*Unit) : nullptr;
}

const ir::Type *EntityTable::typeOf(const Symbol &Declared) {
  if (Declared.Is == Symbol::Kind::Association) {
    const ir::Type *Own = Typed.of(Declared.Value);
    return isVariable(Declared.Value) ? B.referenceTo(Own) : Own;
  }
  const bool IsRow = Declared.rank() > 0 && !hasDescriptor(Declared);
  if (IsRow && Declared.Dummy)
    return B.pointerTo(Typed.of(Declared.Ty));
  // Programs run on past the end of an array in a common block.
  if (IsRow && Declared.Common)
    return Typed.arrayOf(Typed.of(Declared.Ty), std::nullopt);
  Node Length = nullptr;
  if (IsRow && !std::ranges::all_of(Declared.Dimensions, [](const auto &Each) {
        return constantExtent(Each).has_value();
      })) {
    Length = B.integer(1);
    for (int I = 0; I < Declared.rank(); ++I) {
      const ir::Symbol *Extent = shapeOf(Declared).Axes[I].Extent;
      Length = B.multiply(
          Length, Extent ? B.notNegative(B.load(B.variable(Extent)))
                         : B.integer(*constantExtent(Declared.Dimensions[I])));
    }
  }
  const ir::Type *Own = Typed.storageOf(Declared, Length);
  if (Declared.rank() == 0 && overlapsScalar(Declared))
    return B.referenceTo(Own);
  if (!Declared.Dummy || Declared.ByValue ||
      Declared.Is == Symbol::Kind::ProcedureVariable)
    return Own;
  return Declared.Optional ? B.pointerTo(Own) : B.referenceTo(Own);
}

ir::Symbol &EntityTable::makeVariable(const Symbol &Declared) {
  const ir::Type *Ty = typeOf(Declared);
  auto &Made = B.Out.add<ir::Symbol>();
  VariableOrigins[&Made] = &Declared;
  Made.Name = Declared.Name;
  Made.At = Declared.At;
  Made.Ty = Ty;
  Made.ThreadLocal = Declared.ThreadPrivate;
  Made.Aliased = Declared.Common || Declared.Equivalence;
  if (Declared.Common || isModule(Declared.Owner)) {
    Made.Kept = ir::Storage::Global;
    Made.AddressTaken = true;
    Made.Id = Declared.Common ? fmt::format("{}_+{}", *Declared.Common,
                                            Declared.CommonOffset)
                              : Declared.BindName.value_or(
                                    idWithin(Declared.Owner, Declared.Name));
    Made.Aliased |= Declared.BindName.has_value();
    return Made;
  }
  Made.Owner = ownerOf(Declared);
  // Variables that share their storage must be known by their addresses, as
  // static ones are. A main program runs once, so `save` means nothing there.
  const bool IsStatic =
      Made.Aliased || (Declared.Saved && !(Made.Owner && Made.Owner->IsMain));
  Made.Kept = Declared.Dummy ? ir::Storage::Parameter
              : IsStatic     ? ir::Storage::StaticLocal
                             : ir::Storage::Automatic;
  Made.Unchanging = Declared.Dummy && Ty->isPointer();
  Made.AddressTaken =
      !Ty->pointee() && (Declared.Target || Declared.Asynchronous ||
                         Declared.Volatile || Made.Aliased);
  return Made;
}

const ir::Symbol *EntityTable::variable(const Symbol &Declared) {
  if (const ir::Symbol *Known = valueAt(Variables, &Declared))
    return Known;
  if (!Declared.Common) {
    Used[Declared.Owner].push_back(&Declared);
    return Variables[&Declared] = &makeVariable(Declared);
  }
  const bool IsRow = Declared.rank() > 0 && !hasDescriptor(Declared);
  ir::Symbol *&Shared = InCommon[{
      *Declared.Common, Declared.CommonOffset,
      IsRow ? Typed.of(Declared.Ty) : Typed.storageOf(Declared), IsRow}];
  Shared = Shared ? Shared : &makeVariable(Declared);
  return Variables[&Declared] = Shared;
}

const ir::Symbol *EntityTable::madeUp(std::string Name, const ir::Type *Ty,
                                      const ir::Function *Owner) {
  auto &Made = B.Out.add<ir::Symbol>();
  Made.Name = std::move(Name);
  Made.At = B.At;
  Made.Ty = Ty;
  Made.Owner = Owner;
  return &Made;
}

const ir::Symbol *EntityTable::keep(FixedFact Fact, const ir::Type *Ty) {
  static constexpr const char *Names[] = {"{0}", "lbound({0}, {1})",
                                          "size({0}, {1})", "stride({0}, {1})"};
  auto &Made = B.Out.add<ir::Symbol>();
  Made.Name = fmt::format(fmt::runtime(Names[static_cast<int>(Fact.Asks)]),
                          Fact.Array->Name, Fact.Dimension + 1);
  Made.At = Fact.Array->At;
  Made.Ty = Ty;
  Made.Owner = ownerOf(*Fact.Array);
  Made.Unchanging = true;
  Facts.emplace(&Made, Fact);
  return &Made;
}

const FixedShape &EntityTable::shapeOf(const Symbol &Array) {
  using enum FixedFact::Kind;
  const auto [Entry, IsNew] = Shapes.try_emplace(&Array);
  FixedShape &Made = Entry->second;
  if (!IsNew)
    return Made;
  // An optional dummy is asked each time, since it may be absent at entry.
  const bool Assumed = Array.Form == Shape::AssumedShape,
             Frozen = Assumed && !Array.Optional;
  if (Frozen)
    Made.First = keep({&Array, First}, B.pointerTo(Typed.of(Array.Ty)));
  for (int I = 0; I < Array.rank(); ++I) {
    const Dimension &Bounds = Array.Dimensions[I];
    FixedShape::Axis &Axis = Made.Axes.emplace_back();
    if (!constantLower(Bounds))
      Axis.Lower = keep({&Array, Lower, I}, B.Long);
    if (Frozen || (Bounds.Upper && !constantExtent(Bounds)))
      Axis.Extent = keep({&Array, Extent, I}, B.Long);
    if (Frozen && !Array.Contiguous)
      Axis.Stride = keep({&Array, Stride, I}, B.Long);
  }
  return Made;
}

const FixedShape &EntityTable::associate(const Symbol &Array, int Rank,
                                         bool Contiguous, bool InBytes) {
  using enum FixedFact::Kind;
  FixedShape &Made = Shapes[&Array] = {
      keep({&Array, First}, B.pointerTo(Typed.of(Array.Value))), {}, InBytes};
  for (int I = 0; I < Rank; ++I)
    Made.Axes.push_back(
        {keep({&Array, Lower, I}, B.Long), keep({&Array, Extent, I}, B.Long),
         Contiguous ? nullptr : keep({&Array, Stride, I, InBytes}, B.Long)});
  return Made;
}

void EntityTable::noteUse(const Symbol &Declared, const Scope *Within) {
  variable(Declared);
  ir::Symbol &Lowered = *Variables[&Declared];
  if (!Within || !Lowered.Owner || unitOf(Declared.Owner) == Within)
    return;
  Lowered.Captured = true;
  noteAddressTaken(Declared);
  if (Lowered.Owner->IsMain)
    Lowered.Kept = ir::Storage::Global;
}

void EntityTable::noteAddressTaken(const Symbol &Declared) {
  variable(Declared);
  ir::Symbol &Lowered = *Variables[&Declared];
  Lowered.AddressTaken |= !Lowered.Ty->pointee();
}

ir::Function &EntityTable::function(const Scope &Unit) {
  if (ir::Function *Known = valueAt(Definitions, &Unit))
    return *Known;
  auto &Made = B.Out.add<ir::Function>();
  Definitions[&Unit] = &Made;
  Scopes[&Made] = &Unit;
  FunctionOrigins[&Made] = Unit.Self;
  Made.IsMain = Unit.Is == Scope::Kind::MainProgram;
  Made.Name = Unit.Name.empty() ? "main" : Unit.Name;
  Made.At = Unit.Head.Begin;
  Made.Result = Unit.Result ? Typed.of(Unit.Result->Ty) : B.Void;
  Made.Defined = true;
  if (Unit.Parent && Unit.Parent->Defined && !isModule(Unit.Parent) &&
      Unit.Parent->Is != Scope::Kind::File)
    Made.Host = &function(*Unit.Parent);
  else if (Unit.Self && Unit.Self->BindName)
    Made.Id = *Unit.Self->BindName;
  else if (!Made.IsMain)
    Made.Id = isModule(Unit.Parent) ? idWithin(Unit.Parent, Unit.Name)
                                    : Unit.Name + "_";
  return Made;
}

const ir::Function *EntityTable::function(const Symbol &Procedure) {
  if (Procedure.Interface && Procedure.Interface->Defined)
    return &function(*Procedure.Interface);
  const ir::Function *&Known = Externals[idOf(Procedure)];
  if (Known)
    return Known;
  auto &Made = B.Out.add<ir::Function>();
  FunctionOrigins[&Made] = &Procedure;
  Made.Name = Procedure.Name;
  Made.At = Procedure.At;
  Made.Id = idOf(Procedure);
  Made.Result = Typed.of(Procedure.Ty);
  Made.ByReference = true;
  if (soundsLikeTimer(Made.Name))
    Made.Does = ir::Purpose::Timer;
  return Known = &Made;
}

const ir::Function *
EntityTable::library(const std::string &Name, const ir::Type *Result,
                     const std::function<void(ir::Function &)> &Describe) {
  const ir::Function *&Known = Libraries[Name + " " + Result->Name];
  if (Known)
    return Known;
  auto &Made = B.Out.add<ir::Function>();
  Made.Name = Name;
  Made.Result = Result;
  Made.IsLibrary = true;
  if (Describe)
    Describe(Made);
  return Known = &Made;
}

const Symbol *EntityTable::originOf(const ir::Symbol *Lowered) const {
  return valueAt(VariableOrigins, Lowered);
}

const FixedFact *EntityTable::factOf(const ir::Symbol *MadeUp) const {
  const auto Found = Facts.find(MadeUp);
  return Found == Facts.end() ? nullptr : &Found->second;
}

const Symbol *EntityTable::originOf(const ir::Function *Lowered) const {
  return valueAt(FunctionOrigins, Lowered);
}

const Scope *EntityTable::scopeOf(const ir::Function *Lowered) const {
  return valueAt(Scopes, Lowered);
}

const ir::Function *EntityTable::definitionOf(const Scope *Unit) const {
  return valueAt(Definitions, Unit);
}

} // namespace shingle::compiler::fortran
