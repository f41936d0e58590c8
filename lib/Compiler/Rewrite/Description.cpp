/// \file
/// Prints a description as calls into the runtime.
#include "Compiler/Rewrite/Description.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace shingle::compiler {
namespace {

bool mayTrap(const Term &Value) {
  bool Traps = false;
  Value.forEachAtom([&](const AtomRef &Factor) {
    Traps |= static_cast<bool>(Factor->MayTrap);
  });
  return Traps;
}

/// Prints statements under their tests and loops, sharing those that neighbours
/// have in common.
class Printer {
public:
  Printer(Dialect &Language, std::string Site)
      : Language(Language), Site(std::move(Site)) {}

  void print(const std::vector<GuardCode> &Within, const Lines &Statement) {
    const size_t Common =
        std::ranges::mismatch(Open, Within).in1 - Open.begin();
    closeTo(Common);
    for (size_t I = Common; I < Within.size(); ++I)
      open(Within[I]);
    append(Text, Statement, Open.size());
  }

  Lines call(const std::string &Name, Lines Arguments) const {
    Arguments.insert(Arguments.begin(), Site);
    return Language.call("shingle_" + Name, Arguments);
  }

  void print(std::vector<GuardCode> Within, const Footprint &Each) {
    Within.insert(Within.end(), Each.Within.begin(), Each.Within.end());
    if (!Each.Comment.empty())
      print(Within, Lines{Language.comment(Each.Comment)});
    print(Within, callsFor(Each));
  }

  void print(std::vector<GuardCode> Within, const IndexedFootprint &Each) {
    static const std::map<Opcode, std::string> Operations = {
        {Opcode::Divide, "SHINGLE_QUOTIENT"},
        {Opcode::Remainder, "SHINGLE_REMAINDER"},
        {Opcode::And, "SHINGLE_MASK"}};
    print(Within, Each.Origin);
    std::ranges::copy(Each.Origin.Within, std::back_inserter(Within));
    print(Within, call("indexed", {value(Each.Scale), value(Each.Bias)}));
    if (Each.Operation)
      print(Within, call("index_operation",
                         {Language.constants({Operations.at(*Each.Operation)}),
                          value(Each.Operand)}));
    for (const auto &[Addend, Low, High] : Each.Limits)
      print(Within,
            call("index_fits", {value(Low), value(High), value(Addend)}));
    print(Within, Each.Indices);
    std::ranges::copy(Each.Indices.Within, std::back_inserter(Within));
    print(Within,
          call("indices", {value(Each.IndexBytes), Each.Signed ? "1" : "0"}));
  }

  /// \p Function is `calls` or `hands_to`.
  void print(const std::string &Function, const NamedCallee &Each) {
    Lines Text =
        call(Function, {Language.table(), std::to_string(Each.Routine)});
    Text.back() += " " + Language.comment(Each.Function->Name);
    for (size_t I = 0; I < Each.Arguments.size(); ++I) {
      const auto &[Value, Base, SlotBytes, Needed] = Each.Arguments[I];
      if (SlotBytes)
        append(Text, call("passes_copy",
                          {value(Value ? *SlotBytes : 0),
                           value(Value.value_or(0)), std::to_string(I)}));
      else if (Value)
        append(Text, call("passes", {value(Base ? Term(Base) : Term()),
                                     value(*Value), std::to_string(I)}));
    }
    print(Each.Within, Text);
  }

  void print(const Expectation &Each) {
    Lines Arguments;
    for (const auto &Argument : Each.Arguments)
      Arguments.push_back(Argument ? value(*Argument) : "shingle_later()");
    print(Each.Within,
          call("expect_" + std::string(Each.Op->ShortName), Arguments));
  }

  /// Opens the next one, with the number by which `shingle_reach` knows it.
  Lines statementPart() {
    Lines Text = call("statement", {});
    Text.back() += " " + Language.comment(fmt::format("part {}", Statements++));
    return Text;
  }

  Lines breakInDoubt() const {
    return Language.breakIf("shingle_in_doubt(" + Site + ")");
  }

  std::string value(const Term &Value) const { return Language.value(Value); }

  Lines finish() {
    closeTo(0);
    for (const std::string &Each : Indices)
      Language.declareIndex(Each, Text);
    for (const std::string &Each : Totals)
      Text.insert(Text.begin(), Language.newInteger(Each));
    return Text;
  }

  Dialect &Language;

private:
  /// In elements where it can be, and else in bytes.
  Lines callsFor(const Footprint &Each) const {
    using enum Footprint::Kind;
    const auto &[Base, Offset, Width] = Each.First;
    const bool IsOneObject = Offset == 0 && Each.Step == 0 &&
                             Each.Dimensions.empty() && Width.atom();
    const AtomRef Size =
        IsOneObject || Each.Mode == Assigns || Each.Mode == Private
            ? nullptr
            : Each.elementSize();
    const std::string Unit = Size ? "_elements" : "";
    const auto Scaled = [&](const Term &Bytes) {
      return value(Size ? *Bytes.dividedBy(Size) : Bytes);
    };
    Lines Calls;
    if (Each.Mode == Fits) {
      Calls = call("fits", {value(Each.Low), value(Each.High), value(Offset),
                            value(Each.Step)});
    } else if (Each.Mode == Assigns || Each.Mode == Carries) {
      Calls = call(Each.Mode == Assigns ? "assigns" : "carries",
                   {value(Base), value(Width)});
    } else if (Each.Mode == Private) {
      Calls = call("private", {value(Base), value(Offset), value(Width)});
    } else {
      Lines Arguments = {value(Base), Scaled(Offset), Scaled(Width),
                         Scaled(Each.Step)};
      if (Size)
        Arguments.insert(Arguments.begin() + 1, value(Size));
      Calls = call((Each.Mode == Writes  ? "writes"
                    : Each.Mode == Reads ? "reads"
                                         : "depends") +
                       Unit,
                   Arguments);
    }
    for (const auto &[Count, Stride] : Each.Dimensions)
      append(Calls, call("across" + Unit, {value(Count), Scaled(Stride)}));
    if (Each.Cycles) {
      Lines Arguments;
      for (const Term &Value : Each.Cycles->terms())
        Arguments.push_back(value(Value));
      append(Calls, call("cycles", Arguments));
    }
    if (Each.Accumulates)
      append(Calls, call("accumulates", {}));
    return Calls;
  }

  void open(const GuardCode &Next) {
    const std::string Variable = Next.Variable ? value(Next.index()) : "";
    const auto [Head, End] = Next.Variable
                                 ? Language.countTo(Variable, Next.Value)
                                 : Language.branchOn(Next.Value);
    for (const Total &Each : Next.Totals) {
      Totals.insert(value(Each.variable()));
      append(Text, {Language.assignment(value(Each.variable()), "0")},
             Open.size());
    }
    append(Text, {Head}, Open.size());
    Open.push_back(Next);
    Ends.push_back(End);
    if (Next.Variable)
      Indices.insert(Variable);
    if (Next.Iterates)
      append(Text, call("iteration", {Variable}), Open.size());
  }

  void closeTo(size_t Depth) {
    while (Open.size() > Depth) {
      const bool Iterated = Open.back().Iterates;
      for (const Total &Each : Open.back().Totals)
        append(Text,
               {Language.assignment(value(Each.variable()),
                                    value(Each.variable() + Each.Step))},
               Open.size());
      Open.pop_back();
      append(Text, {Ends.back()}, Open.size());
      Ends.pop_back();
      if (Iterated)
        append(Text, call("iteration", {value(-1)}), Open.size());
    }
  }

  const std::string Site;
  int Statements = 0;
  std::set<std::string> Indices, Totals;
  /// The open guards, and the lines that end them.
  std::vector<GuardCode> Open;
  Lines Ends;
  Lines Text;
};

std::string flagsOf(Dialect &Language, const Part &Each,
                    const LoopEffects &Loop) {
  const bool Reorders = Each.Order.Reorderable || Each.Order.Independent;
  const std::pair<bool, const char *> Flags[] = {
      {Loop.Threaded, "THREADED"},
      {Each.Order.Reorderable && !Each.Order.Independent, "REORDERABLE"},
      {Each.Order.Independent, "INDEPENDENT"},
      {Reorders && Each.Order.LastPrivate, "LAST_STAYS_LAST"},
      {Each.Fused, "FUSED"},
      {Loop.Nested, "NESTED"},
      {Each.Proportional, "PROPORTIONAL"}};
  Lines Names;
  for (const auto &[Set, Name] : Flags)
    if (Set)
      Names.push_back("SHINGLE_" + std::string(Name));
  return Language.constants(Names);
}

/// A term that was read too early may be anything. So between a check that can
/// find that out and a term that may trap, the description asks whether to go
/// on.
void printChecks(Printer &Out, const Description &Described, Site::Kind Role) {
  for (const Expectation &Each : Described.EarlyReceives)
    Out.print(Each);
  if (Described.HandsTo)
    Out.print("hands_to", *Described.HandsTo);
  for (const NamedCallee &Each : Described.Inspected)
    Out.print("calls", Each);
  if (!Described.Inspected.empty()) {
    Out.print({}, Out.call("inspect_calls", {}));
    Out.print({}, Out.breakInDoubt());
  }
  const bool MayBeStale = Role != Site::Kind::Producer ||
                          !Described.EarlyWrites.empty() ||
                          !Described.Inspected.empty();
  bool Unchecked = false;
  for (const auto *List : {&Described.EarlyWrites, &Described.Checks})
    for (const Footprint &Each : *List) {
      const bool Risky =
          !Each.Within.empty() ||
          mayTrap(Each.First.Offset + Each.First.Width +
                  (Each.First.Base ? Term(Each.First.Base) : Term()));
      if (Risky && std::exchange(Unchecked, false))
        Out.print({}, Out.breakInDoubt());
      Out.print({}, Each);
      Unchecked |= Each.Mode == Footprint::Kind::Fits
                       ? Each.First.Offset.readsMemory()
                       : MayBeStale && Each.Mode == Footprint::Kind::Depends;
    }
  if (Unchecked)
    Out.print({}, Out.breakInDoubt());
}

/// Opens a loop part. Gives the declarations of the variables in which it keeps
/// the trip count and the steps, if strips must move derived induction
/// variables on.
Lines printLoop(Printer &Out, const Part &Each, const std::string &Suffix) {
  Out.print(Each.Within,
            Out.call("loop", {Out.value(Each.Trips),
                              flagsOf(Out.Language, Each, *Each.Loop)}));
  if (Each.Loop->Chunk)
    Out.print(Each.Within, Out.call("chunk", {Out.value(*Each.Loop->Chunk)}));
  Lines Declarations;
  const auto Keep = [&](const std::string &Variable, const Term &Value) {
    Declarations.push_back(Out.Language.newInteger(Variable));
    Out.print(Each.Within,
              Lines{Out.Language.assignment(Variable, Out.value(Value))});
  };
  if (!Each.Order.DerivedSteps.empty() || !Each.Order.Measured.empty())
    Keep(tripsVariable(Suffix), Each.Trips);
  for (const auto &[Name, Step] : Each.Order.DerivedSteps)
    Keep(stepVariable(Name, Suffix), Step);
  return Declarations;
}

} // namespace

std::string tripsVariable(const std::string &Suffix) {
  return "shingle_trips" + Suffix;
}

std::string stepVariable(const std::string &Name, const std::string &Suffix) {
  return "shingle_step_of_" + Name + Suffix;
}

Lines expectations(Dialect &Language, const std::string &Site,
                   const Description &Described) {
  Printer Out(Language, Site);
  for (const Expectation &Each : Described.Expected)
    Out.print(Each);
  return Language.provided(Described.Conditions, Site, Out.finish(), 0);
}

Lines describeTo(Dialect &Language, const std::string &Site,
                 const Description &Described, Site::Kind Role,
                 const std::string &Suffix) {
  Printer Out(Language, Site);
  Out.print({}, Out.statementPart());
  printChecks(Out, Described, Role);
  if (Described.OtherAllocations)
    Out.print({},
              Out.call("unlisted",
                       {Language.constants({"SHINGLE_OTHER_ALLOCATIONS"})}));
  if (Described.PrivateState)
    Out.print({}, Out.call("unlisted",
                           {Language.constants({"SHINGLE_PRIVATE_STATE"})}));

  Lines Text;
  size_t Loops = 0;
  for (const Part &Each : Described.Parts) {
    // The runtime adds an empty part after the loop by itself.
    const bool IsImplied = &Each == &Described.Parts.back() &&
                           Each.Footprints.empty() && !Each.ReadsAnything &&
                           Each.Indexed.empty() && !Each.UsesFiles &&
                           Loops > 0 && Described.Parts.size() == Loops + 2;
    if (Each.Loop)
      append(Text,
             printLoop(Out, Each, Suffix + "_" + std::to_string(Loops++)));
    else if (&Each != &Described.Parts.front() && !IsImplied)
      Out.print({}, Out.statementPart());
    if (Each.UsesFiles)
      Out.print(Each.Within, Out.call("uses_files", {}));
    if (Each.ReadsAnything)
      Out.print(Each.Within, Out.call("reads_anything", {}));
    for (const Footprint &Touched : Each.Footprints)
      Out.print(Each.Within, Touched);
    for (const IndexedFootprint &Touched : Each.Indexed)
      Out.print(Each.Within, Touched);
  }
  const auto [Head, End] = Language.repeatWhile(fmt::format(
      "shingle_describing{}({})", Described.IsSecond ? "_anew" : "", Site));
  Text.push_back(Head);
  append(Text, Language.provided(Described.Conditions, Site, Out.finish(), 1));
  Text.push_back(End);
  return Text;
}

} // namespace shingle::compiler
