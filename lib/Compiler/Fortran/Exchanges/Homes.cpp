/// \file
/// Goes by where the entity is declared.
#include "Homes.h"
#include "Addresses.h"

#include "Compiler/Fortran/Emit/Editable.h"
#include "Compiler/Fortran/Emit/Tree.h"

namespace shingle::compiler::fortran {
namespace {

/// The file's unit that is \p Module, or a submodule of it.
const Scope *unitWithin(const Program &Source, const Scope *Module) {
  for (const Scope *Each : Source.File->Contained)
    if (isModule(Each) && isWithin(Each, Module))
      return Each;
  return nullptr;
}

bool isEditable(const Program &Source, const Scope &Module) {
  return Source.Text.isInMainFile(Module.Head.Begin) &&
         Source.Text.isInMainFile(Module.End.Begin) &&
         !checkDeclarations(Module, 0);
}

std::optional<Home> homeOfProcedure(const Program &Source, const Symbol &Own) {
  using enum Home::Kind;
  const Scope *Unit = isModule(Own.Owner) && !Own.External
                          ? unitWithin(Source, Own.Owner)
                          : nullptr;
  // In a submodule, gfortran takes an argument such as `pack` for the
  // intrinsic, and not for the module's procedure.
  if (Unit && Unit != Own.Owner && !Own.Private &&
      !(Own.Interface && Own.Interface->Defined))
    return Home{Linked, &Own};
  // An elemental procedure cannot be an argument.
  if (Unit && !Own.Elemental && isEditable(Source, *Unit) &&
      lookUp(Unit, Own.Name) == &Own)
    return Home{Module, &Own, Unit};
  if (Unit)
    return Own.Private ? std::nullopt : std::optional(Home{Linked, &Own});
  if (isModule(Own.Owner) && !Own.External && !canBeUsed(*Own.Owner))
    return std::nullopt;
  if (isModule(Own.Owner) && !Own.External)
    return Home{Own.Private || Own.Elemental ? Linked : Used, &Own};
  return Home{Own.BindName ? Linked : External, &Own};
}

/// For what a module declares.
std::optional<Home> homeInModule(const Program &Source, const Symbol &Entity) {
  using enum Home::Kind;
  const Scope *In = unitWithin(Source, Entity.Owner);
  if (!In)
    return Entity.Private || !canBeUsed(*Entity.Owner)
               ? std::nullopt
               : std::optional(Home{Used, &Entity});
  return isEditable(Source, *In) && lookUp(In, Entity.Name) == &Entity
             ? std::optional(Home{Module, &Entity, In})
             : std::nullopt;
}

} // namespace

std::optional<Home> homeOf(const Program &Source, const DerivedType &Ty) {
  const auto Name = Ty.Owner->Names.find(Ty.Name);
  return isModule(Ty.Owner) && !Ty.Parameterized &&
                 Name != Ty.Owner->Names.end()
             ? homeInModule(Source, *Name->second)
             : std::nullopt;
}

std::optional<Home> homeOf(const Program &Source, const Symbol &Entity) {
  using enum Home::Kind;
  if (Entity.Is == Symbol::Kind::Procedure)
    return homeOfProcedure(Source, Entity);
  const Scope *Owner = Entity.Owner;
  const Scope *In = isModule(Owner) ? unitWithin(Source, Owner) : Owner;
  if (!hasAddress({Entity, Entity.Name, In}))
    return std::nullopt;
  if (isModule(Owner))
    return homeInModule(Source, Entity);
  if (Entity.Common)
    return Home{Common, &Entity};
  const bool Stays = Entity.Saved || In->Is == Scope::Kind::MainProgram;
  return Stays && In == unitOf(In) && !checkEditable(Source.Text, *In)
             ? std::optional(Home{Procedure, &Entity, In})
             : std::nullopt;
}

} // namespace shingle::compiler::fortran
