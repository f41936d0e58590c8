/// \file
/// Replaces each of C's idioms by Fortran's.
#include "Wording.h"

namespace shingle::compiler::fortran {
namespace {

void translate(std::string &Text) {
  static constexpr std::pair<std::string_view, std::string_view> Idioms[] = {
      {"'for (int i = first; i < bound; i += step)'", "'do i = first, last'"},
      {"'for' loop", "'do' loop"},
      {"'break'", "'exit'"},
      {"parallel for'", "parallel do'"},
      {"'omp for'", "'omp do'"},
      {"other functions", "other procedures"},
      {"(u[i*n:n])", "(u(:, j))"},
      {"an array or a vector", "an array"},
      {"in this file, or in a header that this file includes", "in this file"}};
  for (const auto &[InC, InFortran] : Idioms)
    if (const size_t At = Text.find(InC); At != std::string::npos)
      Text.replace(At, InC.size(), InFortran);
}

/// Whether it works on many elements, though it may not be lowered to a loop.
bool isOfArrays(const Statement *Marked) {
  const auto *Assigning = as<Assignment>(Marked);
  const auto *Loop = as<Do>(Marked);
  return as<Where>(Marked) || (Assigning && Assigning->Target->Rank > 0) ||
         (Loop && Loop->Is == Do::Kind::Forall);
}

} // namespace

void reword(Refusal &Why, const Statement *Marked) {
  if (Why.Why == Reason::NoLoop && isOfArrays(Marked))
    Why = {Reason::LoopForm, Marked->Head.Begin,
           as<Where>(Marked)
               ? "a 'where' cannot be cut into strips"
               : "the statement may need all of its operands before it "
                 "stores an element",
           "write it as a 'do' loop, or compute the likes of 'sum(a)' into "
           "variables above the directive"};
  else if (Why.Why == Reason::NoLoop && as<Do>(Marked) &&
           Why.At == Marked->Head.Begin)
    Why = {Reason::Jump, Why.At,
           "a jump leaves both the loop and the code around it",
           "set a flag and 'exit', and act on the flag after the call"};
  translate(Why.Message);
  translate(Why.Remedy);
}

} // namespace shingle::compiler::fortran
