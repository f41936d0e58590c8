// A transfer function for each instruction but the loops.
#include "Interpreter.h"

#include "Loops.h"
#include "Runtime/Mpi/Address.h"

#include <ctime>

namespace shingle::runtime::exchange {

using inspector::Op;

void Interpreter::computeKeys(const Routine &Site, const long long *Frame,
                              std::vector<Range> &Into) {
  const std::function<Range(const Code &)> Of = [&](const Code &Key) -> Range {
    if (Key.Op == Op::Frame || Key.Op == Op::Constant)
      return Range::of(Key.Op == Op::Frame ? Frame[Key.A] : Key.A);
    if (Key.Op == Op::Symbol)
      return Range::of(Site.Home->Symbols[Key.A]);
    const Range Left = Of(Key.Operands.front());
    if (Key.Op == Op::Load)
      return InspectedMemory::loadNow(Left, Key.A, Key.B);
    if (Key.Op == Op::Wrap)
      return wrap(Left, Key.A, Key.B);
    const Range Right = Of(Key.Operands.back());
    return Key.Op == Op::Add        ? Left + Right
           : Key.Op == Op::Subtract ? Left - Right
           : Key.Op == Op::Multiply ? Left * Right
                                    : apply(Key.Op, Key.A, Left, Right);
  };
  Into.clear();
  for (const Code &Key : Site.Body.Operands.front().Operands)
    Into.push_back(Of(Key));
}

void Interpreter::runSite(const Routine &Site,
                          std::span<const Range> SiteKeys) {
  Home = Site.Home;
  Keys = SiteKeys;
  Registers.assign(Site.Registers, {});
  run(std::span(Site.Body.Operands).subspan(1));
}

void Interpreter::runPerhaps(const Routine &Callee,
                             std::span<const Range> Arguments) {
  Home = Callee.Home;
  Registers.assign(Callee.Registers, {});
  for (int64_t I = 0; I < std::min(std::ssize(Arguments), Callee.Body.A); ++I)
    at(I + 1) = Arguments[I];
  branch(Range(), [&] { run(Callee.Body.Operands); }, [] {});
}

// Control

double processorTime() {
  timespec Used = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Used);
  return static_cast<double>(Used.tv_sec) + 1e-9 * Used.tv_nsec;
}

void Interpreter::allow(double Seconds) {
  Deadline = processorTime() + Seconds;
}

bool Interpreter::spend() {
  constexpr unsigned BetweenClocks = 128;
  OutOfTime |= ++Spent % BetweenClocks == 0 && processorTime() > Deadline;
  if (--Fuel > 0 && !OutOfTime)
    return true;
  halt("the code takes too long to inspect");
  return false;
}

void Interpreter::halt(std::string Why) {
  if (std::exchange(Leaving, Halts) != Halts)
    Failure = std::move(Why);
}

void Interpreter::recover() {
  Leaving = Stays;
  Mirrored = Blurred = false;
  Waiting.clear();
  Failure.clear();
  speculate();
}

void Interpreter::resume() {
  Leaving = Stays;
  Failure.clear();
}

void Interpreter::forget(const Code &Within) {
  for (const int Each : Within.Sets)
    at(Each) = {};
}

void Interpreter::speculate() {
  Memory.Now.Speculative = Undecided > 0 || !Waiting.empty();
  Blurred |= Memory.Now.Speculative;
  if (Memory.Now.Speculative)
    Memory.Now.WeakBelow = Memory.nextBlock();
  else if (!Memory.Tentative)
    Memory.Now.WeakBelow = 0;
}

void Interpreter::park() {
  if (Leaving < 0)
    return;
  const auto Same = std::ranges::find_if(Waiting, [&](const Parked &Each) {
    return Each.Depth == Depth && Each.Label == Leaving;
  });
  if (Same == Waiting.end())
    Waiting.push_back({Depth, Leaving, frame()});
  else
    std::ranges::transform(Same->Registers, frame(), Same->Registers.begin(),
                           join);
}

void Interpreter::switchTo(std::vector<Range> Other) {
  if (halted())
    return;
  park();
  std::ranges::copy(Other, Registers.begin() + Base);
  Leaving = Stays;
  speculate();
}

void Interpreter::merge(const std::vector<Range> &Other) {
  if (!reached())
    return switchTo(Other);
  for (int64_t I = 0; I < std::ssize(Other); ++I)
    at(I) = join(at(I), Other[I]);
}

void Interpreter::endBlock(int64_t Label) {
  if (Leaving == Label)
    Leaving = Stays;
  if (Waiting.empty())
    return;
  const auto Found = std::ranges::find_if(Waiting, [&](const Parked &Each) {
    return Each.Depth == Depth && Each.Label == Label;
  });
  if (Found == Waiting.end())
    return;
  const std::vector<Range> Other = std::move(Found->Registers);
  Waiting.erase(Found);
  merge(Other);
  speculate();
}

void Interpreter::select(const Code &Switch) {
  const Range Selector = evaluate(Switch.Operands.front());
  const auto Body = std::span(Switch.Operands).subspan(1);
  const auto Matches = [&](const Code &Each) {
    return Each.Op == Op::Case && Each.A <= Selector.High &&
           Selector.Low <= Each.B;
  };
  const bool Misses = !Selector.known() || std::ranges::none_of(Body, Matches);
  const std::vector<Range> Entry = frame();
  Undecided += !Selector.known();
  speculate();
  Leaving = Aborts;
  for (const Code &Each : Body) {
    if (Matches(Each) || (Each.Op == Op::Default && Misses))
      merge(Entry);
    else if (reached())
      execute(Each);
  }
  Undecided -= !Selector.known();
  speculate();
}

/// The cleanup needs only the address of its object, which no way changes.
void Interpreter::finally(const Code &Statement) {
  std::vector<Range> Before = frame();
  execute(Statement.Operands.front());
  if (halted())
    return;
  const int64_t Ending = std::exchange(Leaving, Stays);
  const std::vector<Range> After = frame();
  std::ranges::copy(Before, Registers.begin() + Base);
  execute(Statement.Operands.back());
  std::ranges::copy(After, Registers.begin() + Base);
  Leaving = halted() ? Halts : Ending;
}

void Interpreter::unordered(const Code &Statement) {
  std::vector<InspectedMemory::Mark> Starts;
  ++Memory.Tentative;
  for (const Code &Each : Statement.Operands) {
    Starts.push_back(Memory.mark());
    run({&Each, 1});
  }
  --Memory.Tentative;
  speculate();
  Starts.push_back(Memory.mark());
  if (!Memory.areIndependent(Starts))
    halt("an address depends on the order in which operands are evaluated");
}

const Routine *Interpreter::calleeOf(const Code &Call) {
  const Code &Target = Call.Operands.front();
  if (Target.Op == Op::Callee)
    return &Home->routines()[Target.A];
  const Range Address = evaluate(Target);
  const Routine *Found = Address.known() ? findRoutine(Address.Low) : nullptr;
  if (!Found)
    halt(Address.known()
             ? std::string(Call.Text) +
                   " has no inspector: compile its file, too, with --project"
             : "where " + std::string(Call.Text) +
                   " leads cannot be told in advance");
  else if (Found->Home == Barred)
    halt(std::string(Call.Text) + " leads back into the site's own file");
  return halted() ? nullptr : Found;
}

void Interpreter::call(const Code &Call, const Routine &Callee) {
  constexpr int MostDepth = 64;
  if (Depth >= MostDepth)
    return halt("calls are nested too deep to follow");
  const auto Own = std::ssize(Registers);
  Registers.resize(Own + Callee.Registers);
  for (int64_t I = 1; I < std::ssize(Call.Operands); ++I)
    if (const Range Given = evaluate(Call.Operands[I]); I <= Callee.Body.A)
      Registers[Own + I] = Given;
  const int64_t Outer = std::exchange(Base, Own);
  const Unit *Caller = std::exchange(Home, Callee.Home);
  ++Depth;
  run(Callee.Body.Operands);
  endBlock(inspector::Result);
  --Depth;
  const Range Returned = at(inspector::Result);
  Registers.resize(Own);
  Base = Outer;
  Home = Caller;
  at(Call.A) = Returned;
}

// Values

inline Range Interpreter::scale(const Range &A, const Range &B) {
  Mirrored |= (A.Stride > 0 && B.Low < 0) || (B.Stride > 0 && A.Low < 0);
  return A.known() ? B * A : A * B;
}

/// A dense address follows the counter of a sweep, or else of a stretch.
Range Interpreter::load(const Code &Value) {
  const Range At = evaluate(Value.Operands[0]);
  return At.Stride > 0 && (Sweeping || !Mirrored)
             ? Memory.loadTable(At, Value.A, Value.B)
             : Memory.load(At, Value.A, Value.B);
}

Range Interpreter::index(const Code &Value) {
  const Range First = evaluate(Value.Operands[0]),
              Moved = First +
                      scale(evaluate(Value.Operands[1]), Range::of(Value.A));
  if (!InspectedMemory::isPrivate(First))
    return Moved;
  const Range Block = InspectedMemory::blockOf(First);
  return Moved.Low >= Block.Low && Moved.High <= Block.High ? Moved : Block;
}

/// A vector that the code has made keeps its elements somewhere in its block.
Range Interpreter::elements(const Code &Value) {
  const Range Vector = evaluate(Value.Operands[0]);
  return InspectedMemory::isPrivate(Vector)
             ? InspectedMemory::blockOf(Vector)
             : Memory.load(Vector + Range::of(Value.A), sizeof(void *), true);
}

Handle Interpreter::handle(const Code &Value) {
  Mpi.In = Home->In;
  return {evaluate(Value), Value.Op == Op::Constant || Value.Op == Op::Symbol};
}

Range Interpreter::compute(const Code &Value) {
  const auto Operand = [&](size_t I) { return evaluate(Value.Operands[I]); };
  switch (Value.Op) {
  case Op::Unknown:
    return {};
  case Op::Key:
    return Keys[Value.A];
  case Op::Static:
    if (Home->Symbols[Value.A] != 0)
      return Range::of(Home->Symbols[Value.A]);
    MayPass = true;
    halt("a static variable has not been used yet");
    return {};
  case Op::Symbol:
    return Range::of(Home->Symbols[Value.A]);
  case Op::Callee:
    return Range::of(addressOf(&Home->routines()[Value.A]));
  case Op::Load:
    return load(Value);
  case Op::Add:
    return Operand(0) + Operand(1);
  case Op::Subtract:
    return Operand(0) + scale(Operand(1), Range::of(-1));
  case Op::Multiply:
    return scale(Operand(0), Operand(1));
  case Op::Wrap:
    return wrap(Operand(0), Value.A, Value.B);
  case Op::Index:
    return index(Value);
  case Op::Below: {
    const Range Given = Operand(0), Length = Operand(1);
    return Given.exact() || Given.High < 0 || Given.Low >= Length.High
               ? Given
               : Range{std::max<int64_t>(Given.Low, 0),
                       std::min(Given.High, Length.High)};
  }
  case Op::Fresh:
    return Memory.fresh();
  case Op::Elements:
    return elements(Value);
  case Op::Rank:
  case Op::Ranks:
    return Mpi.rank(handle(Value.Operands[0]), Value.Op == Op::Ranks);
  case Op::Count:
    return Mpi.count(Operand(0), handle(Value.Operands[1]));
  default:
    return apply(Value.Op, Value.A, Operand(0), Operand(1));
  }
}

// Statements

static bool movesArray(const Code &Statement, const Range &Target) {
  return *Statement.Text && Statement.Text == inspector::SetsDescriptor &&
         !InspectedMemory::isPrivate(Target);
}

void Interpreter::touch(const Code &Statement) {
  const Range At = evaluate(Statement.Operands[0]),
              Bytes = evaluate(Statement.Operands[1]);
  // A length is unsigned, so one that seems negative is vast.
  const int64_t Most = Bytes.Low < 0 ? INT64_MAX : Bytes.High;
  MovesArray |= movesArray(Statement, At);
  if (At.Table > 0 && !Coarse)
    Memory.gather(At, Most, Statement.Op != Op::Read);
  else
    Memory.touch(At, Most, Statement.Op != Op::Read);
  if (InExchange && Statement.Op == Op::Write)
    Mpi.overwrite(At, Most);
}

void Interpreter::communicate(const Code &Statement) {
  if (Sweeping || !InExchange)
    return halt("the work communicates");
  const std::vector<Code> &Given = Statement.Operands;
  const char *Why = nullptr;
  Mpi.In = Home->In;
  if (Statement.Op == Op::Probe)
    Mpi.probe();
  else if (Statement.Op == Op::Request)
    Mpi.makeRequest(evaluate(Given[0]));
  else if (Statement.Op == Op::Await || Statement.Op == Op::Start)
    Why = Mpi.useRequests(evaluate(Given[0]), evaluate(Given[1]),
                          Statement.Op == Op::Start);
  else
    Why = Mpi.transfer(evaluate(Given[0]), evaluate(Given[1]), handle(Given[2]),
                       evaluate(Given[3]), handle(Given[4]),
                       Statement.Op == Op::Receive);
  if (Why)
    halt(Why);
}

void Interpreter::execute(const Code &Statement) {
  const std::vector<Code> &Parts = Statement.Operands;
  switch (Statement.Op) {
  case Op::Set:
    at(Statement.A) = Range(evaluate(Parts[0]));
    return;
  case Op::Read:
  case Op::Write:
  case Op::Fill:
    return touch(Statement);
  case Op::Store: {
    const Range At = evaluate(Parts[0]), Value = evaluate(Parts[1]);
    // The value would be lost, and later code needs it.
    if (Sweeping && !Value.any() && At.Low < Memory.Now.WeakBelow)
      return halt();
    if (InExchange)
      Mpi.overwrite(At, Statement.A);
    return Memory.store(At, Statement.A, Value);
  }
  case Op::Copy: {
    const Range To = evaluate(Parts[0]), From = evaluate(Parts[1]);
    MovesArray |= movesArray(Statement, To);
    if (InExchange && Mpi.mayHoldOthers(From, Statement.A))
      Mpi.overwrite(To, Statement.A);
    return Memory.copy(To, From, Statement.A);
  }
  case Op::Free:
    if (const Range Block = evaluate(Parts[0]);
        !Block.is(0) && !InspectedMemory::isPrivate(Block))
      halt("memory is freed that was allocated before the site");
    return;
  case Op::Do:
    return run(Parts);
  case Op::If:
    return branch(
        evaluate(Parts[0]), [&] { run({&Parts[1], 1}); },
        [&] { run(std::span(Parts).subspan(2)); });
  case Op::Block:
    run(Parts);
    return endBlock(Statement.A);
  case Op::Leave:
    return leave(Statement.A);
  case Op::Loop:
  case Op::For:
  case Op::Level:
    return runLoop(*this, Statement);
  case Op::Switch:
    return select(Statement);
  case Op::Case:
  case Op::Default:
    return;
  case Op::Unordered:
    return unordered(Statement);
  case Op::Finally:
    return finally(Statement);
  case Op::Call:
    if (const Routine *Callee = spend() ? calleeOf(Statement) : nullptr)
      call(Statement, *Callee);
    return;
  case Op::Abort:
    if (!*Statement.Text)
      return abandon();
    // It is not the job that ends, but the site's time loop.
    Memory.MayHaveLeft = true;
    return certain() ? halt(TimeLoopEnds) : abandon();
  case Op::GiveUp:
    return halt(Statement.Text);
  case Op::Effect:
    HasEffect = true;
    UsesFiles |= Statement.Text != inspector::NoFile;
    return;
  case Op::Allocate:
    // An early entry would not come to where it is freed.
    HasEffect |= Memory.replays();
    return;
  case Op::Team:
    if (AloneInTeam)
      halt("the site is in a parallel region that another function began");
    return;
  case Op::Exchange:
  case Op::Skip:
  case Op::Nest:
  case Op::Enter:
  case Op::Pin:
  case Op::End:
    return OnStep                    ? OnStep(Statement)
           : Statement.Op == Op::Pin ? void()
                                     : run(Parts);
  default:
    return communicate(Statement);
  }
}

} // namespace shingle::runtime::exchange
