/// \file
/// Writes a regular producer's pipeline out in MPI calls, with no library.
#include "Emit.h"

#include <algorithm>
#include <fmt/format.h>

namespace shingle::compiler {
namespace {

/// The arguments that the regular collectives share.
enum Position { Send, SendCount, SendType, Receive, ReceiveCount, ReceiveType };

bool isConstant(const std::optional<Term> &Argument, ir::ConstantKind Kind) {
  return Argument && Argument->atom() && Argument->atom()->Constant == Kind;
}

bool descends(const Term &Step) {
  return std::ranges::none_of(Step.products(), [&](const auto &Each) {
    return Each.second.Coefficient > 0 && (Each.first || Step.constant());
  });
}

/// What keeps a chain from being written out, or null.
const char *irregularity(const Chain &Sites) {
  const Site &Only = Sites.front();
  if (Sites.size() > 1 || Only.Role != Site::Kind::Producer ||
      Only.Works.size() != 1 || Only.Calls.size() != 1 || Only.isMatched() ||
      Only.isWhole())
    return "it is not one loop that feeds one call";
  const Work &Each = Only.Works.front();
  const Description &Described = Each.Described;
  if (Each.RunBy != Crew::Alone ||
      std::ranges::any_of(Each.Loops, &LoopSyntax::Shared))
    return "threads that were started elsewhere take part in it";
  const mpi::Op Op = Only.Calls[0].Op->Id;
  if (Only.Calls[0].Op != &mpi::operation(Op) ||
      (Op != mpi::Op::Alltoall && Op != mpi::Op::Allgather &&
       Op != mpi::Op::Gather))
    return "the call is not 'MPI_Alltoall', 'MPI_Allgather' or 'MPI_Gather'";
  if (Each.Loops.size() != 1 || Each.Loops[0].Whole.Begin != Only.Start.Begin ||
      Only.HoistTo || !Only.Calls[0].Through.empty() ||
      !Described.Expected[0].Within.empty())
    return "the loop and the call are not side by side";
  const auto &Arguments = Described.Expected[0].Arguments;
  if (!Arguments[Receive] ||
      isConstant(Arguments[Send], ir::ConstantKind::InPlace) ||
      Arguments[SendType] != Arguments[ReceiveType] ||
      !isConstant(Arguments[SendType], ir::ConstantKind::OfMpi))
    return "it does not send one predefined type between two buffers that "
           "exist before the loop";

  bool Runs = false, Simple = true;
  const auto Inspect = [&](const std::vector<Footprint> &Footprints) {
    for (const Footprint &Touched : Footprints) {
      Simple &=
          (Touched.Mode != Footprint::Kind::Fits ||
           (Touched.Step == 0 && Touched.Dimensions.empty())) &&
          Touched.Mode != Footprint::Kind::Assigns &&
          std::ranges::all_of(Touched.Within, [](const GuardCode &Around) {
            return !Around.Variable;
          });
      Runs |= Touched.Mode == Footprint::Kind::Writes && Touched.Step != 0 &&
              !descends(Touched.Step) &&
              (Op != mpi::Op::Alltoall || !Touched.Dimensions.empty());
    }
  };
  Inspect(Described.Checks);
  for (const Part &Next : Described.Parts) {
    Inspect(Next.Footprints);
    Simple &= !Next.ReadsAnything;
    if (Next.UsesFiles && !Next.Loop)
      return "a file is used beside the loop";
    if (Next.Loop && Next.Loop->Chunk)
      return "the loop's schedule has a chunk size";
  }
  if (Each.Loops[0].Form != LoopSyntax::Kind::Counted || !Simple)
    return "its loop or its subscripts are not simply linear";
  return Runs ? nullptr
              : "an iteration does not write the next run of each block";
}

Lines checks(const std::string &Plan,
             const std::vector<Footprint> &Footprints) {
  Lines Text;
  for (const Footprint &Each : Footprints) {
    std::string Tests, Pairs;
    for (const GuardCode &Around : Each.Within)
      Tests += (Tests.empty() ? "if (" : " && ") + printC(Around.Value);
    if (Each.Mode == Footprint::Kind::Fits) {
      Text.push_back(
          fmt::format("{0}{1}.on_ = {1}.on_ && {2} >= {3} && {2} <= {4};",
                      Tests.empty() ? "" : Tests + ") ", Plan,
                      printCOperand(Each.First.Offset), Each.Low, Each.High));
      continue;
    }
    for (const auto &[Count, Stride] : Each.Dimensions)
      Pairs +=
          fmt::format("{}(long long)({}), (long long)({})",
                      Pairs.empty() ? "" : ", ", printC(Count), printC(Stride));
    const char *Mode = Each.Mode == Footprint::Kind::Writes  ? "'w'"
                       : Each.Mode == Footprint::Kind::Reads ? "'r'"
                                                             : "'t'";
    const Lines Call =
        callOf("shingle_check",
               {"&" + Plan, Mode, printC(Each.First.Base),
                printC(Each.First.Offset), printC(Each.First.Width),
                printC(Each.Step), std::to_string(Each.Dimensions.size()),
                Pairs.empty() ? "0" : "shingle_pairs"});
    if (Tests.empty() && Pairs.empty()) {
      append(Text, Call);
      continue;
    }
    Text.push_back(Tests.empty() ? "{" : Tests + ") {");
    if (!Pairs.empty())
      Text.push_back("  const long long shingle_pairs[] = {" + Pairs + "};");
    append(Text, Call, 1);
    Text.emplace_back("}");
  }
  return Text;
}

/// Splits generated text, in which `$` stands for the plan, into lines.
Lines linesOf(std::string_view Text, const std::string &Plan) {
  Lines Result(1);
  for (const char Letter : Text.substr(1)) {
    if (Letter == '\n')
      Result.emplace_back();
    else
      Result.back() += Letter == '$' ? Plan : std::string(1, Letter);
  }
  return Result;
}

constexpr const char *Receives = R"(
for (int shingle_i = 0; $.on_ && shingle_i < $.tiles_ * $.sources_; shingle_i++) {{
  const int shingle_tile = shingle_i / $.sources_, shingle_peer = shingle_i % $.sources_;
  MPI_Irecv($.recv_ + shingle_peer * $.block_ + shingle_offset(&$, shingle_tile),
            shingle_count(&$, shingle_tile), {}, shingle_other(&$, shingle_peer), shingle_tile,
            $.comm_, &$.requests_[shingle_i]);
}})";

constexpr const char *Sends = R"(
for (int shingle_i = 0; $.on_ && shingle_i < $.targets_; shingle_i++) {{
  const int shingle_peer = $.root_ < 0 ? ($.rank_ + 1 + shingle_i) % $.ranks_ : $.root_;
  MPI_Request *shingle_request = &$.sends_[shingle_tile * $.targets_ + shingle_i];
  const char *shingle_data = $.send_ + {}shingle_offset(&$, shingle_tile);
  if (shingle_tile >= SHINGLE_DEPTH)
    MPI_Wait(shingle_request - (SHINGLE_DEPTH) * $.targets_, MPI_STATUS_IGNORE);
  MPI_Isend(shingle_data, shingle_count(&$, shingle_tile), {},
            shingle_other(&$, shingle_peer), shingle_tile, $.comm_, shingle_request);
  shingle_sent(&$, shingle_peer, shingle_tile, shingle_data);
}}
}})";

} // namespace

std::string plainPrelude() {
  return
#include "PlainPrelude.h"
      ;
}

std::optional<Refusal> emitPlain(const Chain &Sites, Edits &Out) {
  const Site &Only = Sites.front();
  if (const char *Why = irregularity(Sites))
    return Refusal{Reason::NotPlain, Only.Calls.front().Name.Begin,
                   std::string("plain code needs a regular producer, and ") +
                       Why,
                   "use '--emit=runtime' for this site"};
  if (Out.isC89())
    return Refusal{Reason::NotPlain, Only.At, "plain code needs C99",
                   "use '--emit=runtime' for this site"};
  const Description &Described = Only.Works.front().Described;
  const LoopSyntax &Loop = Only.Works.front().Loops.front();
  const CallSyntax &Call = Only.Calls.front();
  Lines Given;
  for (const auto &Argument : Described.Expected[0].Arguments)
    Given.push_back(printC(Argument.value_or(0)));
  const bool EachPeer = Call.Op->Id == mpi::Op::Alltoall,
             Rooted = Call.Op->has(mpi::Role::Root);
  const std::string Suffix = "_" + std::to_string(Out.where(Only.At).second),
                    Plan = Out.freshName("shingle_plan" + Suffix),
                    First = Out.freshName("shingle_first" + Suffix);
  const Term Trips =
      std::ranges::find_if(Described.Parts, [](const Part &Each) {
        return Each.Loop.has_value();
      })->Trips;

  // A clause gives the default for this site alone.
  constexpr int64_t DefaultTile = int64_t{64} * 1024;
  constexpr int DefaultDepth = 8;
  Lines Opening, Closing;
  for (const auto &[Macro, Default] :
       {std::pair<std::string, int64_t>("SHINGLE_TILE", Only.Settings.Tile
                                                            ? Only.Settings.Tile
                                                            : DefaultTile),
        {"SHINGLE_DEPTH",
         Only.Settings.Depth ? Only.Settings.Depth : DefaultDepth}}) {
    append(Opening, {fmt::format("#pragma push_macro(\"{}\")", Macro),
                     "#ifndef " + Macro,
                     fmt::format("#define {} {}", Macro, Default), "#endif"});
    Closing.push_back(fmt::format("#pragma pop_macro(\"{}\")", Macro));
  }
  append(Opening,
         callOf("shingle_plan " + Plan + " = shingle_plan_for",
                {Given[Send], Given[SendCount], Given[SendType], Given[Receive],
                 EachPeer ? "1" : "0",
                 Rooted ? Given[*Call.Op->position(mpi::Role::Root)] : "-1",
                 Given.back(), printC(Trips)}));
  if (!Described.Conditions.empty())
    append(Opening, {sameBuildTest(Described.Conditions), "#else",
                     "#error \"Shingle analysed other '#if' branches: rewrite "
                     "the original for this build\"",
                     "#endif"});
  append(Opening, checks(Plan, Described.Checks));
  for (const Part &Each : Described.Parts)
    append(Opening, checks(Plan, Each.Footprints));
  append(Opening,
         callOf("shingle_agree", {"&" + Plan, Given.back(),
                                  "SHINGLE_DEPTH > 0 ? SHINGLE_TILE : 0"}));
  append(Opening, linesOf(fmt::format(Receives, Given[SendType]), Plan));
  append(Opening,
         {fmt::format("const long long {} = {};", First, firstValue(Loop, Out)),
          fmt::format("for (int shingle_tile = 0; shingle_tile < {}.tiles_; "
                      "shingle_tile++) {{",
                      Plan),
          fmt::format("  const long long shingle_step = {}, shingle_last = "
                      "shingle_tile + 1 == {}.tiles_;",
                      Loop.Step, Plan),
          fmt::format("  const long long shingle_from = {} + shingle_tile * "
                      "{}.per_tile_ * shingle_step;",
                      First, Plan),
          fmt::format("  const long long shingle_to = shingle_from + "
                      "({}.per_tile_{}) * shingle_step;",
                      Plan, Loop.Inclusive ? " - 1" : "")});

  retire(Out, Only.Pragma);
  Out.above(Loop.Whole.Begin, Opening);
  Out.replace(Loop.First, "(" + Loop.VariableType + ")shingle_from");
  Out.wrap(Loop.Bound,
           "(" + Loop.ComparedType + ")(shingle_last ? (long long)(",
           ") : shingle_to)");
  for (const Location At : Loop.SharedClauses)
    Out.wrap({At, At}, "",
             " firstprivate(shingle_from, shingle_to, shingle_last)");
  Lines Sending =
      linesOf(fmt::format(Sends, EachPeer ? "shingle_peer * $.block_ + " : "",
                          Given[SendType]),
              Plan);
  append(Sending, Closing);
  Out.below(Loop.Whole.End, Loop.Whole.Begin, Sending);
  Out.wrap(Call.Whole,
           fmt::format("({0}.on_ ? shingle_done(&{0}, "
                       "MPI_Waitall((int){0}.tiles_ * ({0}.sources_ + "
                       "{0}.targets_), {0}.requests_, {0}.ignore_)) : ",
                       Plan),
           ")");
  return std::nullopt;
}

} // namespace shingle::compiler
