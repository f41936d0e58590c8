/// \file
/// A clause is evaluated at each call, in the variables that are in scope
/// there.
#include "Compiler/Effects/Sections.h"
#include "Compiler/Effects/Containers.h"
#include "Support/Scoped.h"

#include <cstdlib>

namespace shingle::compiler {
namespace {

/// What an expression of a clause stands for.
struct Meaning {
  /// Null after an error.
  const ir::Type *Ty = nullptr;
  /// The object, if it designates one. Otherwise it has the value Held.
  std::optional<LValue> Where = {};
  Value Held = {};
  /// Held is a pointer, and Ty what that points at.
  bool PointsAt = false;
};

bool mentions(const ClauseExpr &E,
              const std::function<bool(const std::string &)> &Wanted) {
  return (E.Form == ClauseExpr::Kind::Name && Wanted(E.Token.Text)) ||
         std::ranges::any_of(E.Operands, [&](const ClauseExpr &Operand) {
           return mentions(Operand, Wanted);
         });
}

const ir::Field *findField(const ir::Type *Ty, const std::string &Name) {
  if (!Ty->Layout)
    return nullptr;
  for (const ir::Field *Field : Ty->Layout->Fields)
    if (Field->Name == Name)
      return Field;
  for (const ir::Type *Base : Ty->Layout->Bases)
    if (const ir::Field *Field = findField(Base, Name))
      return Field;
  return nullptr;
}

class SectionEvaluator {
public:
  explicit SectionEvaluator(Context &C) : C(C) {}

  void apply(const Section &Range, Access::Kind Mode) {
    if (const ir::Node *Code = C.Visible.touching(
            Range, Mode == Access::Kind::Write,
            C.Where.StripLoop ? C.Code.Strips.Loops[*C.Where.StripLoop].Loop
                              : nullptr))
      return execute(C, Code);
    const Location At = Range.Base.Token.At;
    const Scoped Kept(C.Now.Guards, C.Now.Guards);
    Meaning Whole = meaningOf(Range.Base);
    for (const auto &[First, Length] : Range.Ranges) {
      const Meaning Elements = elementsOf(Whole, At);
      if (!Elements.Ty)
        return;
      const auto Start = numberOf(First);
      const Term Index = C.Run.forEach(numberOf(Length));
      Whole = {Elements.Ty,
               C.Address.advance(Elements.Held.pointee(), Elements.Ty,
                                 Start ? std::optional(*Start + Index)
                                       : std::nullopt)};
    }
    if (Range.Ranges.empty() && Whole.Ty &&
        (Whole.PointsAt || Whole.Ty->isPointer()))
      fail(At, "the clause names a pointer without a length",
           "write it as a section, such as '" + Range.Base.Token.Text +
               "[0:n]'");
    if (Whole.Where)
      touchContents(C, Mode, *Whole.Where, Whole.Ty, At);
  }

private:
  Meaning fail(Location At, std::string Message, std::string Remedy) {
    C.Run.refuse(Reason::UnknownCallee, At, std::move(Message),
                 std::move(Remedy));
    return {};
  }

  Meaning integer(std::optional<Term> Number) const {
    return {C.Program.Basic.Long, std::nullopt, {.Int = std::move(Number)}};
  }

  Meaning lookUp(const PragmaToken &Name) {
    const std::vector<Frame> &Frames = C.Run.Frames;
    const LValue &Self = Frames[0].Self;
    if (Name.Text == "this" && Self.Base)
      return {Self.Ty, std::nullopt, Value::to(Self), true};
    // The loop may be in a callee, whose names come first.
    for (const size_t Depth :
         {C.Where.StripLoop ? C.Where.StripFrame : 0, size_t{0}})
      for (size_t I = Frames[Depth].Variables.size(); I-- > 0;)
        if (const ir::Symbol *Variable = Frames[Depth].Variables[I];
            Variable->Name == Name.Text)
          return {Variable->Ty->referred(), C.Vars.locate(Variable)};

    const Names::Meaning Found = C.Visible.lookUp(Name.Text);
    if (const auto *Object = std::get_if<const ir::Node *>(&Found))
      return {(*Object)->Ty, locate(C, *Object)};
    if (const auto *Field = std::get_if<const ir::Field *>(&Found))
      return {(*Field)->Ty->referred(), C.Mem.field(Self, *Field, Name.At)};
    if (std::holds_alternative<Names::Enumerator>(Found))
      return {C.Program.Basic.Int,
              std::nullopt,
              {.Int = makeAtom({.Op = {Opcode::Verbatim, Name.Text},
                                .ValueType = Atom::Type::Int})}};
    return fail(Name.At,
                "the clause names '" + Name.Text +
                    "', which is not in scope at the call",
                "write the clause in terms of the loop variable and of names "
                "declared above the pragma");
  }

  /// A pointer to the first element of an array, a pointer or a container.
  Meaning elementsOf(const Meaning &Array, Location At) {
    if (!Array.Ty || Array.PointsAt)
      return Array;
    const auto Pointing = [](const ir::Type *Element, Value First) {
      return Meaning{Element, std::nullopt, std::move(First), true};
    };
    if (Array.Where && Array.Ty->isPointer())
      return Pointing(Array.Ty->Element,
                      C.Mem.load(*Array.Where, Array.Ty, At));
    if (Array.Where && Array.Ty->isArray())
      return Pointing(Array.Ty->Element, Value::to(C.Address.firstElement(
                                             *Array.Where, Array.Ty->Element)));
    if (Array.Where && hasRow(Array.Ty))
      return Pointing(Array.Ty->Layout->ElementPointer->Element,
                      rowOf(C, *Array.Where, Array.Ty, At));
    return fail(At,
                "the clause subscripts something of type '" +
                    C.Visible.describe(*Array.Ty) + "'",
                "name an array, a pointer, a vector or a span");
  }

  std::optional<Term> numberOf(const ClauseExpr &E) {
    const Meaning Found = meaningOf(E);
    if (!Found.Ty)
      return std::nullopt;
    return C.Integers.exact(
        (Found.Where ? C.Mem.load(*Found.Where, Found.Ty, E.Token.At)
                     : Found.Held)
            .Int,
        Found.PointsAt ? C.Program.Basic.Long : Found.Ty);
  }

  Meaning literal(const PragmaToken &Token) const {
    char *End = nullptr;
    errno = 0;
    const int64_t Digits = std::strtoll(Token.Text.c_str(), &End, 0);
    if (errno || std::string_view(End).find_first_not_of("uUlL") !=
                     std::string_view::npos)
      return integer(std::nullopt);
    return integer(Token.Macro.empty()
                       ? Term(Digits)
                       : makeAtom({.Op = {Opcode::Verbatim, Token.Macro},
                                   .ValueType = Atom::Type::Int,
                                   .NonNegative = true}));
  }

  Meaning arithmetic(const ClauseExpr &E) {
    using enum ir::BinaryOp;
    static const std::map<std::string, ir::BinaryOp> Operators = {
        {"+", Add},
        {"-", Subtract},
        {"*", Multiply},
        {"/", Divide},
        {"%", Remainder}};
    const auto Left = numberOf(E.Operands[0]), Right = numberOf(E.Operands[1]);
    return integer(Left && Right
                       ? C.Integers.apply(Operators.at(E.Token.Text), *Left,
                                          *Right, C.Program.Basic.Long)
                       : std::nullopt);
  }

  Meaning meaningOf(const ClauseExpr &E) {
    using enum ClauseExpr::Kind;
    const PragmaToken &Token = E.Token;
    if (E.Form == Name)
      return lookUp(Token);
    if (E.Form == Number)
      return literal(Token);
    if (E.Form == Binary)
      return arithmetic(E);

    const Meaning Base = meaningOf(E.Operands[0]);
    if (!Base.Ty)
      return {};
    if (E.Form == Member) {
      if (const ir::Field *Field =
              Base.Where ? findField(Base.Ty, Token.Text) : nullptr)
        return {Field->Ty->referred(),
                C.Mem.field(*Base.Where, Field, Token.At)};
    } else if (E.Form == Subscript || Token.Text == "data" ||
               Token.Text == "size" || Token.Text == "get") {
      const Meaning First = elementsOf(Base, Token.At);
      if (!First.Ty || E.Form == Method)
        return Token.Text == "size" ? integer(First.Held.Int) : First;
      return {First.Ty, C.Address.advance(
                            C.Address.viewAs(First.Held.pointee(), First.Ty),
                            First.Ty, numberOf(E.Operands[1]))};
    }
    return fail(Token.At, "the clause cannot use '" + Token.Text + "'",
                "a clause may use fields, 'size()' and 'data()'; put anything "
                "else in a variable above the pragma");
  }

  Context &C;
};

/// Whether \p Word has a meaning only within the strip loops.
bool isOfLoop(const Context &C, const std::string &Word) {
  const auto IsWord = [&](const ir::Node *N) {
    return ir::is<ir::Variable>(N) && variableOf(N)->Name == Word;
  };
  const auto Steps = [&](const ir::Node *N) {
    const auto *For = ir::as<ir::Loop>(N);
    return For && For->Kind == ir::LoopKind::For && contains(For->Step, IsWord);
  };
  return std::ranges::any_of(C.Code.Strips.Loops,
                             [&](const StripLoop &Each) {
                               return contains(Each.Loop, Steps);
                             }) ||
         (Word != "this" &&
          std::holds_alternative<std::monostate>(C.Visible.lookUp(Word)));
}

bool appliesHere(const Context &C, const Section &Each) {
  const auto Varies = [&](const ClauseExpr &E) {
    return mentions(E,
                    [&](const std::string &Word) { return isOfLoop(C, Word); });
  };
  return C.Where.Iterating ||
         (!Varies(Each.Base) &&
          std::ranges::none_of(Each.Ranges, [&](const Section::Range &Range) {
            return Varies(Range.First) || Varies(Range.Length);
          }));
}

/// The memory of \p Listed. What finding it loads stays among the accesses.
std::vector<Access> memoryOf(Context &C, const std::vector<Section> &Listed) {
  std::vector<Access> &Accesses = C.Record.Found.Accesses, Named;
  const auto Writes = [](const Access &Each) {
    return Each.Mode == Access::Kind::Write;
  };
  assert(std::ranges::none_of(Accesses, Writes));
  for (const Section &Each : Listed) {
    SectionEvaluator(C).apply(Each, Access::Kind::Write);
    const size_t Before = Named.size();
    std::ranges::copy_if(Accesses, std::back_inserter(Named), Writes);
    std::erase_if(Accesses, Writes);
    if (Named.size() == Before ||
        std::ranges::any_of(Named,
                            [](const Access &Part) { return !Part.Exact; }))
      C.Run.refuse(Reason::UnknownWrite, Each.Base.Token.At,
                   "the clause names no array whose extent is known at the "
                   "pragma",
                   "name an array, or a section with its length");
  }
  return Named;
}

} // namespace

void noteSections(Context &C) {
  // Names may have come to mean other memory since the pragma.
  if (C.Code.Earlier)
    return;
  C.Record.Found.Private = memoryOf(C, C.Code.Settings.Private);
  C.Record.Found.Bounds = memoryOf(C, C.Code.Settings.Bounds);
}

void applySections(Context &C, Location At, const std::string &Name,
                   const std::string &Otherwise) {
  const Region &Code = C.Code;
  if (!Code.Settings.Writes || C.Where.PastClauses)
    return C.Run.refuse(
        Reason::UnknownCallee, At, Name + " may write any memory",
        (!C.Where.StripLoop && !Code.Aggregates && !Code.Strips.Loops.empty()
             ? "its body is not visible here; say what all such calls write, "
               "or "
               "add 'writes() reads()' if they are only timers"
             : "its body is not visible here; say what it writes, as in "
               "'writes(u[i*n:n])'") +
            Otherwise);

  const auto Apply = [&](const std::vector<Section> &Sections,
                         Access::Kind Mode) {
    for (const Section &Each : Sections)
      if (appliesHere(C, Each))
        SectionEvaluator(C).apply(Each, Mode);
      else
        C.Run.refuse(
            Reason::UnknownCallee, At,
            Name + " is called outside the loop, so the clause does not "
                   "say what it touches",
            "move the call above the pragma, or past both the loop and "
            "the MPI call");
  };
  Apply(*Code.Settings.Writes, Access::Kind::Write);
  if (Code.Settings.Reads)
    return Apply(*Code.Settings.Reads, Access::Kind::Read);
  if (Code.Strips.isFused() || (!Code.Consumed.empty() && !Code.Aggregates))
    C.Run.refuse(Reason::UnknownRead, At, Name + " may read any memory",
                 "say what it reads, as in 'reads(u[i*n:n])', or 'reads()' for "
                 "nothing but what it writes");
  C.Mem.touchAnything(Access::Kind::Read, At);
}

} // namespace shingle::compiler
