/// \file
/// Only the main file is edited, and only among statements that run in turn.
#include "Editable.h"
#include "Tree.h"

namespace shingle::compiler::fortran {
namespace {

Refusal inIncludedFile(Location At, const std::string &What) {
  return {Reason::Unsupported, At,
          What + " is in an included file, which is never edited",
          "write it out in the source that includes it"};
}

/// Why no call may stand next to \p Inner, if so.
const char *confinementOf(const Statement &Inner, NewCode Added) {
  if (const auto *Branch = as<If>(&Inner); Branch && Branch->IsElseIf)
    return "an 'else if'";
  for (const Statement *Around = Inner.Parent; Around;
       Around = Around->Parent) {
    const auto *Loop = as<Do>(Around);
    if (as<Where>(Around))
      return "in a 'where'";
    if (Loop && Loop->Is == Do::Kind::Forall)
      return "in a 'forall'";
    if (Loop && Loop->Is == Do::Kind::Concurrent && Added != NewCode::Pure)
      return "in a 'do concurrent'";
  }
  return nullptr;
}

} // namespace

std::optional<Refusal> checkDeclarations(const Scope &In, Location At) {
  for (const Scope *Each = &In; Each && Each->Is != Scope::Kind::File;
       Each = Each->Parent) {
    if (!Each->MissingModule.empty())
      return Refusal{Reason::Unsupported, At,
                     "the module '" + Each->MissingModule + "' was not found",
                     "compile it first, or name its folder with '-I'"};
    if (!Each->Unread.empty())
      return Refusal{Reason::Unsupported, Each->UnreadAt ? Each->UnreadAt : At,
                     "a declaration cannot be read: " + Each->Unread,
                     "write it in standard Fortran"};
  }
  return std::nullopt;
}

std::optional<Refusal> checkEditable(const Sources &Text, const Scope &In) {
  const Scope &Procedure = *unitOf(&In);
  const Location First = Procedure.Body.front()->Head.Begin;
  if (!Text.isInMainFile(Procedure.End.Begin) ||
      !Text.isInMainFile(Procedure.Head.Begin) ||
      (!Text.isInMainFile(First) &&
       &Text.fileOf(First) == &Text.fileOf(Procedure.EndOfSpecification)))
    return inIncludedFile(First, "the start of '" + Procedure.Name + "'");
  if (Procedure.HasEntries)
    return Refusal{Reason::Unsupported, Procedure.Head.Begin,
                   "'" + Procedure.Name + "' has an 'entry' statement",
                   "make each entry a procedure of its own"};
  return std::nullopt;
}

std::optional<Refusal> checkEditable(const Sources &Text,
                                     const Statement &Edited, NewCode Added) {
  const Span Whole = spanOf(Edited);
  // Flang puts a `continue` where a labelled `end do` is.
  if (!Whole.Begin)
    return Refusal{Reason::NoLoop, Edited.Parent->Tail.Begin,
                   "the loop around the site ends here",
                   "mark an earlier statement"};
  if (!Text.isInMainFile(Whole.Begin) || !Text.isInMainFile(Whole.End))
    return inIncludedFile(Whole.Begin, "the statement");
  if (const char *Where = confinementOf(Edited, Added))
    return Refusal{Reason::Unsupported, Whole.Begin,
                   std::string("no code can be added to a statement that is ") +
                       Where,
                   "write it with a plain 'do' and 'if'"};
  return checkEditable(Text, *Edited.In);
}

} // namespace shingle::compiler::fortran
