/// \file
/// The routine takes only a pointer's address, so any shape will do for it.
#include "Panels.h"
#include "Loops.h"

#include "Compiler/Effects/Panels.h"
#include "Compiler/Fortran/Lower/Syntax.h"
#include "Compiler/IR/Queries.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace shingle::compiler::fortran {

bool canCutPanels(const Call &Made, const ir::Node *Lowered) {
  const auto IsNumber = [&](const PanelCut::Pointer &Each) {
    const Expr *Actual = Made.Arguments[Each.Position];
    return isVariable(Actual) && (Actual->Ty.Is == Category::Real ||
                                  Actual->Ty.Is == Category::Complex);
  };
  // The copy of an array would be made for each panel, and is gone by the time
  // that its address is used.
  return std::ranges::all_of(findPanelCut(Lowered).value().Moving, IsNumber) &&
         !ir::contains(Lowered, ir::is<ir::Allocate>);
}

Lines callOnPanel(const Statement &Written, const ir::Node *Lowered,
                  const std::string &Strip, const Edits &Out) {
  const Call &Made = *as<Call>(&Written);
  const auto [Extent, Moving] = findPanelCut(Lowered).value();
  Lines Arguments, Declarations, Steps;
  for (const Expr *Each : Made.Arguments)
    Arguments.push_back(Each->Text);
  Arguments[Extent] = fmt::format(
      "int(shingle_max(shingle_min({0}%to + 1, {1}) - {0}%from, 0_8), {2})",
      Strip, widened(Made.Arguments[Extent]), Made.Arguments[Extent]->Ty.Kind);
  for (const auto &[Position, Stride, ElementBytes] : Moving) {
    const Expr &Array = *Made.Arguments[Position];
    const int Rank = std::max(Array.Rank, 1);
    Arguments[Position] =
        Out.freshName(fmt::format("shingle_panel_{}", Position));
    Declarations.push_back(fmt::format(
        "{}({}), pointer, contiguous :: {}({})",
        Array.Ty.Is == Category::Real ? "real" : "complex", Array.Ty.Kind,
        Arguments[Position], fmt::join(Lines(Rank, ":"), ", ")));
    Steps.push_back(fmt::format(
        "call shingle_point(transfer(shingle_address({}) + {}%from * {} * {}, "
        "shingle_null), {}, [{}])",
        Array.Text, Strip, widened(Stride ? Made.Arguments[*Stride] : nullptr),
        ElementBytes, Arguments[Position], fmt::join(Lines(Rank, "1"), ", ")));
  }
  Lines Text = {"block", "  use, intrinsic :: iso_c_binding, only: "
                         "shingle_point => c_f_pointer, shingle_null => "
                         "c_null_ptr"};
  append(Text, Declarations, 1);
  append(Text, Steps, 1);
  append(Text,
         {Out.lineMarker(Written.Head.Begin),
          fmt::format("  call {}({})", Out.program().Text.text(Made.NameText),
                      fmt::join(Arguments, ", ")),
          "end block"});
  return Text;
}

} // namespace shingle::compiler::fortran
