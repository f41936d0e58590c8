/// \file
/// Finds the names that the statements take from their function.
#include "Interior.h"

#include "Locations.h"
#include "PlaceOfCopy.h"
#include "Syntax.h"

#include "clang/AST/StmtOpenMP.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace shingle::compiler {
namespace {

class Outliner {
public:
  Outliner(Lowering &L, const InteriorRequest &Asked)
      : L(L), Asked(Asked), Context(L.TU.Context), Text(L.TU.Text),
        Function(L.Declared.origin<FunctionDecl>(*functionOf(Asked.Start))),
        Start(written(Asked.Start)->getBeginLoc()),
        IsCxx(Context.getLangOpts().CPlusPlus) {
    Made.InHeader = !Context.getSourceManager().isInMainFile(Start);
  }

  OrRefusal<Interior> run() {
    if (const auto Refused = checkPlaceOfCopy(L, Asked))
      return *Refused;
    for (const ir::Node *Each : Asked.Statements)
      findUses(written(Each));
    if (!Hidden.empty())
      return refusal(
          "'" + Hidden +
              "' has another meaning here than at the top of the time loop",
          "rename the variable that the loop's body declares");
    for (const VarDecl *Each : Lengths)
      if (!isSteady(Each))
        return cannotHand(Each);
    if (!IsCxx) {
      Made.Place = encode(Function->getBody()->getEndLoc().getLocWithOffset(1));
      repeatLocalTypes();
      for (const VarDecl *Each : llvm::make_first_range(Uses))
        noteName(Each);
      if (!Twice.empty())
        return refusal("'" + Twice +
                           "' is declared in two scopes around the site",
                       "rename one of them");
      if (HasOtherTypes)
        return refusal("a local type cannot be declared again for a copy of "
                       "the loop",
                       "move the loop into a function, and call that");
    }
    for (const auto &[Variable, Places] : Uses)
      if (!(IsCxx ? capture(Variable) : pass(Variable, Places)))
        return cannotHand(Variable);
    return Made;
  }

private:
  const Stmt *written(const ir::Node *N) const {
    return L.Origins.at(N).Written;
  }
  Refusal refusal(std::string Message, std::string Remedy) const {
    return {Reason::Unsupported, Asked.Start->At, std::move(Message),
            std::move(Remedy)};
  }

  Refusal cannotHand(const VarDecl *Variable) const {
    return refusal("'" + Variable->getNameAsString() +
                       "' cannot be handed to a copy of the loop",
                   "move the loop into a function, and call that");
  }

  /// Whether the copy can know the value of \p Length: no code that it leaves
  /// out may change that.
  bool isSteady(const VarDecl *Length) const {
    const ir::Symbol *Named = L.Declared.symbol(Length);
    ir::Nodes LeftOut = Asked.Omitted;
    const ir::Nodes &Row = Asked.Start->Parent->Parts;
    for (auto Each = Asked.TimeLoop ? Row.begin()
                                    : llvm::find(Row, Asked.Start);
         Each != Row.end() &&
         (Asked.TimeLoop || *Each != Asked.Statements.back());
         ++Each)
      if (!llvm::is_contained(Asked.Statements, *Each))
        LeftOut.push_back(*Each);
    return (isRegister(Named) || Named->Ty->Const) &&
           llvm::none_of(LeftOut, [&](const ir::Node *Each) {
             return assignedIn(Each).contains(Named);
           });
  }

  /// Whether \p Object is written as a variable-length array of numbers.
  static bool isPlainVla(const DeclaratorDecl *Object) {
    const Type *Part = Object->getType().getTypePtr();
    while (const auto *Array = dyn_cast<ArrayType>(Part))
      Part = Array->getElementType().getTypePtr();
    return Object->getType()->isVariablyModifiedType() &&
           isa<BuiltinType>(Part);
  }

  /// The types that \p S itself spells.
  static std::vector<const TypeSourceInfo *> typesIn(const Stmt *S) {
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(S))
      return {Cast->getTypeInfoAsWritten()};
    if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(S))
      return {Literal->getTypeSourceInfo()};
    if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S);
        Size && Size->isArgumentType())
      return {Size->getArgumentTypeInfo()};
    std::vector<const TypeSourceInfo *> Types;
    if (const auto *Group = dyn_cast<DeclStmt>(S))
      for (const Decl *Each : Group->decls()) {
        // The lengths of an array that is declared are analysed with it.
        if (const auto *Object = dyn_cast<DeclaratorDecl>(Each);
            Object && !isPlainVla(Object))
          Types.push_back(Object->getTypeSourceInfo());
        else if (const auto *Alias = dyn_cast<TypedefNameDecl>(Each))
          Types.push_back(Alias->getTypeSourceInfo());
      }
    return Types;
  }

  /// The expressions within \p Type, which are no children of any statement.
  /// The variables in its lengths go to Lengths.
  std::vector<const Expr *> expressionsIn(const TypeSourceInfo *Type) {
    std::vector<const Expr *> Found;
    for (TypeLoc Part = Type ? Type->getTypeLoc() : TypeLoc(); Part;) {
      if (const auto Like = Part.getAs<TypeOfExprTypeLoc>())
        Found.push_back(Like.getUnderlyingExpr());
      if (const auto Array = Part.getAs<ArrayTypeLoc>())
        Found.push_back(Array.getSizeExpr());
      if (const auto Array = Part.getAs<VariableArrayTypeLoc>();
          Array && Array.getSizeExpr())
        walk(Array.getSizeExpr(), [&](const Stmt *S) {
          const auto *Name = dyn_cast<DeclRefExpr>(S);
          if (const auto *Variable =
                  Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
              Variable && Variable->hasLocalStorage())
            Lengths.insert(Variable);
          return true;
        });
      const auto Same = Part.getAs<TypeOfTypeLoc>();
      Part = Same ? Same.getUnmodifiedTInfo()->getTypeLoc()
                  : Part.getNextTypeLoc();
    }
    return Found;
  }

  void noteItems(const OMPClause *Clause) {
    if (Clause->isImplicit() ||
        isa<OMPSharedClause, OMPIfClause, OMPNumThreadsClause,
            OMPScheduleClause>(Clause))
      return;
    for (const Stmt *Item : Clause->children())
      if (Item)
        walk(Item, [&](const Stmt *S) {
          if (const auto *Name = dyn_cast<DeclRefExpr>(S))
            Items[Name->getDecl()].push_back(
                isa<OMPReductionClause>(Clause) && S == Item &&
                        Name->getType()->isArithmeticType()
                    ? Name
                    : nullptr);
          return true;
        });
  }

  /// The copy stands at the site, where a variable of the time loop's body may
  /// hide a name that \p Use takes from outside that loop.
  void noteIfHidden(const Stmt *Use) {
    const auto *Name = dyn_cast<DeclRefExpr>(Use);
    const auto *Part = dyn_cast<MemberExpr>(Use);
    const ValueDecl *Meant = Name ? Name->getDecl()
                             : Part && Part->isImplicitAccess()
                                 ? Part->getMemberDecl()
                                 : nullptr;
    const auto *Body = cast<CompoundStmt>(written(Asked.Start->Parent));
    if (!Meant || (Text.isBefore(Body->getBeginLoc(), Meant->getLocation()) &&
                   Text.isBefore(Meant->getLocation(), Body->getEndLoc())))
      return;
    for (const Stmt *Each : Body->body())
      if (const auto *Group = dyn_cast<DeclStmt>(Each))
        for (const Decl *Declared : Group->decls())
          if (const auto *Own = dyn_cast<NamedDecl>(Declared);
              Own && Own->getDeclName() == Meant->getDeclName() &&
              Text.isBefore(Own->getLocation(), Start))
            Hidden = Own->getNameAsString();
  }

  void findUses(const Stmt *Root) {
    // The next iteration declares the variables of a time loop's body anew.
    const SourceLocation Outside =
        Text.isBefore(Root->getBeginLoc(), Start)
            ? written(Asked.Start->Parent)->getBeginLoc()
            : Start;
    const auto Note = [&](const Stmt *S, bool InClause) {
      if (Asked.TimeLoop)
        noteIfHidden(S);
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      if (Name && isa<FunctionDecl>(Name->getDecl()))
        Called.insert(Name->getDecl()->getCanonicalDecl());
      const auto *Variable =
          Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
      if (!Variable || Variable->isImplicit() ||
          !Variable->getParentFunctionOrMethod() ||
          !Text.isBefore(Variable->getLocation(), Outside))
        return;
      std::vector<const DeclRefExpr *> &Places = Uses[Variable];
      if (!InClause && !llvm::is_contained(Places, Name))
        Places.push_back(Name);
    };
    // What `sizeof` and the clauses name must be declared too.
    const std::function<void(const Stmt *, bool)> Visit = [&](const Stmt *S,
                                                              bool InClause) {
      if (!S || llvm::any_of(Asked.Omitted, [&](const ir::Node *Each) {
            return written(Each) == S;
          }))
        return;
      Note(S, InClause);
      for (const TypeSourceInfo *Type : typesIn(S))
        for (const Expr *Part : expressionsIn(Type))
          Visit(Part, InClause);
      if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S)) {
        for (const OMPClause *Clause : Directive->clauses())
          noteItems(Clause);
        for (const OMPClause *Clause : Directive->clauses())
          for (const Stmt *Part : Clause->children())
            if (const auto *Held = dyn_cast_or_null<OMPCapturedExprDecl>(
                    Part ? variableOf(cast<Expr>(Part)) : nullptr))
              Visit(Held->getInit(), false);
            else if (!Clause->isImplicit())
              Visit(Part,
                    !isa<OMPIfClause, OMPNumThreadsClause, OMPScheduleClause>(
                        Clause));
        return Visit(Directive->hasAssociatedStmt() ? Directive->getRawStmt()
                                                    : nullptr,
                     false);
      }
      for (const Stmt *Part : S->children())
        Visit(Part, InClause);
    };
    Visit(Root, false);
  }

  bool capture(const VarDecl *Variable) {
    const ir::Symbol *Named = L.Declared.symbol(Variable);
    if (Variable->getType()->isVariablyModifiedType())
      return false;
    if (Asked.Fresh.contains(Named) && !Named->Ty->Const)
      Made.Declarations.push_back("__typeof__(" + Named->Name + ") " +
                                  Named->Name + ";");
    else if (Asked.Copied.contains(Named) && !Named->CompileTime)
      Made.Closure.push_back(Named->Name);
    return true;
  }

  /// The function declares all names in one scope, where they must differ.
  void noteName(const Decl *Declared) {
    const auto *Named = dyn_cast<NamedDecl>(Declared);
    if (Named && Named->getIdentifier()) {
      const Decl *&First =
          (isa<TagDecl>(Named) ? Tags : Ordinary)[Named->getName()];
      if (First && First != Named->getCanonicalDecl())
        Twice = Named->getName();
      First = Named->getCanonicalDecl();
    }
    if (const auto *Tag = dyn_cast<TagDecl>(Declared))
      for (const Decl *Member : Tag->decls())
        if (isa<EnumConstantDecl, TagDecl>(Member))
          noteName(Member);
  }

  /// The types and enumerations that the function has declared by the site.
  void repeatLocalTypes() {
    for (const ir::Node *Around : pathTo(Asked.Start))
      for (const ir::Node *Each :
           ir::is<ir::Block>(Around) ? Around->Parts : ir::Nodes()) {
        if (isWithin(Asked.Start, Each))
          break;
        const auto *Group = dyn_cast<DeclStmt>(written(Each));
        const auto Words =
            Group ? Text.text(Group->getSourceRange()) : std::nullopt;
        if (Words && llvm::none_of(Group->decls(), [](const Decl *D) {
              const auto *Alias = dyn_cast<TypedefNameDecl>(D);
              return isa<VarDecl>(D) ||
                     (Alias &&
                      Alias->getUnderlyingType()->isVariablyModifiedType());
            })) {
          Made.Declarations.push_back(*Words);
          for (const Decl *Declared : Group->decls())
            noteName(Declared);
        } else if (Group) {
          for (const Decl *Declared : Group->decls())
            HasOtherTypes |=
                isa<FunctionDecl>(Declared)
                    ? Called.contains(Declared->getCanonicalDecl())
                    : !isa<VarDecl>(Declared) && !repeatTag(Declared);
        }
      }
  }

  /// For one that shares its statement with a variable, as in `enum { A } a;`.
  bool repeatTag(const Decl *Declared) {
    const auto *Tag = dyn_cast<TagDecl>(Declared);
    const auto Words = Tag && !Tag->hasAttrs()
                           ? Text.text(Tag->getSourceRange())
                           : std::nullopt;
    if (!Words)
      return false;
    Made.Declarations.push_back(
        Tag->getIdentifier() || Tag->isEnum()
            ? *Words + ";"
            : "typedef " + *Words + " shingle_type_" +
                  std::to_string(Made.Declarations.size()) + ";");
    noteName(Tag);
    return true;
  }

  /// Adds \p Value to the closure, and gives it as the function sees it.
  std::string give(const std::string &Value) {
    Made.Closure.push_back("(shingle_int)" + Value);
    return Interior::ClosureName +
           ("[" + std::to_string(Made.Closure.size() - 1) + "]");
  }

  /// \p Type for the function, where \p Sample is an object of it at the site.
  std::string spell(QualType Type, const std::string &Sample) {
    if (!Type->isVariablyModifiedType())
      return "__typeof__(" + Type.getAsString(Context.getPrintingPolicy()) +
             ")";
    const std::string First = Sample + "[0]";
    if (Type->isPointerType())
      return "__typeof__(" + spell(Type->getPointeeType(), First) + " *)";
    const std::string Length =
        give("(sizeof " + Sample + " / sizeof " + First + ")");
    return "__typeof__(" +
           spell(Context.getAsArrayType(Type)->getElementType(), First) + "[" +
           Length + "])";
  }

  bool pass(const VarDecl *Variable,
            const std::vector<const DeclRefExpr *> &Places) {
    const ir::Symbol *Named = L.Declared.symbol(Variable);
    const std::string &Name = Named->Name;
    const auto Declare = [&](const std::string &Words) {
      Made.Declarations.push_back(Words + ";");
      return true;
    };
    const std::string Type = spell(Variable->getType(), Name);
    if (Named->ThreadLocal || StringRef(Type).contains("(unnamed") ||
        StringRef(Type).contains("(anonymous") ||
        StringRef(Type).drop_front(10).contains("typeof ("))
      return false;
    const bool IsLength = Lengths.contains(Variable) && isRegister(Named),
               IsCopied = IsLength || Asked.Copied.contains(Named);
    if (!IsLength &&
        (Asked.Fresh.contains(Named) || (!IsCopied && isRegister(Named))))
      return Declare(Type + " " + Name);
    if (IsCopied && Named->Ty->is(ir::TypeKind::Real))
      return Declare(Type + " " + Name + " = *(" + Type + " *)" +
                     give("&(__typeof__(" + Name + ")){" + Name + "}"));
    if (IsCopied && Named->Ty->Bytes <= 8)
      return Declare(Type + " " + Name + " = " +
                     (Named->Ty->isPointer() ? "(void *)" : "(" + Type + ")") +
                     give(Name));
    if (IsCopied || Variable->getStorageClass() == SC_Register)
      return false;
    const std::string Address = give("&" + Name);
    if (Asked.OnlyLoaded.contains(Named))
      return Declare(Type + " " + Name + " = *(" + Type + " *)" + Address);
    const auto IsEditable = [&](const DeclRefExpr *Each) {
      return Each && Text.span(Each->getSourceRange()) &&
             Context.getSourceManager().getSpellingLoc(Each->getLocation()) ==
                 decode(Text.span(Each->getSourceRange())->Begin);
    };
    // A clause would apply to the pointer, unless it can take a section.
    const std::vector<const DeclRefExpr *> &InClauses = Items[Variable];
    if (!llvm::all_of(InClauses, IsEditable))
      return false;
    if (llvm::all_of(Places, IsEditable)) {
      for (const DeclRefExpr *Each : InClauses)
        Made.Reduced.push_back(*Text.span(Each->getSourceRange()));
      for (const DeclRefExpr *Each : Places)
        Made.Indirect.push_back(*Text.span(Each->getSourceRange()));
      return Declare(Type + (InClauses.empty() ? " *const " : " *") + Name +
                     " = (void *)" + Address);
    }
    // A macro names it, which is fine for an array that is only subscripted.
    return Named->Ty->isArray() && onlyDecays(Variable, Places.size()) &&
           Declare("__typeof__(**(" + Type + " *)0) *const " + Name +
                   " = (void *)" + Address);
  }

  bool onlyDecays(const VarDecl *Array, size_t Places) const {
    size_t Decays = 0;
    for (const ir::Node *Each : Asked.Statements)
      ir::walk(Each, [&](const ir::Node *N) {
        const auto *Cast = ir::as<ir::Convert>(N);
        Decays += Cast && Cast->How == ir::Conversion::Decay &&
                  variableOf(Cast->Operand) == L.Declared.symbol(Array);
        return !llvm::is_contained(Asked.Omitted, N) &&
               !ir::is<ir::NamedConstant>(N);
      });
    return Decays == Places;
  }

  Lowering &L;
  const InteriorRequest &Asked;
  const ASTContext &Context;
  const Source &Text;
  const FunctionDecl *const Function;
  const SourceLocation Start;
  const bool IsCxx;

  llvm::MapVector<const VarDecl *, std::vector<const DeclRefExpr *>> Uses;
  /// The variables that the lengths of arrays are computed from.
  llvm::SetVector<const VarDecl *> Lengths;
  /// Where OpenMP clauses give threads their own copies of each variable. A
  /// place is null unless it is a number in a `reduction`.
  llvm::DenseMap<const Decl *, std::vector<const DeclRefExpr *>> Items;
  llvm::StringMap<const Decl *> Tags, Ordinary;
  /// The functions that the statements name.
  llvm::SmallPtrSet<const Decl *, 8> Called;
  /// A name that has two meanings, and one that has another at the site.
  std::string Twice, Hidden;
  /// The function declares a type that cannot be declared again by itself.
  bool HasOtherTypes = false;
  Interior Made;
};

} // namespace

OrRefusal<Interior> outlineInterior(Lowering &L, const InteriorRequest &Asked) {
  return Outliner(L, Asked).run();
}

} // namespace shingle::compiler
