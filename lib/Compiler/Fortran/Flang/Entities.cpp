/// \file
/// The entities of converted modules reach Flang under made-up names, all in
/// one module. Here they get their own names and modules back.
#include "Compiler/Fortran/Flang/Entities.h"

#include "Compiler/Fortran/Flang/Folded.h"
#include "Compiler/Fortran/Modules/Conversion.h"

namespace shingle::compiler::fortran {
namespace {

using Attr = semantics::Attr;
using Flag = semantics::Symbol::Flag;

std::vector<std::string> pathOf(const semantics::Scope &Module) {
  std::vector<std::string> Path{Module.GetName()->ToString()};
  if (Module.IsSubmodule())
    Path.insert(Path.begin(), Module.symbol()
                                  ->get<semantics::ModuleDetails>()
                                  .ancestor()
                                  ->GetName()
                                  ->ToString());
  return Path;
}

/// The module, any submodule and the name; or nothing if it is no module's.
std::vector<std::string> pathOf(const semantics::Symbol &Named) {
  if (Named.owner().kind() != semantics::Scope::Kind::Module)
    return {};
  std::vector<std::string> Path = splitEntityName(Named.name().ToString());
  if (Path.size() == 1) {
    Path = pathOf(Named.owner());
    Path.push_back(Named.name().ToString());
  }
  return Path;
}

Symbol::Kind kindOf(const semantics::Symbol &Named) {
  if (Named.has<semantics::AssocEntityDetails>())
    return Symbol::Kind::Association;
  if (Named.has<semantics::ObjectEntityDetails>() ||
      Named.has<semantics::EntityDetails>()) {
    if (Named.attrs().test(Attr::PARAMETER))
      return Symbol::Kind::Constant;
    return Named.owner().IsDerivedType() ? Symbol::Kind::Component
                                         : Symbol::Kind::Variable;
  }
  if (!Named.has<semantics::SubprogramDetails>() &&
      !Named.has<semantics::ProcEntityDetails>())
    return Symbol::Kind::Other;
  return semantics::IsDummy(Named) || Named.attrs().test(Attr::POINTER)
             ? Symbol::Kind::ProcedureVariable
             : Symbol::Kind::Procedure;
}

Scope::Kind kindOf(const semantics::Scope &Read) {
  switch (Read.kind()) {
  case semantics::Scope::Kind::Module:
    return Read.IsSubmodule() ? Scope::Kind::Submodule : Scope::Kind::Module;
  case semantics::Scope::Kind::MainProgram:
    return Scope::Kind::MainProgram;
  case semantics::Scope::Kind::Subprogram:
  case semantics::Scope::Kind::BlockData:
    return Scope::Kind::Procedure;
  default:
    return Scope::Kind::Construct;
  }
}

Intent intentOf(const semantics::Attrs &Has) {
  if (Has.test(Attr::INTENT_IN))
    return Intent::In;
  if (Has.test(Attr::INTENT_OUT))
    return Intent::Out;
  return Has.test(Attr::INTENT_INOUT) ? Intent::InOut : Intent::Unspecified;
}

/// Whether to assign or to free an object of the type may call a procedure.
bool runsCode(const semantics::Symbol &Derived,
              std::set<const semantics::Symbol *> &Seen) {
  if (!Seen.insert(&Derived).second || !Derived.scope())
    return false;
  if (!Derived.get<semantics::DerivedTypeDetails>().finals().empty())
    return true;
  for (const auto &[Name, Member] : *Derived.scope()) {
    if (const auto *Generic = Member->detailsIf<semantics::GenericDetails>();
        Generic && Generic->kind().IsAssignment())
      return true;
    const semantics::DeclTypeSpec *Declared = Member->GetType();
    if (!Member->has<semantics::ObjectEntityDetails>() || !Declared ||
        Member->attrs().test(Attr::POINTER))
      continue;
    if (Declared->IsPolymorphic() ||
        (Declared->AsDerived() &&
         runsCode(Declared->AsDerived()->typeSymbol(), Seen)))
      return true;
  }
  return false;
}

bool hasBindings(const semantics::Scope &Members) {
  const auto &Details =
      Members.GetSymbol()->get<semantics::DerivedTypeDetails>();
  return !Details.finals().empty() ||
         llvm::any_of(Members, [](const auto &Entry) {
           return Entry.second->template has<semantics::ProcBindingDetails>();
         });
}

/// The variables that \p Named shares storage with, directly or not, and the
/// number of the first `equivalence` among them.
std::pair<std::set<const semantics::Symbol *>, std::optional<int>>
partnersOf(const semantics::Symbol &Named) {
  std::set<const semantics::Symbol *> Partners{&Named};
  std::optional<int> First;
  for (size_t Known = 0; Known != Partners.size();) {
    Known = Partners.size();
    int Number = 0;
    for (const semantics::EquivalenceSet &Set :
         Named.owner().equivalenceSets()) {
      if (llvm::any_of(Set, [&](const semantics::EquivalenceObject &Member) {
            return Partners.count(&Member.symbol);
          })) {
        First = std::min(Number, First.value_or(Number));
        for (const semantics::EquivalenceObject &Member : Set)
          Partners.insert(&Member.symbol);
      }
      ++Number;
    }
  }
  return {Partners, First};
}

} // namespace

Entities::Entities(Program &Tree, Places &Where,
                   semantics::SemanticsContext &Context)
    : Tree(Tree), Where(Where), Context(Context) {
  Scope &File = Tree.Scopes.emplace_back();
  Tree.File = &File;
  Scopes[&Context.globalScope()] = &File;
  Scopes[&Context.intrinsicModulesScope()] = &File;
  findSeparateBodies(Context.globalScope());
}

void Entities::findSeparateBodies(const semantics::Scope &Within) {
  for (const semantics::Scope &Child : Within.children()) {
    const auto *Details =
        Child.symbol()
            ? Child.symbol()->detailsIf<semantics::SubprogramDetails>()
            : nullptr;
    if (Details && Details->moduleInterface())
      SeparateBodies[pathOf(*Details->moduleInterface())] = Child.symbol();
    findSeparateBodies(Child);
  }
}

std::string Entities::nameOf(const semantics::Symbol &Named) {
  llvm::StringRef Name(Named.name().begin(), Named.name().size());
  Name.consume_front("__builtin_");
  return splitEntityName(Name).back();
}

const semantics::Symbol &
Entities::definitionOf(const semantics::Symbol &Named) const {
  const semantics::Symbol &Declared = Named.GetUltimate();
  if (const auto *Generic = Declared.detailsIf<semantics::GenericDetails>();
      Generic && Generic->specific())
    return definitionOf(*Generic->specific());
  if (kindOf(Declared) != Symbol::Kind::Procedure)
    return Declared;
  if (const auto Body = SeparateBodies.find(pathOf(Declared));
      Body != SeparateBodies.end())
    return *Body->second;
  if (!semantics::IsExternal(Declared))
    return Declared;

  const std::string Name = nameOf(Declared);
  const auto Global = Context.globalScope().find(Name);
  if (Global == Context.globalScope().end() ||
      !Global->second->has<semantics::SubprogramDetails>())
    return Declared;
  const std::string *Ours = Declared.GetBindName();
  const std::string *Theirs = Global->second->GetBindName();
  return (Ours && Theirs ? *Ours == *Theirs : Ours == Theirs) ? *Global->second
                                                              : Declared;
}

Symbol &Entities::symbolOf(const semantics::Symbol &Written) {
  const semantics::Symbol &Named = definitionOf(Written);
  if (const auto Known = Symbols.find(&Named); Known != Symbols.end())
    return *Known->second;
  Symbol &New = Tree.Symbols.emplace_back();
  Symbols[&Named] = &New;

  const semantics::Attrs Has = Named.attrs();
  New.Name = nameOf(Named);
  New.Is = kindOf(Named);
  New.At = Where.at(Named.name().begin());
  New.Dummy = semantics::IsDummy(Named);
  New.Optional = Has.test(Attr::OPTIONAL);
  New.ByValue = Has.test(Attr::VALUE);
  New.Passing = intentOf(Has);
  New.Allocatable = Has.test(Attr::ALLOCATABLE);
  New.Pointer = Has.test(Attr::POINTER);
  New.Target = Has.test(Attr::TARGET);
  New.Contiguous = Has.test(Attr::CONTIGUOUS);
  New.Private = Has.test(Attr::PRIVATE);
  New.Protected = Has.test(Attr::PROTECTED);
  New.Volatile = Has.test(Attr::VOLATILE);
  New.Asynchronous = Has.test(Attr::ASYNCHRONOUS);
  if (const std::string *Label = Named.GetBindName(); Label && !Label->empty())
    New.BindName = *Label;

  // A separate module procedure belongs to the module of its interface.
  const auto *Details = Named.detailsIf<semantics::SubprogramDetails>();
  const semantics::Symbol &Home = Details && Details->moduleInterface()
                                      ? *Details->moduleInterface()
                                      : Named;
  if (Path Names = pathOf(Home); !Names.empty() && Home.IsFromModFile()) {
    Names.pop_back();
    Scope &Module = moduleAt(Names);
    New.Owner = &Module;
    Module.Names.emplace(New.Name, &New);
    if (New.Is == Symbol::Kind::Variable)
      Module.Variables.push_back(&New);
  } else if (const semantics::Symbol *Holder = Named.owner().GetSymbol();
             Holder && Named.owner().IsDerivedType()) {
    New.Owner = symbolOf(*Holder).Owner;
  } else {
    New.Owner = &scopeOf(Home.owner());
  }

  // An object may have a type that no declaration names.
  if (const auto *Derived = Named.detailsIf<semantics::DerivedTypeDetails>();
      Derived && Named.scope() && Derived->paramNames().empty() &&
      Derived->GetParentComponentName()) {
    semantics::DerivedTypeSpec Extension(Named.name(), Named);
    Extension.set_scope(*Named.scope());
    derivedTypeOf(Extension);
  }
  if (New.Is == Symbol::Kind::Other)
    return New;
  New.Ty = typeOf(Named);
  if (New.Is == Symbol::Kind::Procedure ||
      New.Is == Symbol::Kind::ProcedureVariable)
    describeProcedure(New, Named);
  else
    describeShape(New, Named);
  if (New.Is == Symbol::Kind::Variable ||
      New.Is == Symbol::Kind::ProcedureVariable)
    describeStorage(New, Named);
  if (const auto *Object = Named.detailsIf<semantics::ObjectEntityDetails>();
      New.Is == Symbol::Kind::Constant && Object && Object->init())
    New.Value = readFolded(*this, *Object->init());
  // The statement that makes the association may know better.
  if (New.Is == Symbol::Kind::Association)
    New.Value = &add({Opaque{"a name from 'select type' or 'select rank'"}});
  return New;
}

void Entities::describeStorage(Symbol &New, const semantics::Symbol &Named) {
  New.ThreadPrivate = Named.test(Flag::OmpThreadprivate);
  New.CrayPointee = Named.test(Flag::CrayPointee);
  New.Coarray = Named.Corank() > 0;
  const auto [Partners, Number] = partnersOf(Named);
  New.Equivalence = Number;
  New.Saved = llvm::any_of(Partners, [](const semantics::Symbol *Partner) {
    return semantics::IsSaved(*Partner);
  });
  if (const auto *Block = semantics::FindCommonBlockContaining(Named)) {
    New.Common = nameOf(*Block);
    New.CommonOffset = Named.offset();
    New.ThreadPrivate |= Block->test(Flag::OmpThreadprivate);
  }
}

void Entities::describeShape(Symbol &New, const semantics::Symbol &Named) {
  if (evaluate::IsAssumedRank(Named)) {
    New.Form = Shape::AssumedRank;
    return;
  }
  if (Named.Rank() == 0)
    return;
  const auto *Object = Named.detailsIf<semantics::ObjectEntityDetails>();
  if (!Object) {
    New.Form = Shape::AssumedShape;
    New.Dimensions.resize(Named.Rank());
    return;
  }
  if (New.Allocatable || New.Pointer)
    New.Form = Shape::Deferred;
  else if (Object->IsAssumedShape())
    New.Form = Shape::AssumedShape;
  else if (Object->shape().back().ubound().isStar())
    New.Form = Shape::AssumedSize;
  else
    New.Form = Shape::Explicit;

  const auto Read = [&](const semantics::Bound &Limit) -> const Expr * {
    return Limit.isExplicit() && Limit.GetExplicit()
               ? readFolded(*this, *Limit.GetExplicit())
               : nullptr;
  };
  for (const semantics::ShapeSpec &Extent : Object->shape())
    New.Dimensions.push_back({Read(Extent.lbound()), Read(Extent.ubound())});
}

void Entities::describeProcedure(Symbol &New, const semantics::Symbol &Named) {
  New.Intrinsic = Named.attrs().test(Attr::INTRINSIC);
  New.External = New.Is == Symbol::Kind::Procedure && !New.Intrinsic &&
                 semantics::IsExternal(Named);
  New.Pure = semantics::IsPureProcedure(Named);
  New.Elemental = semantics::IsElementalProcedure(Named);

  // `procedure(f) :: g` has no scope of its own. To lend it that of `f` is safe
  // only if no one can take the statements of `f` for its own.
  const semantics::Symbol *Model = semantics::FindSubprogram(Named);
  const auto *Details =
      Model ? Model->detailsIf<semantics::SubprogramDetails>() : nullptr;
  if (Details && Model->scope() && !Details->entryScope() &&
      (Model == &Named || Details->isInterface()))
    New.Interface = &scopeOf(*Model->scope());
}

Scope &Entities::moduleAt(const Path &Names) {
  if (const auto Known = Modules.find(Names); Known != Modules.end())
    return *Known->second;
  Scope &New = Tree.Scopes.emplace_back();
  Modules[Names] = &New;
  New.Name = Names.back();
  New.Is = Names.size() == 1 ? Scope::Kind::Module : Scope::Kind::Submodule;
  New.Parent = Names.size() == 1 ? Tree.File : &moduleAt({Names.front()});
  return New;
}

Scope &Entities::scopeOf(const semantics::Scope &Read) {
  if (const auto Known = Scopes.find(&Read); Known != Scopes.end())
    return *Known->second;
  // These hold components, and the private copies of an OpenMP construct.
  if (Read.IsDerivedType() ||
      (Read.kind() == semantics::Scope::Kind::OtherConstruct &&
       llvm::all_of(Read, [](const auto &Entry) {
         return Entry.second->template has<semantics::HostAssocDetails>();
       })))
    return scopeOf(Read.parent());

  const bool IsModule = Read.kind() == semantics::Scope::Kind::Module;
  Scope &New = IsModule ? moduleAt(pathOf(Read)) : Tree.Scopes.emplace_back();
  Scopes[&Read] = &New;
  New.Is = kindOf(Read);
  if (const semantics::Symbol *Self = Read.symbol()) {
    New.Name = nameOf(*Self);
    New.Recursive = Self->attrs().test(Attr::RECURSIVE);
    if (const auto *Details = Self->detailsIf<semantics::SubprogramDetails>()) {
      New.Self = &symbolOf(*Self);
      if (Details->isFunction())
        New.Result = &symbolOf(Details->result());
      for (const semantics::Symbol *Dummy : Details->dummyArgs())
        New.Dummies.push_back(Dummy ? &symbolOf(*Dummy) : nullptr);
    } else if (!IsModule) {
      New.Self = &symbolOf(*Self);
    }
  }
  if (!IsModule && Read.symbol() && Read.symbol()->IsFromModFile() &&
      Read.parent().IsModule()) {
    Path Names = pathOf(*Read.symbol());
    Names.pop_back();
    New.Parent = &moduleAt(Names);
  } else {
    New.Parent = &scopeOf(Read.parent());
  }
  addNames(New, Read);
  return New;
}

void Entities::addNames(Scope &To, const semantics::Scope &Read) {
  for (const semantics::Symbol &Named : Read.GetSymbols()) {
    const std::string Name = Named.name().ToString();
    if (splitEntityName(Name).size() > 1 || Named.has<semantics::MiscDetails>())
      continue;
    Symbol &Entity = symbolOf(Named);
    To.Names[Name] = &Entity;
    // A scope may add these to what it gets from another.
    Entity.Volatile |= Named.attrs().test(Attr::VOLATILE);
    Entity.Asynchronous |= Named.attrs().test(Attr::ASYNCHRONOUS);
    if (&Named == &Named.GetUltimate() && Entity.Is == Symbol::Kind::Variable &&
        !llvm::is_contained(To.Variables, &Entity))
      To.Variables.push_back(&Entity);
  }
}

Type Entities::typeOf(const semantics::Symbol &Named) {
  return typeOf(evaluate::DynamicType::From(Named));
}

Type Entities::typeOf(const std::optional<evaluate::DynamicType> &Read) {
  if (!Read || Read->IsTypelessIntrinsicArgument())
    return {};
  switch (Read->category()) {
  case common::TypeCategory::Integer:
    return {Category::Integer, Read->kind()};
  case common::TypeCategory::Real:
    return {Category::Real, Read->kind()};
  case common::TypeCategory::Complex:
    return {Category::Complex, Read->kind()};
  case common::TypeCategory::Logical:
    return {Category::Logical, Read->kind()};
  case common::TypeCategory::Character:
    return {Category::Character, Read->kind(), nullptr, false,
            Read->knownLength()};
  case common::TypeCategory::Derived:
    break;
  }
  if (Read->IsUnlimitedPolymorphic())
    return {Category::None, 0, nullptr, !Read->IsAssumedType()};
  return {Category::Derived, 0, &derivedTypeOf(Read->GetDerivedTypeSpec()),
          Read->IsPolymorphic()};
}

const DerivedType &
Entities::derivedTypeOf(const semantics::DerivedTypeSpec &Read) {
  const semantics::Symbol &Named = Read.typeSymbol();
  const semantics::Scope *Members = Named.scope();
  if (const auto Known = Types.find(Members); Known != Types.end())
    return *Known->second;
  DerivedType &New = Tree.Types.emplace_back();
  Types[Members] = &New;

  const auto &Details = Named.get<semantics::DerivedTypeDetails>();
  std::set<const semantics::Symbol *> Seen;
  New.Name = nameOf(Named);
  New.Owner = symbolOf(Named).Owner;
  New.RunsCode = runsCode(Named, Seen);
  // The layout of a DEC structure, which may hold unions, is as little known.
  New.Parameterized =
      !Members || !Details.paramNames().empty() || Details.isDECStructure();
  if (!Members)
    return New;
  for (const auto *Each = Members; Each; Each = Each->GetDerivedTypeParent())
    New.HasBindings |= hasBindings(*Each);
  New.Initialized = Read.HasDefaultInitialization(/*ignoreAllocatable=*/true,
                                                  /*ignorePointer=*/false);
  for (const semantics::SourceName &Name : Details.componentNames()) {
    const semantics::Symbol &Member = *Members->find(Name)->second;
    New.Components.push_back(&symbolOf(Member));
    if (Member.test(Flag::ParentComp))
      New.Extends = typeOf(Member).Derived;
  }
  New.Abstract = Named.attrs().test(Attr::ABSTRACT);
  for (const auto &[Name, Member] : *Members)
    if (const auto *Bound = Member->detailsIf<semantics::ProcBindingDetails>())
      New.Bindings[Name.ToString()] = &symbolOf(Bound->symbol());
  return New;
}

Expr &Entities::mention(const semantics::Symbol &Named) {
  return add(
      {Name{&symbolOf(Named)}, {}, nameOf(Named), typeOf(Named), Named.Rank()});
}

} // namespace shingle::compiler::fortran
