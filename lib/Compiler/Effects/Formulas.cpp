/// \file
/// What a formula may be made of is a closed list.
#include "Compiler/Effects/Formulas.h"
#include "Compiler/Effects/ControlFlow.h"

namespace shingle::compiler {
namespace {

bool isRealValue(const ir::Node *N) {
  return N->Ty && !N->Designates && N->Ty->is(ir::TypeKind::Real) &&
         !N->Ty->Complex;
}

/// The compiler may fuse `a * b + c` in one place and not in another.
bool mayBeFused(const ir::Binary &Sum) {
  const auto IsProduct = [](const ir::Node *N) {
    for (N = withoutConversions(N); ir::is<ir::Unary>(N);)
      N = withoutConversions(N->Parts[0]);
    return ir::is<ir::Binary>(N) && isRealValue(N) &&
           ir::get<ir::Binary>(N).Op == ir::BinaryOp::Multiply;
  };
  return (Sum.Op == ir::BinaryOp::Add || Sum.Op == ir::BinaryOp::Subtract) &&
         (IsProduct(Sum.Left) || IsProduct(Sum.Right));
}

/// Whether its result depends on its arguments alone.
bool isMathematical(const ir::LibraryCall &Call) {
  return !contains(Call.Model, [](const ir::Node *N) {
    const auto *Effect = ir::as<ir::Effect>(N);
    return Effect ? Effect->Kind != ir::EffectKind::SetsErrorCode
                  : !ir::is<ir::Sequence, ir::Unknown>(N);
  });
}

/// Gathers the values that a formula reads.
class FormulaReader {
public:
  explicit FormulaReader(Context &C) : C(C) {}

  bool readOperands(const ir::Node *N) {
    const auto *Call = ir::as<ir::LibraryCall>(N);
    const auto *Sum = ir::as<ir::Binary>(N);
    if (Call  ? !isMathematical(*Call)
        : Sum ? mayBeFused(*Sum)
              : !ir::is<ir::Convert, ir::Unary, ir::FullExpression>(N))
      return false;
    return std::ranges::all_of(
        Call ? Call->Arguments : N->Parts,
        [&](const ir::Node *Each) { return read(Each); });
  }

  bool read(const ir::Node *N) {
    if (!N->Designates && N->Ty->isInteger()) {
      const auto Whole = number(C, N);
      return Whole && add(*Whole);
    }
    if (!isRealValue(N))
      return false;
    if (const auto *Named = ir::as<ir::NamedConstant>(N))
      return !Named->Expansion || read(Named->Expansion);
    return ir::is<ir::Real>(N) ||
           (ir::is<ir::Load>(N) ? readLoad(N) : readOperands(N));
  }

  std::vector<Term> Inputs;

private:
  bool add(const Term &Input) {
    Inputs.push_back(Input);
    return Input.counters().empty();
  }

  bool readLoad(const ir::Node *N) {
    const LValue Where = locate(C, N->Parts[0]);
    C.Mem.load(Where, N->Ty, N->At);
    const auto Source = C.Address.rangeOf(Where, N->Ty);
    if (!Where.Name || !Source || N->Parts[0]->Ty->Volatile)
      return false;
    Atom Loaded = *Where.Name;
    Loaded.MayTrap = Where.MayTrap;
    if (!Where.Local || Where.Local->Id.Variable->AddressTaken)
      Loaded.Sources.push_back(*Source);
    return add(makeAtom(std::move(Loaded)));
  }

  Context &C;
};

/// \p Words as an atom, if they give at the site what \p Formula gives here.
AtomRef quoteFormula(Context &C, const ir::Node *Formula,
                     const ir::Node *Words) {
  if (vantage(C).InCallee || !C.Visible.roundsAlike() ||
      contains(Formula, ir::is<ir::Call, ir::Assign, ir::Update>))
    return nullptr;
  FormulaReader Reader(C);
  const EffectSummary Before = C.Run.Tally;
  const bool Closed = dryRun(C, [&] {
    return isRealValue(Formula) ? Reader.read(Formula)
                                : Reader.readOperands(Formula);
  });
  const EffectSummary Done = C.Run.since(Before);
  if (!Closed || Done.hasEffect() || Done.ModifiedReads || Done.Checks ||
      Done.GuardedDivisions)
    return nullptr;
  const auto Text = C.Visible.quote(*Words, vantage(C));
  if (!Text)
    return nullptr;
  Atom Quoted{.Op = {Opcode::Verbatim, *Text},
              .Operands = std::move(Reader.Inputs),
              .ValueType = atomType(Words->Ty),
              .Compound = true};
  // A build may trap on a division by zero, or on a number out of range.
  Quoted.MayTrap = {Trap::Kind::Call, makeAtom(Quoted)->Id};
  return C.Record.evaluated(std::move(Quoted)).atom();
}

Term castFormula(const AtomRef &Formula, const std::string &Name,
                 const ir::Type *To) {
  return makeAtom({.Op = {Opcode::Cast, Name},
                   .Operands = {Formula},
                   .ValueType = atomType(To)});
}

} // namespace

std::optional<Term> roundedValue(Context &C, const ir::Node *N) {
  const auto *Call = ir::as<ir::LibraryCall>(N);
  if (N->Designates || !N->Ty->isInteger() ||
      N->Ty->Digits != ir::IntegerKind::Number || N->Ty->Bits > 64 ||
      std::ranges::none_of(Call ? Call->Arguments : N->Parts, isRealValue))
    return std::nullopt;
  // A conversion that is not written needs a cast, where the language has one.
  const auto Cast = Call || ir::get<ir::Convert>(N).Written
                        ? std::nullopt
                        : C.Visible.spellInteger(*N->Ty);
  const AtomRef Quoted = quoteFormula(C, N, Cast ? N->Parts[0] : N);
  if (!Quoted)
    return std::nullopt;
  return Cast ? castFormula(Quoted, *Cast, N->Ty) : Quoted;
}

std::optional<Term> compareWithFormula(Context &C, const ir::Node *N) {
  using enum ir::BinaryOp;
  const auto &[Op, Left, Right] = ir::get<ir::Binary>(N);
  static const std::map<ir::BinaryOp, Opcode> Relations = {
      {Less, Opcode::Less},
      {LessEqual, Opcode::LessEqual},
      {Greater, Opcode::Greater},
      {GreaterEqual, Opcode::GreaterEqual}};
  const ir::Node *Whole = ir::is<ir::Convert>(Left) ? Left->Parts[0] : nullptr;
  if (!Relations.contains(Op) || !isRealValue(Left) || !Whole ||
      !Whole->Ty->isInteger() || !variableOf(Whole))
    return std::nullopt;
  const ir::Type *Long = C.Program.Basic.Long;
  const auto Variable = dryRun(C, [&] { return number(C, Whole); });
  const auto Cast = C.Visible.spellInteger(*Long);
  const AtomRef Bound = Variable && Cast && !Variable->mayBeHuge()
                            ? quoteFormula(C, Right, Right)
                            : nullptr;
  if (!Bound)
    return std::nullopt;

  // `i < x` is `i < ceil(x)`, and `i <= x` is `i <= floor(x)`, as long as the
  // floating-point type holds all integers up to there.
  const int64_t Exact = int64_t{1} << (Left->Ty->Bytes >= 8 ? 52 : 23);
  const Term Truncated = castFormula(Bound, *Cast, Long);
  const Term Rounded =
      Op == Less || Op == GreaterEqual
          ? Truncated + compare(Truncated, Opcode::Less, Bound)
          : Truncated - compare(Truncated, Opcode::Greater, Bound);
  return compare(*Variable, Relations.at(Op),
                 Rounded.assuming({Truncated, -Exact, Exact}));
}

} // namespace shingle::compiler
