/// \file
/// Builds a region's description, and decides what an access that cannot be
/// described means for the site.
#include "Compiler/Footprints/Callees.h"
#include "Compiler/Footprints/Coalescing.h"
#include "Compiler/Footprints/Indexing.h"
#include "Compiler/Footprints/Promises.h"
#include "Compiler/Footprints/StaleLoads.h"
#include "Compiler/Footprints/Subscripts.h"

#include <algorithm>
#include <utility>

namespace shingle::compiler {
namespace {

using Budget = FootprintBuilder::Budget;

bool sameBase(const AtomRef &Left, const AtomRef &Right) {
  return Left && Right && Left->Id == Right->Id;
}

AtomRef bufferBase(const CallEffects &Call, std::optional<int> Position) {
  return Position ? Call.Arguments[*Position].Base : nullptr;
}

bool isInPlace(const AtomRef &Buffer) {
  return Buffer && Buffer->Constant == ir::ConstantKind::InPlace;
}

AtomRef receivedBase(const CallEffects &Call) {
  return bufferBase(Call, Call.Op->receiveBuffer());
}

AtomRef sentBase(const CallEffects &Call) {
  const AtomRef Sent = bufferBase(Call, Call.Op->sendBuffer());
  return isInPlace(Sent) ? receivedBase(Call) : Sent;
}

/// Whether the fused \p Loops have different trip counts, and are each sure to
/// be described, and to begin once in each strip.
bool areProportional(const std::vector<Part> &Loops) {
  bool Differ = false;
  for (const Part &Each : Loops) {
    for (const Guard *Around = Each.Loop->Self.get(); Around;
         Around = Around->Outer.get())
      if (!Around->Loop || !Each.Within.empty())
        return false;
    Differ |= Each.Fused && Each.Trips != Loops.front().Trips;
  }
  return Differ;
}

class Describer {
public:
  Describer(const Effects &Region, const std::vector<LoopOrder> &Orders,
            Notation Print)
      : Region(Region), Orders(Orders), Print(Print), Builder(Region, Print),
        Statements(Region.Statements), Loops(Region.Loops.size()),
        Consumes(!std::ranges::all_of(Region.Calls, &CallEffects::Produced)) {
    for (const Access &Each : Region.Accesses)
      if (Each.Mode == Access::Kind::Assign && Each.Base)
        Assigned.insert(Each.Base->Id);
    Result.PrivateState = Region.PrivateState;
    Result.IsSecond = Region.Resumes || Region.Serves;
  }

  OrRefusal<Description> run() {
    for (const CallEffects &Call : Region.Calls)
      if (const auto Refused =
              Call.Produced && Call.Op->Kind != mpi::Family::Wait
                  ? expect(Call)
                  : std::nullopt)
        return *Refused;
    for (size_t I = 0; I < Loops.size(); ++I)
      if (const auto Refused = openLoop(I))
        return *Refused;
    for (const RareCase &Each : Region.RuledOut)
      if (const auto Refused = ruleOut(Each))
        return *Refused;
    for (const Access &Each : Region.Accesses)
      if (const auto Refused = add(Each))
        return *Refused;
    if (const auto Refused = nameCallees(Region, Builder, Result))
      return *Refused;
    if (const auto Refused = checkIgnored())
      return *Refused;
    if (const auto Refused =
            Consumes ? std::nullopt : checkSomethingLeavesEarly())
      return *Refused;

    listPrivate(Region, Builder);
    const bool Proportional = areProportional(Loops);
    for (Part &Each : Loops)
      Each.Proportional = Proportional;

    Result.Checks = Builder.Checks;
    // The evaluation has followed the assignments that go by name.
    std::erase_if(Result.Checks, [&](const Footprint &Each) {
      return Each.Mode == Footprint::Kind::Depends &&
             isAssigned(Each.First.Base);
    });
    Result.Parts = Statements;
    Result.Parts.insert(Result.Parts.begin() + Region.LoopsAfter + 1,
                        Loops.begin(), Loops.end());
    for (Part &Each : Result.Parts) {
      dropImplied(Each);
      joinNeighbouringReads(Each.Footprints);
    }
    if (const auto Refused = guardStaleLoads(Region, Print, Result))
      return *Refused;
    return Result;
  }

private:
  /// Arguments are evaluated ahead of all checks, so they may not follow a
  /// pointer that the work has yet to set. Sets Obstacle if it fails.
  std::optional<std::vector<GuardCode>>
  admitEarly(const std::vector<Term> &Terms, const GuardRef &Guards) {
    auto Within = Builder.admitExactly(Terms, Guards);
    Obstacle = Builder.obstacle();
    if (!Within)
      return std::nullopt;
    bool Replaced = false;
    const auto Follow = [&](const AtomRef &Pointer) {
      if (Pointer->Sources.empty() ||
          !Region.MayBeReplaced.contains(Pointer->Id))
        return;
      Obstacle =
          "needs '" + Print(Pointer) + "', which may be set after the pragma";
      Replaced = true;
    };
    for (const GuardCode &Test : *Within)
      Test.Value.forEachAtom(Follow);
    for (const Term &Value : Terms)
      Value.forEachAtom([&](const AtomRef &Factor) {
        for (const ByteRange &Source : Factor->Sources)
          Term(Source.Base).forEachAtom(Follow);
      });
    return Replaced ? std::nullopt : Within;
  }

  std::optional<Refusal> expect(const CallEffects &Call) {
    const std::string Name(Call.Op->Name);
    const auto Within = admitEarly({}, Call.Guards);
    if (!Within)
      return Refusal{Reason::LateArgument, Call.At,
                     "whether '" + Name + "' is called " + Obstacle,
                     "decide that before the loop, in a variable that the loop "
                     "leaves alone"};
    Expectation Expected{&mpi::blockingForm(*Call.Op), *Within, {}};
    for (int I = 0; I < Expected.Op->arguments(); ++I) {
      if (Call.Op->Roles[I] == mpi::Role::Request) {
        Expected.Arguments.emplace_back(ignoredStatus());
        continue;
      }
      const auto &[At, Value, Base, IsAddress] = Call.Arguments[I];
      const bool Known = Value && admitEarly({*Value}, Call.Guards);
      Expected.Arguments.push_back(Known ? Value : std::nullopt);
      const bool MayBeLate =
          I == Call.Op->receiveBuffer() && I != Call.Op->sendBuffer() &&
          !isInPlace(bufferBase(Call, Call.Op->sendBuffer()));
      if (!Known && !MayBeLate)
        return Refusal{
            Reason::LateArgument, At,
            "argument " + std::to_string(I + 1) + " of '" + Name + "' " +
                (Value      ? Obstacle
                 : Consumes ? "is not known at the first pragma of the chain"
                            : "is not known before the loop"),
            I == Call.Op->sendBuffer()
                ? "make the buffer at its full size above the pragma, and let "
                  "the loop assign to its elements"
                : "compute it into a variable above the pragma"};
    }
    for (const Access &Each : Region.Accesses)
      if (Each.Mode == Access::Kind::Assign &&
          sameBase(Each.Base, sentBase(Call)))
        return Refusal{
            Reason::NothingEarly, Each.At,
            "'" + Name +
                "' sends a variable that is not final before the loop ends",
            "put the call that sends the loop's array first"};
    Result.Expected.push_back(std::move(Expected));
    return std::nullopt;
  }

  std::optional<Refusal> openLoop(size_t Index) {
    const LoopEffects &Loop = Region.Loops[Index];
    const char *Remedy =
        "count from a fixed start to a fixed bound, by a fixed step";
    if (!Loop.Self->Value)
      return Refusal{Reason::LoopForm, Loop.At,
                     "the trip count is not known before the loop", Remedy};
    std::vector<Term> Terms = {*Loop.Self->Value};
    for (const auto &[Name, Step] : Orders[Index].DerivedSteps)
      Terms.push_back(Step);
    if (Loop.Chunk)
      Terms.push_back(*Loop.Chunk);

    // Alternatives exclude each other, so each needs its exact conditions.
    const bool Alternatives = !Region.Fused && Loops.size() > 1;
    auto Within = Loop.Nested ? std::nullopt
                              : Builder.admitExactly(Terms, Loop.Self->Outer);
    if (!Within && !Alternatives)
      Within = Builder.admit(Terms, Loop.Self->Outer);
    if (!Within)
      return Refusal{
          Reason::LoopForm, Loop.At, "the trip count " + Builder.obstacle(),
          Alternatives ? "put a pragma on each loop instead" : Remedy};
    Loops[Index] = {
        Loop, Orders[Index], Terms[0], Region.Fused && Index > 0, *Within, {}};
    return std::nullopt;
  }

  /// Adds the check that a rare case does not arise. It is made only under the
  /// conditions that lead there, if those can be told.
  std::optional<Refusal> ruleOut(const RareCase &Case) {
    Term Reached = Case.Condition;
    for (const Guard *Around = Case.Guards.get(); Around;
         Around = Around->Outer.get())
      if (!Around->Loop && Around->Value && Around->Value->counters().empty())
        Reached = Reached * *Around->Value;
    for (const Term &Value : {Reached, Case.Condition})
      if (Builder.admit({Term().assuming({Value, 0, 0})}, Case.Guards))
        return std::nullopt;
    if (Case.Diagnostic)
      return Refusal{Reason::NotFusable, Case.At,
                     "whether this call is made " + Builder.obstacle(),
                     "put it under a flag that is set above the pragma"};
    return Refusal{
        Reason::UnknownWrite, Case.At,
        "an array may be copied or moved here, and the test for "
        "that " +
            Builder.obstacle(),
        "pass contiguous arrays, and assign to 'a(:)' and not to 'a'"};
  }

  /// Gives nothing if it has added \p Each to the indexed accesses of \p Home.
  std::optional<std::vector<Footprint>>
  footprintsOf(const Access &Each, Footprint::Kind Mode, Part &Home) {
    const LoopEffects *Loop = !Each.Loop || Mode == Footprint::Kind::Depends
                                  ? nullptr
                                  : &Region.Loops[*Each.Loop];
    const Counter Stepping = Loop ? Loop->Self->Loop : 0;
    // Describing an access once per execution of it costs as much as making it.
    const bool Rare =
        Each.Bulk || (Loop && Loop->HasInnerLoop && Each.Guards == Loop->Self);
    Budget Allowed = Rare ? Budget::AllLoops : Budget::OuterLoops;
    // A lone producer's reads only decide whether to stage.
    if (Mode == Footprint::Kind::Reads && !Consumes && !Region.Fused &&
        Each.Object)
      Allowed = Budget::None;

    if (mayIndex(Region, Each) && !isApartFromBuffers(Each.Base) &&
        (loadsFromMessage(Region, *Each.Exact) ||
         !Builder.footprint(Mode, *Each.Exact, Each.Guards, Stepping, Allowed)))
      if (auto Indexed = describeByIndex(Region, Each, Builder)) {
        addIndexed(Home, std::move(*Indexed));
        return std::nullopt;
      }
    Obstacle = "goes through a pointer or a subscript that is not known before "
               "the loop";
    if (auto Sum = accumulates(Region, Each)
                       ? Builder.footprint(Mode, *Each.Exact, Each.Guards,
                                           Stepping, Budget::None)
                       : std::nullopt) {
      Sum->Accumulates = true;
      return std::vector{*Sum};
    }
    if (Each.Exact) {
      if (auto Exact =
              Builder.cover(Mode, *Each.Exact, Each.Guards, Stepping, Allowed);
          !Exact.empty())
        return Exact;
      Obstacle = Builder.obstacle();
    }
    if (auto Promised = coverByBounds(Region, Each, Mode, Builder);
        !Promised.empty())
      return Promised;
    return Each.Object ? Builder.cover(Mode, *Each.Object, Each.Guards,
                                       Stepping, Budget::OuterLoops)
                       : std::vector<Footprint>();
  }

  Refusal undescribed(const Access &Each) const {
    const auto Meets = [&](AtomRef (*Buffer)(const CallEffects &),
                           bool Produced) {
      return Each.Loop &&
             std::ranges::any_of(Region.Calls, [&](const CallEffects &Call) {
               return Call.Produced == Produced &&
                      sameBase(Each.Base, Buffer(Call));
             });
    };
    if (Each.Frees)
      return {Reason::UnknownWrite, Each.At,
              "the memory that is freed may be in use while the message is "
              "under way",
              "free it after both the loop and the call"};
    if (Each.Mode == Access::Kind::Write || Each.Mode == Access::Kind::Assign)
      return {Reason::UnknownWrite, Each.At,
              "a write may touch any memory: it " + Obstacle,
              Meets(sentBase, true)
                  ? "no part of the message is known to be final early; fill "
                    "it in a loop of its own, through a subscript that is "
                    "linear in the loop variables"
                  : "write through a subscript that is linear in the loop "
                    "variables, or into an array or a vector of its own"};
    return {Reason::UnknownRead, Each.At,
            "a read may touch any memory: it " + Obstacle,
            Meets(receivedBase, false)
                ? "any iteration may need any part of the message; mark the "
                  "loop that makes the message instead"
                : "read through a subscript that is linear in the loop "
                  "variables, or give an unseen callee a 'reads' clause"};
  }

  std::optional<Refusal> add(const Access &Each) {
    using enum Footprint::Kind;
    static const std::map<Access::Kind, Footprint::Kind> Modes = {
        {Access::Kind::Read, Reads},
        {Access::Kind::Write, Writes},
        {Access::Kind::Assign, Assigns},
        {Access::Kind::Reread, Depends}};
    Part &Home = !Each.Loop ? Statements[Each.Statement] : Loops[*Each.Loop];
    Home.UsesFiles |= Each.Mode == Access::Kind::File || mayBeShared(Each.Base);
    if (Each.Mode == Access::Kind::File)
      return std::nullopt;
    const Footprint::Kind Mode = Modes.at(Each.Mode);
    if ((Mode == Reads && (Home.ReadsAnything || isAssigned(Each.Base))) ||
        repeatsAccumulation(Region, Each))
      return std::nullopt;

    auto Covering = footprintsOf(Each, Mode, Home);
    if (!Covering)
      return std::nullopt;
    for (Footprint &Described : *Covering) {
      Described.At = Each.At;
      if (Each.Cause)
        Described.Causes = {Each.Cause};
      const bool IsCheck = Mode == Assigns || Mode == Depends;
      if (!IsCheck && Described.Within.size() >= Home.Within.size() &&
          std::equal(Home.Within.begin(), Home.Within.end(),
                     Described.Within.begin()))
        Described.Within.erase(Described.Within.begin(),
                               Described.Within.begin() +
                                   std::ssize(Home.Within));
      addFootprint(IsCheck ? Builder.Checks : Home.Footprints, Described);
    }
    if (!Covering->empty())
      return std::nullopt;

    Refusal Refused = undescribed(Each);
    if ((Mode == Reads || Mode == Writes) && !Region.Fused &&
        isApartFromBuffers(Each.Base)) {
      if (Mode == Writes)
        Ignored.emplace_back(Each.Base, Refused);
      Result.OtherAllocations = true;
      Home.Order.Reorderable = false;
      return std::nullopt;
    }
    if (Mode != Reads || Consumes || (Region.Fused && Each.Loop))
      return Refused;
    Home.ReadsAnything = true;
    return std::nullopt;
  }

  /// A message may hand over shared memory, as it may a file.
  bool mayBeShared(const AtomRef &Base) const {
    return Region.SharesMemory &&
           (!Base || Base->In.Form == Allocation::Kind::Unknown) &&
           (Region.Resumes ||
            std::ranges::none_of(Region.Calls, [&](const CallEffects &Call) {
              return sameBase(Base, sentBase(Call)) ||
                     sameBase(Base, receivedBase(Call));
            }));
  }

  bool isAssigned(const AtomRef &Base) const {
    return Base && Assigned.contains(Base->Id);
  }

  static bool isApart(const AtomRef &Left, const AtomRef &Right) {
    return Left && Right && areApart(Left->In, Right->In);
  }

  bool isApartFromBuffers(const AtomRef &Base) const {
    if (Region.Serves)
      return false;
    return std::ranges::all_of(Region.Calls, [&](const CallEffects &Call) {
      return std::ranges::all_of(
          Call.Arguments, [&](const CallEffects::Argument &Argument) {
            return !Argument.IsAddress || isInPlace(Argument.Base) ||
                   isApart(Base, Argument.Base);
          });
    });
  }

  /// A write that goes undescribed must not reach the terms either, nor the
  /// indices.
  std::optional<Refusal> checkIgnored() const {
    std::vector<Footprint> ReliedOn = Builder.Checks;
    for (const auto *Parts : {&Statements, &Loops})
      for (const Part &Each : *Parts)
        for (const IndexedFootprint &Indexed : Each.Indexed)
          ReliedOn.push_back(Indexed.Indices);
    for (const auto &[Base, Refused] : Ignored)
      for (const Footprint &Check : ReliedOn)
        if (Check.First.Base && !isApart(Base, Check.First.Base))
          return Refused;
    return std::nullopt;
  }

  /// Refuses a producer each of whose iterations may write all that it sends.
  std::optional<Refusal> checkSomethingLeavesEarly() const {
    const Footprint *Standing = nullptr;
    for (const CallEffects &Call : Region.Calls)
      for (const Part &Loop : Loops)
        for (const Footprint &Each : Loop.Footprints) {
          if (Each.Mode != Footprint::Kind::Writes)
            continue;
          const bool Moves =
              Each.Step != 0 || Each.Cycles ||
              std::ranges::any_of(Each.Within, &GuardCode::Iterates);
          if (Moves && (sameBase(Each.First.Base, sentBase(Call)) ||
                        !isApart(Each.First.Base, sentBase(Call))))
            return std::nullopt;
          if (sameBase(Each.First.Base, sentBase(Call)))
            Standing = &Each;
        }
    if (!Standing)
      return std::nullopt;
    return Refusal{Reason::NothingEarly, Standing->At,
                   "the last iteration may write the same cells as the first, "
                   "so none is final before it",
                   "mark a loop whose iterations each finish a part of the "
                   "message, and make that loop the outermost"};
  }

  /// Leaves out the reads that tell the runtime nothing new.
  void dropImplied(Part &Home) const {
    std::set<std::vector<Key>> Covered;
    for (const auto *List : {&Result.Checks, &std::as_const(Home.Footprints)})
      for (const Footprint &Each : *List)
        if (Each.Mode != Footprint::Kind::Reads &&
            Each.Mode != Footprint::Kind::Private && !Each.Accumulates)
          Covered.insert(memoryKey(Each));
    std::erase_if(Home.Footprints, [&](const Footprint &Read) {
      return Read.Mode == Footprint::Kind::Reads &&
             (Home.ReadsAnything || Covered.contains(memoryKey(Read)));
    });
  }

  const Effects &Region;
  const std::vector<LoopOrder> &Orders;
  Notation Print;
  FootprintBuilder Builder;
  std::vector<Part> Statements, Loops;
  const bool Consumes;
  std::string Obstacle;
  /// The variables that are assigned by name.
  std::set<Key> Assigned;
  /// Writes that stay in an allocation of their own, and so need no footprint.
  std::vector<std::pair<AtomRef, Refusal>> Ignored;
  Description Result;
};

} // namespace

OrRefusal<Description> describe(const Effects &Region,
                                const std::vector<LoopOrder> &Orders,
                                Notation Print) {
  assert(Orders.size() == Region.Loops.size());
  return Describer(Region, Orders, Print).run();
}

bool feeds(const Effects &Region, const CallEffects &Call) {
  return std::ranges::any_of(Region.Accesses, [&](const Access &Each) {
    return Each.Mode == Access::Kind::Write && Each.Loop &&
           sameBase(Each.Base, sentBase(Call));
  });
}

std::optional<Location> findWaitForFile(const Effects &Region) {
  for (const Access &Each : Region.Accesses) {
    bool Polls = false;
    for (const Guard *Around = Each.Guards.get();
         Around && Each.Mode == Access::Kind::File;
         Around = Around->Outer.get()) {
      if (Polls && Around->Loop)
        return Each.At;
      Polls |= Around->Loop && (!Around->Value || Around->EndsEarly);
    }
  }
  return std::nullopt;
}

bool namesBuffer(const Effects &Region, const Access &Made) {
  return std::ranges::any_of(Region.Calls, [&](const CallEffects &Call) {
    return Call.Produced ? Made.Mode == Access::Kind::Write &&
                               sameBase(Made.Base, sentBase(Call))
                         : sameBase(Made.Base, receivedBase(Call));
  });
}

bool needs(const Effects &Region, const CallEffects &Call) {
  return std::ranges::any_of(Region.Accesses, [&](const Access &Each) {
    return Each.Loop && sameBase(Each.Base, receivedBase(Call));
  });
}

} // namespace shingle::compiler
