/// \file
/// No dummy of a stand-in is checked, as none of `mpif.h` is. So one interface
/// serves all three bindings.
#include "Binding.h"
#include "Tree.h"

#include "Compiler/IR/Queries.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace shingle::compiler::fortran {
namespace {

/// "a, b, c"
std::string dummies(size_t Count) {
  Lines Names;
  for (size_t I = 0; I < Count; ++I)
    Names.emplace_back(1, static_cast<char>('a' + I));
  return fmt::to_string(fmt::join(Names, ", "));
}

void declareSubroutine(const Scope &In, const std::string &Name,
                       const std::string &Dummies, const Lines &Declarations,
                       Edits &Out) {
  Lines Text = {"interface",
                fmt::format("  subroutine shingle_{0}({1}) bind(c, "
                            "name='shingle_fortran_{0}')",
                            Name, Dummies),
                "    use, intrinsic :: iso_c_binding"};
  append(Text, Declarations, 2);
  append(Text, {"  end subroutine", "end interface"});
  Out.declare(In, Text);
}

void declare(const Scope &In, const StandIn &New, Edits &Out) {
  const std::string Own = dummies(New.Arguments + 1);
  Lines Declarations;
  if (!New.Site.empty())
    Declarations.emplace_back("integer(c_int64_t), value, target :: site");
  append(Declarations, {"!GCC$ ATTRIBUTES NO_ARG_CHECK :: " + Own,
                        "integer(c_int), target, dimension(*) :: " + Own});
  declareSubroutine(In, New.Name, (New.Site.empty() ? "" : "site, ") + Own,
                    Declarations, Out);
}

/// Its handles and statuses are of derived types, and `ierror` may be absent.
bool isOfF08(const Call &Made) {
  return std::ranges::any_of(Made.Arguments, [](const Expr *Each) {
    return Each && Each->Ty.Derived &&
           (Each->Ty.Derived->Name == "mpi_comm" ||
            Each->Ty.Derived->Name == "mpi_request");
  });
}

/// Whether argument \p I of \p Op is of a wider kind than the default.
bool isWide(const mpi::Operation *Op, int I) {
  return Op && I < Op->arguments() &&
         ((Op->Large && widens(Op->Roles[I])) ||
          Op->Roles[I] == mpi::Role::SendAddresses ||
          Op->Roles[I] == mpi::Role::ReceiveAddresses);
}

bool mayHaveGaps(const Expr &Buffer) {
  const auto *Whole = as<Name>(&Buffer);
  return Buffer.Rank > 0 &&
         (!Whole || Whole->Named->Is != Symbol::Kind::Variable ||
          Whole->Named->Pointer || Whole->Named->Form == Shape::AssumedShape);
}

} // namespace

void useRuntime(const Scope &In, Edits &Out) {
  Out.declare(In, {"include 'shingle/shingle.fi'"});
}

void declareExpectation(const Scope &In, const mpi::Operation &Op, Edits &Out) {
  const std::string All = "site, " + dummies(Op.arguments());
  declareSubroutine(In, "expect_" + std::string(Op.ShortName), All,
                    {"integer(c_int64_t), value, target :: " + All}, Out);
}

void announceBinding(const Scope &In, const Call &Made, Edits &Out) {
  const Scope &Procedure = *unitOf(&In);
  const Lines Names = {"mpi_comm_world", "mpi_in_place", "mpi_bottom",
                       "mpi_status_ignore", "mpi_statuses_ignore"};
  const bool F08 = isOfF08(Made);
  // `mpif.h` and the module `mpi` have their sentinels in common.
  const bool AreNamed =
      !F08 && std::ranges::all_of(Names, [&](const std::string &Each) {
        const Symbol *Named = lookUp(&Procedure, Each);
        return Named && Named->Ty.Is != Category::Derived &&
               (Named->Common || Named->Is == Symbol::Kind::Constant);
      });
  const std::string All = fmt::to_string(fmt::join(Names, ", ")),
                    Telling = "call shingle_use_mpi(" + All + ")";
  useRuntime(In, Out);
  Out.once(fmt::format("binding {} {}", Procedure.End.Begin, F08), [&] {
    if (AreNamed)
      return Out.atEntry(In, {Telling});
    // A `use` in the procedure itself could hide the program's names, and
    // gfortran cannot link a common block that a `block` uses.
    const std::string Module = F08 ? "mpi_f08" : "mpi",
                      Helper = Out.freshName("shingle_announce_" + Module);
    const Scope &Host = isInternal(Procedure) ? *Procedure.Parent : Procedure;
    Out.atEntry(In, {"call " + Helper});
    Out.once(fmt::format("{} {}", Helper, Host.End.Begin), [&] {
      useRuntime(Host, Out);
      Out.contain(Host, {"subroutine " + Helper,
                         fmt::format("  use {}, only: {}", Module, All),
                         "  " + Telling, "end subroutine"});
    });
  });
}

void redirect(const Statement &Old, const StandIn &New, Edits &Out) {
  const Call &Made = *as<Call>(&Old);
  announceBinding(*Old.In, Made, Out);
  declare(*Old.In, New, Out);
  Lines Arguments;
  for (const Expr *Each : Made.Arguments)
    if (Each)
      Arguments.push_back(Each->Text);
  const std::string Original =
      fmt::format("call {}({})", Out.program().Text.text(Made.NameText),
                  fmt::join(Arguments, ", "));
  if (Arguments.size() == New.Arguments) {
    Arguments.push_back(Out.freshName("shingle_ierror"));
    Out.declare(*Old.In, {"integer :: " + Arguments.back()});
    Out.share(Old, Arguments.back());
  }
  if (!New.Site.empty())
    Arguments.insert(Arguments.begin(), New.Site);
  const std::string Redirected =
      fmt::format("call shingle_{}({})", New.Name, fmt::join(Arguments, ", "));

  // Only mpi_f08 itself can start a request on an array with gaps. A stand-in
  // would get a copy, which is gone before the request completes.
  const Expr *Buffer = Made.Arguments.front();
  if (isOfF08(Made) && New.Starts && mayHaveGaps(*Buffer))
    return Out.replace(Old,
                       {"if (is_contiguous(" + Buffer->Text + ")) then",
                        "  " + Redirected, "else", "  " + Original, "end if"});
  Out.replace(Old, {Redirected});
}

std::optional<Refusal> checkArguments(const Call &Made,
                                      const ir::Node *Lowered) {
  const auto &[Callee, Op, Arguments, Model, TakesBuffer] =
      ir::get<ir::MpiCall>(Lowered);
  const std::string Name = "'" + Callee->Name + "'";
  const size_t Given = Made.Arguments.size() -
                       std::ranges::count(Made.Arguments, nullptr),
               Needed = Arguments.size() + 1;
  if (Given != Needed && !(isOfF08(Made) && Given + 1 == Needed))
    return Refusal{Reason::Unsupported, Made.NameText.Begin,
                   fmt::format("{} takes {} arguments, but is given {}", Name,
                               Needed, Given),
                   "give it those of the MPI standard, with 'ierror' last"};
  for (int I = 0; I < std::ssize(Made.Arguments); ++I) {
    const Expr *Each = Made.Arguments[I];
    if (!Each || (Op ? I == Op->sendBuffer() || I == Op->receiveBuffer()
                     : TakesBuffer && I == 0)) {
      if (Each && Each->Ty.Derived && Each->Ty.Derived->HasBindings)
        return Refusal{Reason::Unsupported, Each->At.Begin,
                       "the buffer's type has procedures of its own",
                       "pass its first component"};
    } else if (Each->Ty.Is == Category::Integer && Each->Ty.Kind != 4 &&
               !isWide(Op, I)) {
      return Refusal{Reason::Unsupported, Each->At.Begin,
                     "this argument of " + Name + " is not a default integer",
                     "make it one; large counts need the module 'mpi_f08'"};
    }
  }
  return std::nullopt;
}

std::optional<Refusal> checkContiguous(const Call &Made,
                                       const ir::Node *Lowered) {
  // Lowering has put a refusal wherever the buffer may be copied.
  if (!isOfF08(Made) ||
      !ir::contains(ir::get<ir::MpiCall>(Lowered).Arguments.front(),
                    ir::is<ir::Unsupported>))
    return std::nullopt;
  return Refusal{Reason::Unsupported, Made.Arguments.front()->At.Begin,
                 "the buffer of a matched request may not be contiguous",
                 "declare it 'contiguous', or use the blocking call"};
}

} // namespace shingle::compiler::fortran
