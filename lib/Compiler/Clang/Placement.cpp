/// \file
/// Walks down the statements around a pragma, and up those around a site.
#include "Placement.h"

using namespace clang;

namespace shingle::compiler {
namespace {

bool hasLabels(const Stmt *Block) {
  return llvm::any_of(Block->children(), [](const Stmt *Part) {
    return isa<LabelStmt, SwitchCase>(Part);
  });
}

bool declaresObject(const Stmt *S) {
  const auto *Declarations = dyn_cast_or_null<DeclStmt>(S);
  return Declarations && llvm::any_of(Declarations->decls(), [](const Decl *D) {
           const auto *Variable = dyn_cast<VarDecl>(D);
           return Variable && Variable->hasLocalStorage() &&
                  (Variable->getType().isDestructedType() ||
                   Variable->getType()->isReferenceType());
         });
}

/// Moves a site's variable up, so that no jump passes it. An
/// exception must end the site before its buffers, and before a handler runs.
/// So this is the nearest place that C++ lets no jump pass: the start of a
/// `try` block, of the scope of an object with a destructor, or of the
/// function.
void hoist(const Source &Text, const StatementPath &Home, Site &Made) {
  const Stmt *Body = *llvm::find_if(Home.Path, llvm::IsaPred<CompoundStmt>);
  for (size_t I = Home.Path.size() - 1; I > 0; --I) {
    const Stmt *Inner = Home.Path[I], *Outer = Home.Path[I - 1];
    const auto *Block = dyn_cast<CompoundStmt>(Outer);
    const auto Parts = partsOf(Outer);
    for (const Stmt *Earlier : llvm::reverse(
             llvm::make_range(Parts.begin(), llvm::find(Parts, Inner)))) {
      if (!declaresObject(Earlier) || isa<SwitchStmt>(Outer))
        continue;
      const auto Found = Text.statement(Block ? Earlier : Inner);
      if (!Found)
        continue;
      if (Block) {
        Made.HoistTo = Found->End;
      } else if (Inner != Home.statement()) {
        Made.HoistTo = Found->Begin;
        Made.HoistEnd = Found->End;
      }
      return;
    }
    if (Block && Block->getLBracLoc().isFileID() &&
        (Block == Body || isa<CXXTryStmt, CXXCatchStmt>(Home.Path[I - 2]))) {
      Made.HoistTo = encode(Block->getLBracLoc().getLocWithOffset(1));
      return;
    }
  }
}

/// Whether the pragma's file is included twice, and yields it each time. One
/// rewritten text would have to serve both.
bool isRepeated(const SourceManager &SM, const Mark &Pragma,
                const std::vector<Mark> &All) {
  const auto Own = SM.getDecomposedExpansionLoc(decode(Pragma.At));
  return llvm::any_of(All, [&](const Mark &Each) {
    const auto [File, Offset] = SM.getDecomposedExpansionLoc(decode(Each.At));
    return File != Own.first && Offset == Own.second &&
           SM.getFileEntryForID(File) == SM.getFileEntryForID(Own.first);
  });
}

/// Whether \p Declared is a C++ header's function that this file does not use.
/// Its inspectors would make the linker ask for all that it names.
bool isIdle(const Program &TU, const Decl *Declared, const Mark &Pragma) {
  const auto *Function = dyn_cast<FunctionDecl>(Declared);
  return Function && TU.Context.getLangOpts().CPlusPlus &&
         Pragma.Settings.Match.empty() && !Function->isUsed() &&
         !Function->isTemplated() && !Function->isTemplateInstantiation() &&
         (Function->isInlined() || !Function->isExternallyVisible()) &&
         !TU.Context.getSourceManager().isInMainFile(decode(Pragma.At));
}

} // namespace

const Stmt *statementAfter(const Source &Text, const Stmt *Body,
                           SourceLocation At) {
  StatementPath Where{nullptr, {Body}};
  while (true) {
    const auto Parts = partsOf(Where.statement());
    const auto EndsLater = [&](const Stmt *Part) {
      const auto Whole = isa<Expr>(Part) ? std::nullopt : Text.statement(Part);
      return Text.isBefore(At,
                           Whole ? decode(Whole->End) : Part->getEndLoc()) ||
             Text.contains(Part->getSourceRange(), At);
    };
    // Only a block is sure to have its parts in the order of the text.
    const auto *Next =
        isa<CompoundStmt>(Where.statement())
            ? llvm::partition_point(Parts, std::not_fn(EndsLater))
            : llvm::find_if(Parts, EndsLater);
    if (Next == Parts.end())
      return nullptr;
    const Stmt *Around = Where.statement();
    const auto *If = dyn_cast<IfStmt>(Around);
    const bool IsStatement =
        isa<CompoundStmt, CXXTryStmt, CXXCatchStmt, AttributedStmt,
            OMPExecutableDirective>(Around) ||
        (If ? *Next == If->getThen() || *Next == If->getElse()
            : !isa<Expr, DeclStmt, ReturnStmt>(Around) &&
                  *Next == bodyOf(Around));
    if (!IsStatement)
      return nullptr;
    Where.Path.push_back(*Next);
    if (Text.isBefore((*Next)->getBeginLoc(), At))
      continue;
    // A loop's hints go with it, though they stand above the pragma.
    while (isa<AttributedStmt>(Where.parent()))
      Where.Path.pop_back();
    return Where.statement();
  }
}

bool isLeftAlone(const Program &TU, const FunctionDecl *Function,
                 const Mark &Pragma, const std::vector<Mark> &All) {
  return isIdle(TU, Function, Pragma) ||
         isRepeated(TU.Context.getSourceManager(), Pragma, All);
}

Verdict unplaced(const Program &TU, const Mark &Pragma,
                 const std::vector<Mark> &All) {
  if (TU.Context.getSourceManager().isInSystemHeader(decode(Pragma.At)))
    return {Pragma.At, "",
            Refusal{Reason::Unsupported, Pragma.At,
                    "a system header is never edited",
                    "name its folder with '-I' in place of '-isystem'"},
            Verdict::Kind::Loop, !Pragma.Settings.Match.empty()};
  if (isRepeated(TU.Context.getSourceManager(), Pragma, All))
    return {Pragma.At, "",
            Refusal{Reason::Unsupported, Pragma.At,
                    "its file is included more than once",
                    "move the site into a function that is defined once, and "
                    "call that"},
            Verdict::Kind::Loop, !Pragma.Settings.Match.empty()};
  // Templates are edited for their instantiations, so one without any is not.
  bool InTemplate = false, Idle = false;
  const std::function<void(const DeclContext *)> Search =
      [&](const DeclContext *Context) {
        for (const Decl *D : Context->decls()) {
          if (!TU.Text.contains(D->getSourceRange(), decode(Pragma.At)))
            continue;
          InTemplate |= D->isTemplated();
          Idle |= isIdle(TU, D, Pragma);
          if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(D))
            Search(cast<DeclContext>(D));
        }
      };
  Search(TU.Context.getTranslationUnitDecl());
  if (Idle)
    return {Pragma.At, "nothing to do, as this file does not use the function"};
  if (InTemplate &&
      !TU.Context.getSourceManager().isInMainFile(decode(Pragma.At)))
    return {Pragma.At,
            "nothing to do, as this file does not instantiate the template"};
  if (InTemplate)
    return {Pragma.At, "",
            Refusal{Reason::Template, Pragma.At,
                    "this file does not instantiate the template",
                    "instantiate it here, or remove the pragma"}};
  return {Pragma.At, "",
          Refusal{Reason::NoLoop, Pragma.At, "no statement follows the pragma",
                  "put it right above a loop or an MPI call"},
          Verdict::Kind::Loop, !Pragma.Settings.Match.empty()};
}

void hoistPastJumps(const Program &TU, const StatementPath &Home, Site &Made) {
  const bool AmongCases =
      llvm::any_of(Home.Path, llvm::IsaPred<SwitchStmt>) &&
      (hasLabels(Home.parent()) || isa<SwitchCase>(Home.parent()));
  if (AmongCases || TU.File.WithLabels.contains(Home.Function))
    hoist(TU.Text, Home, Made);
}

} // namespace shingle::compiler
