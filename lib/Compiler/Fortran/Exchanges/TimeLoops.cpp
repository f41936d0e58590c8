/// \file
/// Only counted loops with a constant step, and `do` with or without a `while`.
#include "TimeLoops.h"

#include "Compiler/Exchanges/BackEdge.h"
#include "Compiler/Fortran/Emit/Tree.h"

#include <fmt/format.h>

namespace shingle::compiler::fortran {
namespace {

std::optional<int64_t> constantStep(const Do &Loop) {
  const Expr *Given = Loop.Controls.front().Step;
  return Given ? Given->Constant : 1;
}

} // namespace

std::optional<Refusal> checkTimeLoop(const ir::Node *Loop,
                                     const Lowering &Lowered) {
  const auto &Parts = ir::get<ir::Loop>(Loop);
  const auto *Written = as<Do>(Lowered.statementOf(Loop));
  if (!Written || Written->SharesEnd ||
      (Written->Is != Do::Kind::While &&
       (Written->Is != Do::Kind::Counted || !constantStep(*Written) ||
        !isQuiet(Parts.Test))))
    return Refusal{
        Reason::LoopForm, Loop->At,
        "it cannot be told in advance whether the time loop goes on",
        "give it a constant step, a bound that is a variable, and an "
        "'end do' of its own"};
  // The site must end ahead of each, and only then.
  for (const ir::Node *Each : jumpsOutOf(Parts.Body))
    if (const auto *Away = as<Jump>(Lowered.statementOf(Each));
        !Away || (Away->Is == Jump::Kind::Goto && Away->Value))
      return Refusal{Reason::Jump, Each->At, "this may leave the time loop",
                     "leave it only by an 'exit', a 'return' or a plain 'goto' "
                     "that is in no inner loop"};
  return std::nullopt;
}

std::string copyOfHeader(const Statement &Loop) {
  const Do &Header = *as<Do>(&Loop);
  return Header.Is == Do::Kind::While
             ? "if (.not. (" + Header.Test->Text + ")) return"
             : fmt::format("{0} = {0} + ({1})",
                           nameIn(*Loop.In, *Header.Controls.front().Variable),
                           constantStep(Header).value());
}

Lines unlessLast(const Statement &Loop, Lines Begin, const std::string &Bound,
                 Edits &Out) {
  const Do &Header = *as<Do>(&Loop);
  if (Header.Is == Do::Kind::While)
    return Begin;
  const LoopControl &Control = Header.Controls.front();
  const int64_t Step = constantStep(Header).value();
  Out.declare(*Loop.In, {"integer(8) :: " + Bound});
  Out.above(Loop, {Bound + " = " + Control.Last->Text});
  Lines Made = {fmt::format("if ({} + ({}_8) {} {}) then",
                            nameIn(*Loop.In, *Control.Variable), Step,
                            Step > 0 ? "<=" : ">=", Bound)};
  append(Made, Begin, 1);
  Made.emplace_back("end if");
  return Made;
}

} // namespace shingle::compiler::fortran
