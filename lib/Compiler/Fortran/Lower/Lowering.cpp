/// \file
/// Lowers the whole file at once, and answers from the tables that that leaves.
#include "SiteNames.h"

#include <charconv>
#include <fmt/format.h>

namespace shingle::compiler::fortran {
namespace {

/// Lends the module the places of a source that outlives it.
class BorrowedSources : public SourceMap {
public:
  explicit BorrowedSources(const SourceMap &Own) : Own(Own) {}

  FilePosition resolve(Location At) const override { return Own.resolve(At); }
  bool isBefore(Location Left, Location Right) const override {
    return Own.isBefore(Left, Right);
  }

private:
  const SourceMap &Own;
};

} // namespace

Lowering::Context::Context(const Program &Source)
    : Source(Source), Out(std::make_unique<BorrowedSources>(Source.Text)) {}

Lowering::Lowering(const Program &Source, bool FastMath)
    : State(std::make_unique<Context>(Source)) {
  State->FastMath = FastMath;
  lowerUnits(*State);
}

Lowering::~Lowering() = default;

const Program &Lowering::program() const { return State->Source; }

const ir::Module &Lowering::module() const { return State->Out; }

const ir::Function *Lowering::functionOf(const Scope *Unit) const {
  return State->Named.definitionOf(Unit);
}

const ir::Function *Lowering::functionOf(const Symbol &Procedure) const {
  return State->Named.function(Procedure);
}

const Scope *Lowering::scopeOf(const ir::Function *Defined) const {
  return State->Named.scopeOf(Defined);
}

const Symbol *Lowering::symbolOf(const ir::Function *Callee) const {
  return State->Named.originOf(Callee);
}

const Symbol *Lowering::symbolOf(const ir::Symbol *Variable) const {
  return State->Named.originOf(Variable);
}

bool Lowering::isCaptured(const Symbol &Variable) const {
  return Variable.Is == Symbol::Kind::Variable &&
         State->Named.variable(Variable)->Captured;
}

const ir::Node *Lowering::nodeOf(const Statement *Written) const {
  return valueAt(State->Statements, Written);
}

const Statement *Lowering::statementOf(const ir::Node *N) const {
  for (; N; N = N->Parent)
    if (const Statement *Found = valueAt(State->StatementOrigins, N))
      return Found;
  return nullptr;
}

const Expr *Lowering::exprOf(const ir::Node *N) const {
  return valueAt(State->ExprOrigins, N);
}

const Call *Lowering::callOf(const ir::Node *N) const {
  return valueAt(State->CallOrigins, N);
}

std::unique_ptr<Names> Lowering::namesAt(const ir::Node *N) const {
  const Statement *Written = statementOf(N);
  return std::make_unique<SiteNames>(
      *State, *this, Written ? *Written->In : *scopeOf(ir::functionOf(N)),
      N->At);
}

std::vector<std::string> Lowering::usesFor(std::string_view Text) const {
  std::set<size_t> Numbers;
  for (size_t At = 0; (At = Text.find(ImportPrefix, At)) != Text.npos;) {
    At += ImportPrefix.size();
    size_t Number = 0;
    std::from_chars(Text.data() + At, Text.data() + Text.size(), Number);
    if (Number >= 1 && Number <= State->Imports.size())
      Numbers.insert(Number);
  }
  std::vector<std::string> Lines;
  for (const size_t Number : Numbers) {
    const Symbol &Each = *State->Imports[Number - 1];
    Lines.push_back(fmt::format("use {}, only: {}{} => {}", Each.Owner->Name,
                                ImportPrefix, Number, Each.Name));
  }
  return Lines;
}

} // namespace shingle::compiler::fortran
