/// \file
/// One line for each footprint, under a heading for its part.
#include "Compiler/Footprints/Dump.h"

#include <fmt/format.h>

namespace shingle::compiler {
namespace {

std::string textOf(const std::vector<GuardCode> &Within, Notation Print) {
  std::string Text;
  for (const GuardCode &Each : Within)
    Text += Each.Variable ? fmt::format(", for {} < {}", Print(Each.index()),
                                        Print(Each.Value))
                          : ", if " + Print(Each.Value);
  return Text;
}

std::string textOf(const Footprint &Each, const SourceMap &Sources,
                   Notation Print) {
  static constexpr const char *Modes[] = {"writes",  "reads", "depends on",
                                          "assigns", "fits",  "keeps private",
                                          "carries"};
  const auto &[Base, Offset, Width] = Each.First;
  std::string Text = fmt::format("  {} ", Modes[static_cast<int>(Each.Mode)]) +
                     (Base ? fmt::format("{} at {}, {} bytes", Print(Base),
                                         Print(Offset), Print(Width))
                           : fmt::format("{} in [{}, {}]", Print(Offset),
                                         Each.Low, Each.High));
  if (Each.Step != 0)
    Text += ", step " + Print(Each.Step);
  for (const auto &[Count, Stride] : Each.Dimensions)
    Text += fmt::format(", {} times {} apart", Print(Count), Print(Stride));
  if (const auto &Turning = Each.Cycles)
    Text += fmt::format(", from {} by {} modulo {}", Print(Turning->First),
                        Print(Turning->Step), Print(Turning->Period));
  Text += Each.Accumulates ? ", accumulating" : "";
  Text += textOf(Each.Within, Print);
  return Text +
         (Each.At ? fmt::format("  [line {}]\n", Sources.resolve(Each.At).Line)
                  : "\n");
}

std::string textOf(const IndexedFootprint &Each, const SourceMap &Sources,
                   Notation Print) {
  std::string Index =
      Each.Bias == 0 ? "index" : "(index + " + Print(Each.Bias) + ")";
  if (Each.Operation)
    Index = fmt::format("({} {} {})", Index,
                        Each.Operation == Opcode::Divide      ? "/"
                        : Each.Operation == Opcode::Remainder ? "%"
                                                              : "&",
                        Print(Each.Operand));
  return textOf(Each.Origin, Sources, Print) +
         fmt::format("    moved on by {} * {}, for each index that it\n  ",
                     Print(Each.Scale), Index) +
         textOf(Each.Indices, Sources, Print);
}

std::string headingOf(const Part &Each, Notation Print) {
  if (!Each.Loop)
    return "statements";
  const LoopOrder &Order = Each.Order;
  return fmt::format("{}loop of {} iterations{}, {}{}",
                     Each.Fused ? "fused " : "", Print(Each.Trips),
                     textOf(Each.Within, Print),
                     Order.Independent   ? "independent"
                     : Order.Reorderable ? "reorderable"
                                         : "in order",
                     Each.Loop->Threaded ? ", threaded" : "");
}

} // namespace

std::string dump(const Description &Dumped, const SourceMap &Sources,
                 Notation Print) {
  std::string Text;
  const auto List = [&](const std::string &Heading,
                        const std::vector<Footprint> &Footprints) {
    Text += Heading + "\n";
    for (const Footprint &Each : Footprints)
      Text += textOf(Each, Sources, Print);
  };
  if (Dumped.HandsTo)
    Text += "hands the site to " + Dumped.HandsTo->Function->Name + "\n";
  for (const NamedCallee &Each : Dumped.Inspected)
    Text +=
        "inspects " + Each.Function->Name + textOf(Each.Within, Print) + "\n";
  if (!Dumped.EarlyWrites.empty())
    List("early writes", Dumped.EarlyWrites);
  if (!Dumped.Checks.empty())
    List("checks", Dumped.Checks);
  for (const Part &Each : Dumped.Parts) {
    if (!Each.Loop && Each.Footprints.empty() && !Each.ReadsAnything &&
        !Each.UsesFiles && Each.Indexed.empty())
      continue;
    List(headingOf(Each, Print), Each.Footprints);
    for (const IndexedFootprint &Indexed : Each.Indexed)
      Text += textOf(Indexed, Sources, Print);
    Text += Each.ReadsAnything ? "  reads anything\n" : "";
    Text += Each.UsesFiles ? "  uses files\n" : "";
  }
  return Text;
}

} // namespace shingle::compiler
