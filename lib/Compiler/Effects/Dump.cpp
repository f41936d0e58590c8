/// \file
/// Prints a guard once for a run of accesses that share it.
#include "Compiler/Effects/Dump.h"

#include <fmt/format.h>

namespace shingle::compiler {
namespace {

class Printer {
public:
  Printer(const SourceMap &Sources, Notation Print)
      : Sources(Sources), Print(Print) {}

  void print(const Access &Each) {
    static constexpr const char *Modes[] = {"read", "write", "assign", "reread",
                                            "file"};
    std::string Text = Modes[static_cast<int>(Each.Mode)];
    if (Each.Exact)
      Text += " " + range(*Each.Exact);
    else if (Each.Object)
      Text += " within " + range(*Each.Object);
    else if (Each.Mode != Access::Kind::File)
      Text += Each.Base ? " anywhere from " + Print(Each.Base) : " anywhere";
    line(Each.Guards, Text, Each.At);
  }

  void print(const RareCase &Each) {
    if (Each.Condition != 0)
      line(Each.Guards, "rule out " + Print(Each.Condition), Each.At);
  }

  void print(const CallEffects &Call) {
    std::vector<std::string> Arguments;
    Arguments.reserve(Call.Arguments.size());
    for (const CallEffects::Argument &Each : Call.Arguments)
      Arguments.push_back(known(Each.Value));
    line(Call.Guards,
         fmt::format("{} {}({})", Call.Produced ? "produce" : "consume",
                     Call.Op->Name, fmt::join(Arguments, ", ")),
         Call.At);
  }

  void print(const LoopUses &Uses, Location At) {
    line(nullptr, "scalars of the strip loop", At);
    const SlotUse &Body = Uses.Body;
    for (const SlotId Id : Body.LiveOut) {
      if (!Id.Variable)
        continue;
      const auto Step = Body.Inductions.find(Id);
      Out += fmt::format("  {}: {}\n", Id.Variable->Name,
                         Step != Body.Inductions.end()
                             ? "induction, step " + known(Step->second)
                         : Body.carries(Id) ? "loop-carried"
                         : Body.ConditionallySet.contains(Id)
                             ? "set in some iterations"
                             : "set in every iteration");
    }
  }

  std::string Out;

private:
  std::string known(const std::optional<Term> &Value) const {
    return Value ? Print(*Value) : "?";
  }

  std::string range(const ByteRange &Bytes) const {
    return fmt::format("{} at {}, {} bytes", Print(Bytes.Base),
                       Print(Bytes.Offset), Print(Bytes.Width));
  }

  void line(const GuardRef &Guards, const std::string &Text, Location At) {
    std::vector<const Guard *> Path;
    for (const Guard *Each = Guards.get(); Each; Each = Each->Outer.get())
      Path.insert(Path.begin(), Each);
    for (size_t I = std::ranges::mismatch(Open, Path).in1 - Open.begin();
         I < Path.size(); ++I) {
      const Guard &Next = *Path[I];
      Out += std::string(2 * I, ' ') +
             (Next.Loop ? fmt::format("for {} < {}{}\n",
                                      Print(Term::counter(Next.Loop)),
                                      known(Next.Value),
                                      Next.EndsEarly ? ", or fewer" : "")
                        : fmt::format("if {}\n", known(Next.Value)));
    }
    Open = Path;
    Out += fmt::format("{}{}  [line {}]\n", std::string(2 * Path.size(), ' '),
                       Text, Sources.resolve(At).Line);
  }

  const SourceMap &Sources;
  Notation Print;
  std::vector<const Guard *> Open;
};

} // namespace

std::string dump(const Evaluation &Dumped, const SourceMap &Sources,
                 Notation Print) {
  const Effects &Found = Dumped.Found;
  Printer Text(Sources, Print);
  const auto PrintCalls = [&](bool Produced) {
    for (const CallEffects &Call : Found.Calls)
      if (Call.Produced == Produced)
        Text.print(Call);
  };
  for (const RareCase &Each : Found.RuledOut)
    Text.print(Each);
  PrintCalls(false);
  for (const Access &Each : Found.Accesses)
    Text.print(Each);
  PrintCalls(true);
  for (size_t I = 0; I < Found.Loops.size(); ++I)
    if (Dumped.Scalars.Loops[I].Complete)
      Text.print(Dumped.Scalars.Loops[I], Found.Loops[I].At);
  return Text.Out +
         (Found.PrivateState ? "changes state that has no address\n" : "");
}

} // namespace shingle::compiler
