/// \file
/// The bookkeeping of accepted sites.
#include "Compiler/Sites/SiteTable.h"
#include "Compiler/Sites/Verdicts.h"

#include <fmt/format.h>

#include <utility>

namespace shingle::compiler {
namespace {

using Claims = std::map<Location, std::string>;

bool sameCall(const CallSyntax &Left, const CallSyntax &Right) {
  const auto Begin = [](const Lending &Each) { return Each.Call.Begin; };
  return Left.Name.Begin == Right.Name.Begin &&
         std::ranges::equal(Left.Through, Right.Through, {}, Begin, Begin);
}

/// Whether two marked loops are in different arms of one `if` or `switch`. The
/// way from a loop to its call passes no case, so neither arm falls through.
bool areAlternatives(const ir::Node *Left, const ir::Node *Right) {
  const ir::Nodes Mine = pathTo(Left), Theirs = pathTo(Right);
  const auto [Fork, Other] = std::ranges::mismatch(Mine, Theirs);
  if (Fork == Mine.end() || Other == Theirs.end())
    return false;
  const ir::Node *Around = (*Fork)->Parent;
  if (!ir::is<ir::Switch>(Around->Parent))
    return ir::is<ir::If>(Around);
  const auto First = std::ranges::find(Around->Parts, *Fork),
             Last = std::ranges::find(Around->Parts, *Other);
  return First < Last && std::any_of(First + 1, Last + 1, ir::is<ir::Label>);
}

/// What a site makes of a \p Loop in a callee. That depends on the site, as
/// when a constant rules out a `break`.
std::string editOf(const LoopSyntax &Loop) {
  return fmt::format(" {} {} {}", static_cast<int>(Loop.Form), Loop.Whole.Begin,
                     Loop.Level);
}

/// The statements that \p Own runs only once, in the callee that borrows it by
/// \p Key.
std::string guardsIn(const Site &Own, const std::string &Key) {
  std::string Edit;
  for (const Work &Around : Own.Works)
    for (const Guarded &Each : Around.Guards)
      if (!Each.Through.empty() && Each.Through.back().Key == Key)
        Edit += fmt::format(" {}:{}", Each.Statements.Begin, Each.Part);
  return Edit;
}

/// Enters what \p Claiming edits in \p Taken, for the site at \p Owner. Refuses
/// if another site has any of it, there or in \p Earlier. Sites share a callee
/// only if they edit it alike.
std::optional<Refusal> claim(const Site &Claiming, Location Owner,
                             const Claims &Earlier, Claims &Taken) {
  std::optional<Refusal> Refused;
  const auto Claim = [&](Location What, const std::vector<Lending> &Through,
                         const std::string &Edit) {
    // Each step of the way belongs to whoever holds the site at that point.
    std::string Holder = std::to_string(Owner);
    const auto Take = [&](Location Edited, const std::string &For) {
      const auto Old = Earlier.find(Edited);
      if (Old != Earlier.end()
              ? Old->second != For
              : Taken.try_emplace(Edited, For).first->second != For)
        Refused =
            Refusal{Reason::Conflict, Edited,
                    "this already belongs to the site of another pragma",
                    Through.empty() ? "keep one of the two pragmas"
                                    : "keep one of the two pragmas, or give "
                                      "each its own copy of this function"};
    };
    for (const Lending &Each : Through)
      Take(Each.Call.End,
           std::exchange(Holder, Each.Key + guardsIn(Claiming, Each.Key)) +
               Each.Key);
    Take(What, Through.empty() ? Holder : Holder + Edit);
  };
  if (!Claiming.SharesCalls)
    for (const CallSyntax &Call : Claiming.Calls)
      Claim(Call.Name.Begin, Call.Through, " " + Call.standIn());
  for (const Work &Each : Claiming.Works)
    for (const LoopSyntax &Loop : Each.Loops)
      Claim(Loop.Own.Begin, Loop.Through, editOf(Loop));
  return Refused;
}

} // namespace

Verdict &SiteTable::verdictOn(Location Pragma) {
  return Verdicts.try_emplace(Pragma, Verdict{Pragma}).first->second;
}

FunctionSites SiteTable::take() {
  FunctionSites Result{.Chains = std::move(Chains)};
  for (const auto &[At, Each] : Verdicts)
    Result.Verdicts.push_back(Each);
  return Result;
}

void SiteTable::accept(Location Pragma, std::string Applied, const Site &Made,
                       std::span<const Work> Shared) {
  verdictOn(Pragma).Applied = std::move(Applied);
  for (const MarkedStatement &Each : Marked)
    if (Each.Pragma->At == Pragma)
      verdictOn(Pragma).Unused =
          unusedClauses(Each.Pragma->Settings, Made, Shared);
}

/// It survives edits outside its function.
std::string SiteTable::defaultName(const Site &Unnamed,
                                   const ir::Function *Function) {
  const std::string Operation(Unnamed.Calls.front().Op->ShortName);
  const int Use = ++NamesUsed[Operation];
  const std::string Name = Unit.Language.namePrefix(Function, Unnamed.At) +
                           Operation +
                           (Use > 1 ? "." + std::to_string(Use) : "");
  const auto Earlier = Unit.Names.find(Unnamed.At);
  return Earlier == Unit.Names.end() ? Name : Earlier->second;
}

/// Loops in different branches may feed one call, and then share its site.
bool SiteTable::joinEarlier(const Site &New, const ir::Node *Statement) {
  if (!ir::enclosing<ir::If>(Statement) &&
      !ir::enclosing<ir::Switch>(Statement))
    return false;
  for (size_t I = 0; I < Chains.size(); ++I) {
    Site &Old = Chains[I].front();
    const auto Excludes = [&](const ir::Node *Each) {
      return areAlternatives(Each, Statement);
    };
    if (Old.Role != Site::Kind::Producer || New.Role != Old.Role ||
        Old.match() != New.match() ||
        !std::ranges::equal(Old.Calls, New.Calls, sameCall) ||
        !std::ranges::all_of(Starts[I], Excludes) ||
        claim(New, Old.At, {}, Unit.Claims))
      continue;
    Old.Works.insert(Old.Works.end(), New.Works.begin(), New.Works.end());
    Old.OtherPragmas.push_back(New.Pragma);
    if (New.Start.Begin < Old.Start.Begin)
      Old.Start = New.Start;
    Starts[I].push_back(Statement);
    accept(New.At, "loop joins site '" + Old.Name + "'", Old, {});
    return true;
  }
  return false;
}

void SiteTable::commit(Chain Sites, const ir::Node *Statement) {
  if (Sites.empty() || joinEarlier(Sites.front(), Statement))
    return;
  Claims Taken;
  for (const Site &Each : Sites)
    if (const auto Refused = claim(Each, Each.At, Unit.Claims, Taken)) {
      for (const Site &Lost : Sites)
        verdictOn(Lost.At) = {.At = Lost.At,
                              .Refused = Refused,
                              .Subject = Lost.Role == Site::Kind::Consumer
                                             ? Verdict::Kind::Call
                                             : Verdict::Kind::Loop,
                              .Matched = Lost.isMatched()};
      return;
    }
  Unit.Claims.merge(Taken);

  for (size_t I = 0; I < Sites.size(); ++I) {
    Site &Each = Sites[I];
    if (Each.Name.empty())
      Each.Name = I > 0 && Sites[I - 1].At == Each.At
                      ? Sites[I - 1].Name
                      : defaultName(Each, functionOf(Statement));
    const auto Shared =
        I > 0 ? std::span(Sites[I - 1].Works) : std::span<Work>();
    accept(Each.At, summary(Unit.Language.module().sources(), Each, Shared),
           Each, Shared);
    verdictOn(Each.At).Matched = Each.isMatched();
    for (const Span &Merged : Each.OtherPragmas)
      if (!Verdicts.contains(Merged.Begin))
        accept(Merged.Begin, "call joins site '" + Each.Name + "'", Each,
               Shared);
  }
  Chains.push_back(std::move(Sites));
  Starts.push_back({Statement});
}

} // namespace shingle::compiler
