/// \file
/// Words a site's remark, and the warnings about its clauses.
#include "Compiler/Sites/Verdicts.h"

#include <filesystem>
#include <fmt/format.h>

namespace shingle::compiler {
namespace {

/// "line 12", with the file if it is not that of \p Pragma.
std::string lineOf(const SourceMap &Sources, const FilePosition &Place,
                   Location Pragma) {
  const auto &[File, Line, Column] = Place;
  return "line " + std::to_string(Line) +
         (File == Sources.resolve(Pragma).File
              ? ""
              : " of " + std::filesystem::path(File).filename().string());
}

bool cutsProduct(std::span<const Work> Works) {
  return std::ranges::any_of(Works, [](const Work &Each) {
    return std::ranges::count(Each.Loops, LoopSyntax::Kind::Panels,
                              &LoopSyntax::Form) > 0;
  });
}

std::string workOf(const SourceMap &Sources, const Site &Made,
                   std::span<const Work> Works) {
  std::vector<std::string> Lines;
  bool Copies = true;
  Location PassedOver = 0;
  for (const Work &Each : Works) {
    for (const Nest &Loop : Each.Nests) {
      Lines.push_back(lineOf(Sources, Loop.position(Sources), Made.At));
      Copies &= Loop.Copies;
    }
    PassedOver = PassedOver ? PassedOver : Each.PassedOver;
  }
  if (Lines.empty())
    return "; no loop is seen in that work, so it may hide next to nothing";
  const bool One = Lines.size() == 1;
  std::string Text =
      fmt::format("; the work is the {} at {}", One ? "loop" : "loops",
                  fmt::join(Lines, ", "));
  if (cutsProduct(Works))
    Text +=
        ", where the BLAS takes a panel at a time, and may round differently";
  if (Copies)
    Text += One ? ", which only copies or clears memory"
                : ", which only copy or clear memory";
  if (Copies && PassedOver)
    Text += ", and not the heavier loop at " +
            lineOf(Sources, Sources.resolve(PassedOver), Made.At);
  return Text;
}

/// A halo exchange gains little unless the interior can run first.
std::string orderHint(const Site &Made) {
  for (const Work &Each : Made.Works)
    for (const Part &Described : Each.Described.Parts)
      if (Described.Order.TiedBy && Made.isWhole())
        return "; '" + Described.Order.TiedBy->Name +
               "' keeps the iterations in order, so if its rounding or the "
               "sign of a "
               "zero may vary, add 'order(any)'";
  return "";
}

/// Why `order(any)` changes nothing, or null if it does. It also lets a
/// reduction round otherwise: the site's own, or that of a loop of threads.
const char *whyOrderIsUnused(const Site &Made, std::span<const Work> Works) {
  if (cutsProduct(Works))
    return nullptr;
  bool Loops = false;
  for (const Work &Each : Works)
    for (const Part &Described : Each.Described.Parts) {
      if (Described.Loop &&
          (Described.Order.Independent || Described.Loop->Threaded))
        return nullptr;
      Loops |= Described.Loop.has_value();
    }
  if (std::ranges::any_of(Made.Calls, [](const CallSyntax &Call) {
        return Call.Op->has(mpi::Role::Operator);
      }))
    return nullptr;
  return Loops ? "this loop can only run in order" : "the site has no loop";
}

bool keepsPrivate(const Work &Done) {
  return Done.Loops.size() > 1 &&
         std::ranges::count(Done.Described.Checks, Footprint::Kind::Private,
                            &Footprint::Mode) > 0;
}

} // namespace

std::string summary(const SourceMap &Sources, const Site &Made,
                    std::span<const Work> Shared) {
  std::vector<std::string_view> Names;
  for (const CallSyntax &Call : Made.Calls)
    if (std::ranges::count(Names, Call.Op->Name) == 0)
      Names.push_back(Call.Op->Name);
  const std::string Calls = fmt::format("'{}'", fmt::join(Names, "', '")),
                    As = " as site '" + Made.Name + "'";
  if (Made.Role == Site::Kind::Aggregation)
    return Calls + " is aggregated" + As;
  if (Made.Role == Site::Kind::Rounds)
    return "each round's " + Calls + (Names.size() == 1 ? " is" : " are") +
           " overlapped with the round before it" + As +
           workOf(Sources, Made, Made.Works);
  if (Made.Role == Site::Kind::Consumer && !Made.isWhole() &&
      Made.Works.back().Loops.empty())
    return Calls + " forward the message tile by tile" + As;
  if (Made.Role == Site::Kind::Consumer)
    return Calls + (Names.size() == 1 ? " is" : " are") +
           " overlapped with the work after it" + As +
           workOf(Sources, Made, Made.Works) + orderHint(Made);
  if (Made.Works.empty() && !Made.SharesWork)
    return Calls + " is an end of match '" + Made.match() + "'" + As;
  return "loop is overlapped with " + Calls + As +
         workOf(Sources, Made, Made.SharesWork ? Shared : Made.Works);
}

std::vector<std::string> unusedClauses(const Clauses &Pragma, const Site &Made,
                                       std::span<const Work> Shared) {
  std::vector<std::string> Found;
  const auto Unused = [&](const char *Clause, const std::string &Why) {
    Found.push_back(
        fmt::format("the '{}' clause has no effect: {}", Clause, Why));
  };
  const std::string Joined = "the pragma joins site '" + Made.Name + "'",
                    Whole = "the messages stay whole, as the far end expects";
  const bool MadeWhole = Made.isWhole() && !Pragma.Whole;
  if (!Pragma.Name.empty() && Pragma.Name != Made.Name)
    Unused("name", Joined);
  if (!Pragma.Match.empty() && Pragma.Match != Made.match())
    Unused("match",
           Made.isMatched()
               ? Joined
               : "the requests are ordinary messages in both directions");
  if (Pragma.Whole
          ? !Made.isWhole()
          : Pragma.Tile && (MadeWhole || Pragma.Tile != Made.Settings.Tile))
    Unused("tile", MadeWhole ? Whole : Joined);
  if (Pragma.Depth && (Pragma.Depth != Made.Settings.Depth || MadeWhole))
    Unused("depth", MadeWhole ? Whole : Joined);
  if (Made.isMatched() && Made.CallsInARow > 1)
    Found.push_back(fmt::format(
        "all {} calls of this wrapper belong to match '{}', so the other "
        "end must mark each of its own",
        Made.CallsInARow, Made.match()));
  if (const char *Why =
          Pragma.AnyOrder
              ? whyOrderIsUnused(Made, Made.SharesWork ? Shared : Made.Works)
              : nullptr)
    Unused("order", Why);
  if (!Pragma.Private.empty() &&
      std::ranges::none_of(Made.SharesWork ? Shared : Made.Works, keepsPrivate))
    Unused("private", "no loops are fused");
  return Found;
}

} // namespace shingle::compiler
