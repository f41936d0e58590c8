/// \file
/// Works each argument of a site's call back to where the region begins.
#include "Compiler/Effects/MpiCalls.h"
#include "Compiler/Effects/Expressions.h"
#include "Compiler/Effects/SmallCalls.h"

#include <span>

namespace shingle::compiler {
namespace {

/// Whether an argument leads to the program's memory. Some MPIs' handles are
/// pointers too, to types that they keep to themselves.
bool isAddress(const ir::Node *Argument) {
  const ir::Type *Pointee = Argument->Ty->pointee();
  return Pointee && (Pointee->isVoid() || Pointee->Complete);
}

struct EarlyArgument {
  CallEffects::Argument Noted;
  LValue Target;
};

/// An argument as it can be given before the work: in the user's own words if
/// they mean the same there, or else worked back to what holds there.
EarlyArgument evaluateEarly(Context &C, const ir::Node *Argument) {
  const std::vector<Access> &Accesses = C.Record.Found.Accesses;
  const size_t First = Accesses.size();
  const EffectSummary Before = C.Run.Tally;
  const Value Given = evaluate(C, Argument);
  const EffectSummary Done = C.Run.since(Before);
  const LValue Target = Given.pointee();
  EarlyArgument Result{
      {Argument->At, std::nullopt, Target.Base, isAddress(Argument)}, Target};
  // A callee's static generator is taken for private, and has no footprint.
  if (const ir::Type *Sent = withoutConversions(Argument)->Ty->pointee();
      Sent && containerKind(Sent) == ir::ContainerKind::Random &&
      Target.allocation().Form == Allocation::Kind::Unknown)
    C.Run.refuse(
        Reason::Unsupported, Argument->At,
        "the message is the state of a generator that the work may use",
        "send it above the pragma");
  if (Target.Local && !Target.Base)
    return Result;

  std::optional<Term> WorkedBack = Given.Int;
  if (const AtomRef Pointer = WorkedBack ? nullptr : addressOf(Target))
    WorkedBack = Pointer;
  // The user's words would divide by a value that may still be zero.
  const bool Divides =
      Done.GuardedDivisions && WorkedBack && WorkedBack->isNameable();
  auto Words = Done.hasEffect() || Done.ModifiedReads || Divides
                   ? std::nullopt
                   : C.Visible.quote(*Argument, vantage(C));
  Atom Quoted{.Op = {Opcode::Verbatim}};
  for (const Access &Each : std::span(Accesses).subspan(First)) {
    // What only one arm of a `?:` reads counts as read, unless the test that
    // guards it may yet change.
    const bool InArm = Each.Guards != C.Now.Guards;
    if (InArm && Done.ReplacedReads)
      return Result;
    if (!Each.Exact ||
        (InArm &&
         !(Term(Each.Exact->Base) + Each.Exact->Offset).counters().empty()))
      Words.reset();
    else
      Quoted.Sources.push_back(*Each.Exact);
  }
  Result.Noted.Value = WorkedBack;
  if (Words) {
    Quoted.Op.Text = *Words;
    if (const AtomRef Only = WorkedBack ? WorkedBack->atom() : nullptr)
      Quoted.Constant = Only->Constant;
    Result.Noted.Value = makeAtom(std::move(Quoted));
  }
  return Result;
}

/// Whether the present function does more with its variable \p Status than to
/// hand it to the site's calls.
bool isStatusRead(const Context &C, const ir::Symbol *Status) {
  const ir::Function *Function = C.Run.Frames.back().Function;
  bool Read = !Function->encloses(Status->Owner) ||
              (Status->Captured && Status->Owner == Function);
  ir::walk(Function->body(), [&](const ir::Node *N) {
    Read |= ir::is<ir::Variable>(N) && variableOf(N) == Status;
    return std::ranges::none_of(C.Code.Consumed, [&](const SiteCall &Each) {
      const auto Position = Each.Op->position(mpi::Role::Status);
      return Position && Each.argument(*Position) == N;
    });
  });
  return Read;
}

/// For a buffer or a status of a round. Gives true if the call need not write
/// it, as with a status that the program never reads.
bool noteRoundArgument(Context &C, const SiteCall &Call, const LValue &Target,
                       bool IsBuffer) {
  if (IsBuffer && Target.Local && Target.Base)
    C.Run.refuse(Reason::NothingEarly, Call.Call->At,
                 "this call moves a single variable, which the passes of a "
                 "round would not agree on",
                 "move the values of all rounds in one call, above the loop");
  const Allocation In = Target.allocation();
  if (IsBuffer || In.Form != Allocation::Kind::Variable ||
      isStatusRead(C, static_cast<const ir::Symbol *>(In.Declaration)))
    return false;
  C.Facts.UnreadStatus.insert(Call.Call);
  return true;
}

CallEffects::Argument consumeArgument(Context &C, const SiteCall &Call,
                                      int Position) {
  const ir::Node *Argument = Call.argument(Position);
  const auto [Early, Target] = evaluateEarly(C, Argument);
  const bool IsSent = Position == Call.Op->sendBuffer(),
             IsBuffer = IsSent || Position == Call.Op->receiveBuffer();
  if (C.Code.Aggregates ||
      (!IsBuffer && Call.Op->Roles[Position] != mpi::Role::Status)) {
    // Another phase may have filled the counts, and a probe runs no other.
    if (C.Where.InRoundCalls && Target.Local && Argument->Ty->isPointer() &&
        Call.Op->Roles[Position] != mpi::Role::Request)
      C.Mem.touch(Access::Kind::Read, anywhereIn(Target), std::nullopt,
                  Early.At);
    // Requests are written by the call itself.
    if (Target.Local && Argument->Ty->isPointer() &&
        !Argument->Ty->Element->Const)
      C.Mem.touch(Access::Kind::Write, anywhereIn(Target), std::nullopt,
                  Early.At);
    return {Early.At, Early.Value};
  }

  const auto Refuse = [&](const char *Message) {
    C.Run.refuse(Reason::LocalBuffer, Argument->At, Message,
                 "declare it above the pragma, and pass it in");
  };
  if (C.Where.InRoundCalls && noteRoundArgument(C, Call, Target, IsBuffer))
    return {Early.At, Early.Value};
  if (!Target.Local && !Target.Base && C.Mem.hasOwnStorage())
    Refuse(
        "this may point to something that is made after the pragma, and gone "
        "before the message is complete");
  if (Target.Local && !Target.Base && Target.Local->Id) {
    const ir::Symbol *Variable = Target.Local->Id.Variable;
    if (IsBuffer)
      Refuse("the buffer is made after the pragma, and may be gone before the "
             "message is complete");
    else if (!C.Vars.declared().contains(Variable) || isStatusRead(C, Variable))
      Refuse(
          "the status is read, and may be gone before the message is complete");
    C.Facts.UnreadStatus.insert(Call.Call);
  } else if (Target.Local && !IsSent) {
    // Its value on arrival is not the one that terms would be read from.
    C.Now.Slots[Target.Local->Id] = {};
    C.Scalars.noteModified(Target.Local->Id);
  }
  return {Early.At, Early.Value, Target.Base, IsBuffer || !Target.Local};
}

void checkSendsArray(Context &C, const SiteCall &Call) {
  const auto Buffer = Call.Op->sendBuffer();
  const ir::Node *Sent =
      Buffer ? withoutConversions(Call.argument(*Buffer)) : nullptr;
  const ir::Symbol *Variable =
      ir::is<ir::AddressOf>(Sent) ? variableOf(Sent->Parts[0]) : nullptr;
  if (Variable && Variable->Ty->isScalar() && !C.Code.Settings.Whole)
    C.Run.refuse(Reason::NothingEarly, Sent->At,
                 "the next call, '" + std::string(Call.Op->Name) +
                     "', sends a single variable",
                 "put the call that sends the loop's array first, or make this "
                 "one above the pragma");
}

void noteSiteCall(Context &C, const SiteCall &Call, bool Produced) {
  const Location At = Call.Call->At;
  const std::string Name(Call.Op->Name);
  if (C.Where.InDirective)
    C.Run.refuse(
        Reason::OpenMP, At,
        "'" + Name + "' is called inside an OpenMP construct",
        "make the call outside the parallel region, and mark it there");
  if (Produced && Call.InLoop && Call.Op->Kind != mpi::Family::Wait)
    C.Run.refuse(Reason::NoCall, At,
                 "'" + Name + "' is called in a loop of its own",
                 "send the loop's results in one call");
  CallEffects Noted{Call.Op, At, C.Now.Guards, Produced};
  for (int I = 0; I < Call.Op->arguments(); ++I)
    Noted.Arguments.push_back(Produced
                                  ? evaluateEarly(C, Call.argument(I)).Noted
                                  : consumeArgument(C, Call, I));
  // Nothing goes through these while a producer's work runs.
  for (int I = 0; Produced && I < Call.Op->arguments(); ++I)
    if (Call.Op->Kind == mpi::Family::Wait ||
        Call.Op->Roles[I] == mpi::Role::Request)
      Noted.Arguments[I].IsAddress = false;
  if (Produced)
    checkSendsArray(C, Call);
  if (!C.Run.isDryRun())
    C.Record.Found.Calls.push_back(std::move(Noted));
}

} // namespace

Value transfer(Context &C, const ir::Node *N, const ir::MpiCall &Call) {
  if (Call.Model)
    return evaluateWith(C, Call.Arguments, evaluateAll(C, Call.Arguments),
                        Call.Model);
  const auto IsThis = [&](const SiteCall &Each) {
    return Each.Call == N && C.Run.isAt(Each.Through);
  };
  const auto Consumed = std::ranges::find_if(C.Code.Consumed, IsThis),
             Produced = std::ranges::find_if(C.Code.Produced, IsThis);
  const bool Produces = Produced != C.Code.Produced.end();
  const bool IsSites = Produces || Consumed != C.Code.Consumed.end();
  if (!IsSites && evaluateSmallCall(C, N))
    return {.Int = Term(0)};
  if (!IsSites ||
      ((C.Where.StripLoop || C.Where.Repeated) && !C.Where.InRoundCalls)) {
    const std::string &Name = Call.Callee->Name;
    C.Run.refuse(
        Reason::OtherMpiCall, N->At,
        "'" + Name + "' would be called while the message is under way",
        Name == "MPI_Barrier"
            ? "remove the barrier, which would undo the overlap, or move "
              "it past both"
            : "move it above the pragma, or past both the loop and the "
              "call");
    return {};
  }

  noteSiteCall(C, Produces ? *Produced : *Consumed, Produces);
  // The region ends with the last call on each path.
  if (Produces && !Produced->InLoop &&
      std::all_of(
          Produced + 1, C.Code.Produced.end(),
          [&](const SiteCall &Later) { return Produced->excludes(Later); })) {
    C.Now.Dead = true;
    C.Now.Jumped = false;
  }
  // A call that fails leaves nothing under way, so only success matters here.
  return {.Int = Term(0)};
}

} // namespace shingle::compiler
