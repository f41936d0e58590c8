/// \file
/// Goes down through elemental operations to the designators.
#include "ArrayStatements.h"
#include "Respelling.h"
#include "Tree.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace shingle::compiler::fortran {
namespace {

class Cutter {
public:
  explicit Cutter(Box Kept) : Kept(std::move(Kept)) {}

  std::optional<std::string> narrow(const Expr &Whole) {
    if (Whole.Rank == 0)
      return Whole.Text;
    if (!baseOf(Whole)) {
      const auto *Called = as<Call>(&Whole);
      return Called && !isElemental(*Called)
                 ? std::nullopt
                 : respell(Whole,
                           [&](const Expr &Each) { return narrow(Each); });
    }
    const auto *Section = as<ArrayRef>(&Whole);
    // In `x(:)%a(3)`, the rank comes from further left.
    const Expr *Outer = containerOf(Section ? *Section->Array : Whole);
    if (Outer && Outer->Rank > 0) {
      const auto Text =
          Whole.Text.starts_with(Outer->Text) ? narrow(*Outer) : std::nullopt;
      return Text ? std::optional(*Text + Whole.Text.substr(Outer->Text.size()))
                  : std::nullopt;
    }
    return Section ? narrow(*Section->Array, Section->Subscripts)
                   : narrow(Whole, std::vector<Subscript>(Whole.Rank));
  }

  /// Of the first triplet that was narrowed.
  std::string LastOffset;
  std::map<std::string, std::string> Spares;

private:
  std::optional<std::string> narrow(const Expr &Array,
                                    const std::vector<Subscript> &Subscripts) {
    std::vector<std::string> Items;
    int Passed = 0;
    for (const Subscript &Each : Subscripts) {
      const auto Cut = !Each.Index || Each.Index->Rank > 0 ? Kept.find(Passed++)
                                                           : Kept.end();
      const auto Text =
          Cut == Kept.end() ? asWritten(Each)
          : Each.Index      ? Cutter({{0, {Cut->second.From, Cut->second.To}}})
                             .narrow(*Each.Index)
                       : narrow(Each, Array, Items.size() + 1, Cut->second);
      if (!Text)
        return std::nullopt;
      Items.push_back(*Text);
    }
    return fmt::format("{}({})", Array.Text, fmt::join(Items, ", "));
  }

  static std::string asWritten(const Subscript &Of) {
    if (Of.Index)
      return Of.Index->Text;
    return (Of.Lower ? Of.Lower->Text : "") + ":" +
           (Of.Upper ? Of.Upper->Text : "") +
           (Of.Stride ? ":" + Of.Stride->Text : "");
  }

  std::string narrow(const Subscript &Triplet, const Expr &Array,
                     size_t Position, const Offsets &Range) {
    const auto &[From, To, Spare] = Range;
    const auto Bound = [&](const Expr *Given, const char *Inquiry) {
      return Given ? asOperand(*Given)
                   : fmt::format("{}({}, {})", Inquiry, Array.Text, Position);
    };
    std::string Lower = Bound(Triplet.Lower, "lbound");
    const std::string Stride = Triplet.Stride ? asOperand(*Triplet.Stride) : "";
    if (LastOffset.empty()) {
      LastOffset = Bound(Triplet.Upper, "ubound") + " - " + Lower;
      if (Triplet.Stride)
        LastOffset = "(" + LastOffset + ") / " + Stride;
    }
    if (!Triplet.Lower && !Spare.empty() &&
        Spares.try_emplace(Spare, Lower).first->second == Lower)
      Lower = Spare;
    return Triplet.Stride ? fmt::format("{0} + {1} * {3}:{0} + {2} * {3}:{3}",
                                        Lower, From, To, Stride)
                          : fmt::format("{0} + {1}:{0} + {2}", Lower, From, To);
  }

  const Box Kept;
};

} // namespace

std::optional<CutAssignment> cut(const Assignment &Whole, const Box &Kept) {
  Cutter Strip(Kept);
  const auto Target = Strip.narrow(*Whole.Target);
  const std::string LastOffset = Strip.LastOffset;
  const auto Value = Strip.narrow(*Whole.Value);
  if (!Target || !Value || LastOffset.empty())
    return std::nullopt;
  return CutAssignment{*Target + " = " + *Value, LastOffset, Strip.Spares};
}

} // namespace shingle::compiler::fortran
