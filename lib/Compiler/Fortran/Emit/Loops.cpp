/// \file
/// Puts a header together again from its expressions.
#include "Loops.h"
#include "Tree.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace shingle::compiler::fortran {

std::string controlOf(const Statement &Loop, const NewBounds &Changed) {
  const Do &Header = *as<Do>(&Loop);
  if (Header.Is == Do::Kind::While)
    return Header.Test ? "while (" + Header.Test->Text + ")" : "";
  const bool Counted = Header.Is == Do::Kind::Counted;
  std::vector<std::string> Items;
  for (const LoopControl &Each : Header.Controls) {
    const Bounds New = Changed.contains(&Each) ? Changed.at(&Each) : Bounds();
    const auto Bound = [&](const Expr *Own, const std::string &Other) {
      return !Other.empty()
                 ? fmt::format("int({}, {})", Other, Each.Variable->Ty.Kind)
                 : Own->Text;
    };
    std::vector<std::string> All = {Bound(Each.First, New.First),
                                    Bound(Each.Last, New.Last)};
    if (Each.Step)
      All.push_back(Bound(Each.Step, New.Step));
    Items.push_back(fmt::format("{} = {}", nameIn(*Loop.In, *Each.Variable),
                                fmt::join(All, Counted ? ", " : ":")));
  }
  if (Counted)
    return Items.front();
  if (Header.Test)
    Items.push_back(Header.Test->Text);
  return fmt::format("{}({})",
                     Header.Is == Do::Kind::Forall ? "" : "concurrent ",
                     fmt::join(Items, ", "));
}

Bounds boundsIn(const std::string &Part, const LoopControl &Cut) {
  return {Part + "%from", Part + "%to",
          Cut.Step && !Cut.Step->Constant ? Part + "%step" : ""};
}

bool beginsWithLoop(const Statement &Outer, const Statement &Loop) {
  const auto *Threads = as<OpenMp>(&Outer);
  return &Outer == &Loop ||
         (Threads && isOnLoop(*Threads) && Loop.Parent == &Outer);
}

std::string widened(const Expr *Value) {
  if (!Value)
    return "1_8";
  return Value->Text.find_first_not_of("0123456789") == std::string::npos
             ? Value->Text + "_8"
             : "int(" + Value->Text + ", 8)";
}

} // namespace shingle::compiler::fortran
