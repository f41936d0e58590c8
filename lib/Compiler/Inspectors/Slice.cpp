/// \file
/// A backward marking of registers, to a fixed point and regardless of flow.
/// Then a rewrite, and the tidying of temporaries.
#include "Slice.h"

#include "Support/Scoped.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

namespace shingle::compiler {
namespace {

using inspector::Instruction;
using inspector::Instructions;
using inspector::Op;

/// Within a nest, a branch is not worth the load of an element: that is likely
/// to be data, and both ways can be taken.
enum class Need { None, Scalars, All };

bool isStatement(const Instruction &Each) { return Each.Code >= Op::Set; }

bool contains(const Instruction &Root, const auto &Test) {
  return Test(Root) ||
         std::ranges::any_of(Root.Operands, [&](const auto &Each) {
           return contains(Each, Test);
         });
}

class Slicer {
public:
  void run(Instruction &Code, Need OfResult) {
    Registers[inspector::Result] = OfResult;
    do {
      Grew = false;
      visit(Code);
    } while (Grew);
    Rewriting = true;
    visit(Code);
  }

  std::map<int64_t, Need> Registers;

private:
  /// Whether it does anything that is needed, other than to leave the blocks
  /// that have the labels \p Own.
  bool isLive(const Instruction &Each, std::set<int64_t> Own = {}) {
    if (Each.is(Op::Leave))
      return !Own.contains(Each.A);
    if (Each.is(Op::Block))
      Own.insert(Each.A);
    if ((Each.is(Op::Set) || Each.is(Op::For)) &&
        Registers[Each.A] != Need::None)
      return true;
    const bool IsMere = isStatement(Each)
                            ? Each.is(Op::Set) || (Each.Code >= Op::Do &&
                                                   Each.Code <= Op::Finally)
                            : !Each.is(Op::Load) && !Each.is(Op::Elements) &&
                                  !Each.is(Op::Count);
    return !IsMere || std::ranges::any_of(Each.Operands, [&](const auto &Part) {
      return isLive(Part, Own);
    });
  }

  void need(Instruction &Value, Need How) {
    if (Value.is(Op::Load) && How == Need::Scalars &&
        Value.Text.starts_with('['))
      How = Need::None;
    if (Value.is(Op::Register) && Registers[Value.A] < How) {
      Registers[Value.A] = How;
      Grew = true;
    }
    if (Value.is(Op::Load) && How != Need::None && !Value.Text.empty())
      Grew |= Names.insert(Value.Text).second;
    const bool Reads =
        Value.is(Op::Load) || Value.is(Op::Elements) || Value.is(Op::Count);
    for (Instruction &Each : Value.Operands)
      need(Each, Reads ? Need::All : How);
    if (!Rewriting)
      return;
    Value.Text.clear();
    if (How != Need::None)
      return;
    if (Value.is(Op::Load))
      Ahead.push_back(
          {Op::Read, 0, 0, {Value.Operands[0], {Op::Constant, Value.A}}});
    else if (Reads)
      Ahead.push_back({Op::Set, Unread, 0, {Value}});
    Value = {};
  }

  Need needOf(Instruction &Statement, size_t Operand, bool EndsLoop) {
    if (Statement.is(Op::Set))
      return Registers[Statement.A];
    if (Statement.is(Op::Store) && Operand == 1)
      return Statement.B == Always || Names.contains(Statement.Text) ? Need::All
             : Statement.B == UnlessData ? Need::Scalars
                                         : Need::None;
    if (!Statement.is(Op::If) && !Statement.is(Op::Switch))
      return Need::All;
    const bool Decides =
        std::any_of(Statement.Operands.begin() + 1, Statement.Operands.end(),
                    [&](const Instruction &Arm) { return isLive(Arm); });
    const bool Leaves = contains(Statement, [](const Instruction &Each) {
      return Each.is(Op::GiveUp) || Each.is(Op::Effect);
    });
    return !Decides                         ? Need::None
           : InNest && !Leaves && !EndsLoop ? Need::Scalars
                                            : Need::All;
  }

  void visit(Instruction &Statement, bool EndsLoop = false) {
    const Scoped Inside(InNest, InNest || Statement.is(Op::Level));
    const bool IsCounted = Statement.is(Op::For) || Statement.is(Op::Level);
    if (IsCounted)
      Grew |= std::exchange(Registers[Statement.A], Need::All) != Need::All;
    const auto First = std::ranges::find_if(Statement.Operands, isStatement);
    const size_t Values = First - Statement.Operands.begin();
    for (size_t I = 0; I < Values; ++I)
      need(Statement.Operands[I], needOf(Statement, I, EndsLoop));
    // What an arm or a loop's header is made of has a fixed place.
    const size_t Fixed = Statement.is(Op::If) || Statement.is(Op::Finally)
                             ? Statement.Operands.size()
                             : Values + (IsCounted || Statement.is(Op::Site));
    Instructions Own = std::exchange(Ahead, {}), Kept;
    for (size_t I = 0; I < Statement.Operands.size(); ++I) {
      Instruction &Part = Statement.Operands[I];
      const bool Stays = I < Fixed || Part.is(Op::Case) ||
                         Part.is(Op::Default) || isLive(Part);
      if (I >= Values && Stays)
        visit(Part,
              Statement.is(Op::Loop) && contains(Part, [](const auto &Each) {
                return Each.is(Op::Leave);
              }));
      std::ranges::move(std::exchange(Ahead, {}), std::back_inserter(Kept));
      if (Rewriting && Stays &&
          (I < Fixed || Part.is(Op::Case) || Part.is(Op::Default) ||
           isLive(Part)))
        Kept.push_back(std::move(Part));
    }
    if (Rewriting)
      Statement.Operands = std::move(Kept);
    if (Rewriting && Statement.is(Op::Store))
      Statement =
          Statement.Operands[1].is(Op::Unknown)
              ? Instruction{Op::Write,
                            0,
                            0,
                            {Statement.Operands[0],
                             {Op::Constant, Statement.A}}}
              : Instruction{Op::Store, Statement.A, 0, Statement.Operands};
    Ahead = std::move(Own);
  }

  /// Takes the values that are computed only for their loads.
  static constexpr int64_t Unread = INT32_MAX;
  std::set<std::string> Names;
  bool Grew = false, Rewriting = false, InNest = false;
  /// The reads that go before the statement under way.
  Instructions Ahead;
};

bool setsRegister(const Instruction &Each) {
  return Each.is(Op::Set) || Each.is(Op::Call) || Each.is(Op::For) ||
         Each.is(Op::Level);
}

/// Forward substitution. A register that is set once takes the place of its one
/// use, or of all if it only copies, as long as nothing between can tell.
class Tidier {
public:
  explicit Tidier(Instruction &Code) {
    forEach(Code, [&](const Instruction &Each) {
      Sets[Each.A] += setsRegister(Each);
      Uses[Each.A] += Each.is(Op::Register);
    });
    ++Uses[inspector::Result], ++Sets[inspector::Result];
    forEach(Code, [&](Instruction &Each) { tidy(Each.Operands); });
  }

private:
  /// Whether \p Value may differ once \p Statement has run.
  static bool mayChange(const Instruction &Value,
                        const Instruction &Statement) {
    const bool Loads = contains(Value, [](const Instruction &Each) {
      return Each.is(Op::Load) || Each.Code >= Op::Fresh;
    });
    if (Loads && !Statement.is(Op::Set) && !Statement.is(Op::Read))
      return true;
    return contains(Statement, [&](const Instruction &Part) {
      return Part.Code >= Op::Exchange ||
             (setsRegister(Part) &&
              contains(Value, [&](const Instruction &Each) {
                return Each.is(Op::Register) && Each.A == Part.A;
              }));
    });
  }

  /// In the operands that \p Statement evaluates once, before it does anything.
  void substitute(Instruction &Statement, int64_t Register,
                  const Instruction &Value) {
    const bool IsCounted = Statement.is(Op::For) || Statement.is(Op::Level);
    for (Instruction &Part : Statement.Operands) {
      if (isStatement(Part) ||
          (IsCounted && &Part != Statement.Operands.data()))
        return;
      replace(Part, Register, Value);
    }
  }

  void replace(Instruction &Within, int64_t Register,
               const Instruction &Value) {
    if (!Within.is(Op::Register) || Within.A != Register) {
      for (Instruction &Part : Within.Operands)
        replace(Part, Register, Value);
      return;
    }
    Within = Value;
    if (--Uses[Register] > 0 && Value.is(Op::Register))
      ++Uses[Value.A];
  }

  void tidy(Instructions &List) {
    constexpr size_t Reach = 64;
    for (size_t I = 0; I < List.size(); ++I) {
      if (!List[I].is(Op::Set) || Sets[List[I].A] != 1 || Uses[List[I].A] == 0)
        continue;
      const int64_t Own = List[I].A;
      const Instruction Value = List[I].Operands[0];
      const bool IsSimple = Value.Operands.empty() && !Value.is(Op::Fresh);
      if (!IsSimple && Uses[Own] > 1)
        continue;
      for (size_t J = I + 1;
           J < std::min(List.size(), I + Reach) && Uses[Own] > 0; ++J) {
        const bool Changes = mayChange(Value, List[J]);
        if (List[J].is(Op::Case) || List[J].is(Op::Default))
          break;
        if (IsSimple && !Changes)
          replace(List[J], Own, Value);
        else
          substitute(List[J], Own, Value);
        if (Changes)
          break;
      }
      if (Uses[Own] == 0)
        List.erase(List.begin() + static_cast<std::ptrdiff_t>(I--));
    }
  }

  std::map<int64_t, int> Sets, Uses;
};

/// Leaves no gaps after the parameters.
void renumber(Instruction &Code) {
  std::map<int64_t, int64_t> Numbers;
  for (int64_t I = 0; I <= (Code.is(Op::Routine) ? Code.A : 0); ++I)
    Numbers[I] = I;
  forEach(Code, [&](Instruction &Each) {
    if (Each.is(Op::Register) || setsRegister(Each))
      Each.A = Numbers.try_emplace(Each.A, Numbers.size()).first->second;
  });
}

/// Whether \p Value takes few values, and can be had as the site begins. To
/// load for each execution pays only for the period of a step's number.
bool isKey(const Instruction &Value) {
  const auto Has = [&](Op Code) {
    return contains(Value,
                    [&](const Instruction &Each) { return Each.is(Code); });
  };
  const bool Narrows = Value.is(Op::Remainder) || Value.is(Op::And) ||
                       (Value.Code >= Op::Less && Value.Code <= Op::NotEqual);
  if (!Narrows)
    return false;
  const bool MayLoad = Has(Op::Remainder) && Has(Op::Frame) && Has(Op::Load);
  return !contains(Value, [&](const Instruction &Each) {
    return !Each.is(Op::Frame) && !Each.is(Op::Constant) &&
           (Each.Code < Op::Add || Each.Code > Op::Wrap) &&
           !(MayLoad && (Each.is(Op::Load) || Each.is(Op::Symbol)));
  });
}

/// Whether \p Statement is the test of an exit from the time loop.
bool guardsExit(const Instruction &Statement) {
  if (!Statement.is(Op::If))
    return false;
  const Instructions &Arm = Statement.Operands[1].Operands;
  return Arm.size() == 1 && Arm[0].is(Op::Abort) && !Arm[0].Text.empty();
}

/// Whether \p Value is a short formula in the frame's values.
bool isOfFrame(const Instruction &Value) {
  constexpr int MostParts = 32;
  int Parts = 0;
  return !contains(Value, [&](const Instruction &Each) {
    return ++Parts > MostParts ||
           (!Each.is(Op::Frame) && !Each.is(Op::Constant) &&
            (Each.Code < Op::Add || Each.Code > Op::Wrap));
  });
}

} // namespace

void propagateFrame(Instruction &Site) {
  std::map<int64_t, Instruction> Known;
  for (Instruction &Statement : Site.Operands) {
    // A Set reads its value first. Within anything else, the order is open.
    if (!Statement.is(Op::Set))
      forEach(Statement, [&](const Instruction &Each) {
        if (setsRegister(Each))
          Known.erase(Each.A);
      });
    forEach(Statement, [&](Instruction &Each) {
      if (Each.is(Op::Register) && Known.contains(Each.A))
        Each = Known.at(Each.A);
    });
    if (Statement.is(Op::Set) && isOfFrame(Statement.Operands[0]))
      Known[Statement.A] = Statement.Operands[0];
    else if (Statement.is(Op::Set))
      Known.erase(Statement.A);
  }
  forEach(Site, [](Instruction &Each) {
    if (guardsExit(Each) && !isKey(Each.Operands[0]))
      Each.Operands[0] = {};
  });
}

std::vector<bool> slice(Instruction &Code, bool MayBeData) {
  Slicer Marking;
  Marking.run(Code, Code.is(Op::Site) ? Need::None
                    : MayBeData       ? Need::Scalars
                                      : Need::All);
  const Tidier Tidied(Code);
  renumber(Code);
  std::vector<bool> Matters;
  for (int64_t I = 1; Code.is(Op::Routine) && I <= Code.A; ++I)
    Matters.push_back(Marking.Registers[I] != Need::None);
  return Matters;
}

void hoistKeys(Instruction &Site) {
  Instructions Keys;
  const auto KeyFor = [&](const Instruction &Value) -> Instruction {
    const auto Index = std::ranges::find(Keys, Value) - Keys.begin();
    if (Index == std::ssize(Keys))
      Keys.push_back(Value);
    return {Op::Key, Index};
  };
  forEach(Site, [&](Instruction &Each) {
    if (!Each.is(Op::Frame) && !isKey(Each))
      return;
    // A key loads as the site begins, so its value is known only if each load
    // still gives the same here.
    Instruction Guarded = KeyFor(Each);
    forEach(Each, [&](const Instruction &Part) {
      if (!Part.is(Op::Load))
        return;
      const Instruction Change{Op::Subtract, 0, 0, {Part, KeyFor(Part)}};
      Guarded = {Op::Add, 0, 0, {Guarded, {Op::Multiply, 0, 0, {Change, {}}}}};
    });
    Each = std::move(Guarded);
  });
  Site.Operands.front().Operands = std::move(Keys);
}

} // namespace shingle::compiler
