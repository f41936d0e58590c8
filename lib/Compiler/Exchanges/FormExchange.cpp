/// \file
/// Checks the exchange and its team, and then finds the kernel.
#include "FormExchange.h"

#include "BackEdge.h"
#include "Compiler/Effects/Models.h"
#include "Compiler/Sites/Grouping.h"
#include "Compiler/Sites/Nests.h"
#include "Delimiter.h"
#include "Liveness.h"
#include "LoopNests.h"
#include "SiteText.h"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

namespace shingle::compiler {

using namespace ir;

namespace {

/// "line 12", with the file if it is not \p Home.
std::string lineOf(const Finding &Place, const std::string &Home) {
  const auto Name = [](const std::string &Path) {
    return std::filesystem::path(Path).filename().string();
  };
  return fmt::format(
      "line {}{}", Place.Line,
      Name(Place.File) == Name(Home) ? "" : " of " + Name(Place.File));
}

bool isOnlyForMaster(const Nodes &Code, const Symbol *Named) {
  bool ForOthers = false;
  for (const Node *Each : Code)
    walk(Each, [&](const Node *N) {
      ForOthers |= is<Variable>(N) && get<Variable>(N).Named == Named;
      return !is<Directive>(N) ||
             get<Directive>(N).Kind != DirectiveKind::Master;
    });
  return !ForOthers;
}

/// Whether \p N is an `omp for` that reduces into a variable of its function.
bool reducesLocal(const Node *N) {
  const auto *Above = as<Directive>(N);
  return Above && Above->Kind == DirectiveKind::Worksharing &&
         std::ranges::any_of(Above->Clauses, [](const Node *Each) {
           return is<Clause>(Each) &&
                  get<Clause>(Each).Kind == ClauseKind::Reduction &&
                  std::ranges::any_of(mentionedIn(Each),
                                      [](const Symbol *Named) {
                                        return Named->Owner != nullptr;
                                      });
         });
}

/// Whether the variable that ties the iterations of \p Work is an MPI buffer.
bool reducesLater(const Kernel &Work) {
  return std::ranges::any_of(Work.Marked, [&](const auto &Each) {
    return std::ranges::any_of(
        Each.second.Nest.Carried, [&](const Symbol *Sum) {
          return Sum->AddressTaken && Sum->Name == Work.TiedBy.Text;
        });
  });
}

class Former {
public:
  Former(KernelFinder &Unit, const MarkedStatement &Marked,
         const std::function<bool(const Node *)> &IsTaken)
      : Unit(Unit), Language(Unit.Code.Language), Start(Marked.Statement),
        Bounds(Unit, Start, IsTaken) {
    Site.Pragma = *Marked.Pragma;
  }

  ExchangeAttempt run() {
    const auto Found = Bounds.delimit();
    if (!Found)
      return {.LacksCallee = Bounds.lacksCallee()};
    Site.Code.Exchange = Found->Exchange;
    Site.OfExchange = Found->OfExchange;
    Candidates = Found->Candidates;
    if (Found->KernelFirst)
      Site.Code.Flags |= inspector::KernelFirst;
    for (const auto Stage :
         {&Former::checkExchange, &Former::findTeam, &Former::findWork})
      if (auto Refused = (this->*Stage)())
        return {.Refused = std::move(Refused)};
    Nodes All = Site.Code.Exchange;
    std::ranges::copy(Site.Code.Kernel, std::back_inserter(All));
    Site.Reaches = Unit.Code.reachOf(All);
    return {std::move(Site)};
  }

private:
  Refusal refusal(Reason Why, const Finding &Fault, std::string Remedy) const {
    const SourceMap &Sources = Language.general().module().sources();
    const FilePosition Own = Sources.resolve(Start->At);
    Location At = Start->At;
    for (const Node *Each : Site.Code.TimeLoop ? Candidates : Bounds.row())
      walk(Each, [&](const Node *N) {
        if (const FilePosition Place = Sources.resolve(N->At);
            At == Start->At && Place.Line == Fault.Line &&
            Place.File == Fault.File)
          At = N->At;
        return true;
      });
    return {Why, At,
            Fault.Text + (At == Start->At && (Fault.Line != Own.Line ||
                                              Fault.File != Own.File)
                              ? ", at " + lineOf(Fault, Own.File)
                              : ""),
            std::move(Remedy)};
  }

  Refusal missing(const std::string &Callee) const {
    return {
        Reason::UnknownCallee, Start->At,
        "the body of '" + Callee + "' is not visible",
        Unit.Code.Others
            ? "add its source to the project, or move its call out of the site"
            : "name the program's other sources with '--project'"};
  }

  /// The first, by file and line, of all that the exchange may reach.
  Finding findStoreByData() const {
    std::vector<Finding> All;
    for (const Node *Each : Site.Code.Exchange)
      All.push_back(Unit.Code.storeByDataIn(Each));
    for (const Function *Each : Site.OfExchange.Targets)
      All.push_back(Unit.Code.storeByDataIn(Each->body()));
    for (const FunctionOutline *Each : Site.OfExchange.Elsewhere)
      All.push_back(Each->StoreByData);
    return std::ranges::min(All, {}, [](const Finding &Each) {
      return std::tuple(!Each, Each.File, Each.Line);
    });
  }

  /// To move the obstacle would not help an exchange that stores by its data.
  Refusal blameObstacle() const {
    const Finding &Obstacle = Site.OfExchange.Obstacle;
    Finding Store = findStoreByData();
    if (!Store)
      return refusal(
          Reason::Unsupported, Obstacle,
          "move that out of the exchange, or put the pragma after it");
    Store.Text = "any element may change until the exchange has ended, as "
                 "floating-point data decides where it stores";
    return refusal(
        Reason::UnknownWrite, Store,
        fmt::format("mark an exchange that unpacks to places which are known "
                    "before it begins; in this one, also, {}, at {}",
                    Obstacle.Text, lineOf(Obstacle, "")));
  }

  std::optional<Refusal> checkExchange() {
    if (Site.OfExchange.Obstacle)
      return blameObstacle();
    if (Site.OfExchange.Missing)
      return missing(Site.OfExchange.Missing->Word);
    const Function *Own = functionOf(Start);
    if (readsErrorCode(Own))
      return Refusal{
          Reason::Unsupported, Start->At,
          "the function reads 'errno', which depends on the order of the work",
          "move the site into a function of its own"};
    Site.MayBeLeft = std::ranges::any_of(Site.Code.Exchange, hasOuterJump);
    return std::nullopt;
  }

  /// The variables in a parallel region are each thread's own, save a counter
  /// that all threads step together. The master makes the plan, so it can go by
  /// its own copy of what no other thread uses.
  std::optional<Refusal> findTeam() {
    const Node *Region = enclosing<Directive>(Start);
    if (!Region)
      return std::nullopt;
    const auto Text = Language.general().statementSyntax(Region);
    if (!isParallelRegion(Region) || enclosing<Directive>(Region) || !Text ||
        Site.has(inspector::KernelFirst) || Site.MayBeLeft)
      return Refusal{Reason::OpenMP, Region->At,
                     "the site is inside an OpenMP construct",
                     "put the pragma on an exchange that all threads of one "
                     "parallel region reach, ahead of an 'omp for'"};
    Site.Code.Flags |= inspector::WholeTeam;
    Site.Region = *Text;
    Site.DefaultClause = Language.defaultClauseOf(Region);
    walk(Region, [&](const Node *N) {
      if (is<Declare>(N) && get<Declare>(N).Named->isAutomatic())
        PerThread.insert(get<Declare>(N).Named);
      if (is<Clause>(N) && N->Parent == Region)
        for (const Node *Item : get<Clause>(N).Items)
          PerThread.merge(mentionedIn(Item));
      // Fortran makes the variable of each `do` private.
      if (is<Loop>(N) && get<Loop>(N).FixedBounds)
        PerThread.merge(mentionedIn(targetOf(get<Loop>(N).Step)));
      return true;
    });
    std::erase_if(PerThread, [&](const Symbol *Each) {
      return Each->isAutomatic() && !Each->Captured &&
             isOnlyForMaster(Site.Code.Exchange, Each) &&
             isOnlyForMaster(Candidates, Each);
    });
    for (const Node *Around = Start; Around != Region; Around = Around->Parent)
      if (const auto Header =
              Around == Start ? std::nullopt : asCounted(Around);
          Header && constantOf(Header->First) && !Header->Amount)
        PerThread.erase(Header->Counter);
    return std::nullopt;
  }

  /// Seeks the kernel over the back edge first, and then beside the exchange.
  std::optional<Refusal> findWork() {
    std::optional<Refusal> OverEdge;
    if (Nodes Way = Site.Code.Flags != 0 || Site.MayBeLeft
                        ? Nodes()
                        : Bounds.wayOverBackEdge(Site.Code.Exchange.size());
        !Way.empty()) {
      const auto Before = std::pair(Site, std::exchange(Candidates, Way));
      Site.Code.TimeLoop = timeLoopOf(Start);
      OverEdge = findKernel();
      if (!OverEdge && anyComputes(Site.Work.Nests) &&
          std::ranges::count(Bounds.ahead(), Site.Code.Kernel.back()) > 0) {
        OverEdge = findSiteText(Language, Start, PerThread, Site);
        if (!OverEdge)
          return std::nullopt;
      }
      std::tie(Site, Candidates) = Before;
    }
    const auto Beside = findKernel();
    if (Beside)
      return OverEdge ? OverEdge : Beside;
    const auto Private = checkPrivate();
    return Private ? Private : findSiteText(Language, Start, PerThread, Site);
  }

  std::optional<Refusal> findKernel() {
    const bool KernelFirst = Site.has(inspector::KernelFirst);
    Symbols Unavailable, Unusable;
    const auto Declared = [](const Nodes &Code) {
      Symbols Found;
      for (const Node *Each : Code)
        walk(Each, [&](const Node *N) {
          if (is<Declare>(N))
            Found.insert(get<Declare>(N).Named);
          return true;
        });
      return Found;
    };
    if (!KernelFirst) {
      for (const Node *Each : Site.Code.Exchange)
        for (const Symbol *Named : assignedIn(Each))
          if (isRegister(Named))
            Unavailable.insert(Named);
      Unusable = Declared(Site.Code.Exchange);
    }
    // The master's early share of such a sum could not be handed to the team.
    const Node *Reduces = nullptr;
    if (const auto Found = std::ranges::find_if(
            Candidates,
            [](const Node *Each) { return contains(Each, reducesLocal); });
        Found != Candidates.end() && Site.has(inspector::WholeTeam)) {
      Reduces = *Found;
      Candidates.erase(Found, Candidates.end());
    }
    const Symbols OfKernel = Declared(Candidates);
    for (const Symbol *Each : PerThread)
      if (!OfKernel.contains(Each))
        (isRegister(Each) ? Unavailable : Unusable).insert(Each);
    Site.Work = Unit.kernelOf(Candidates, Unavailable, Unusable,
                              Site.Code.TimeLoop != nullptr);
    if (Site.Work.Nests.empty()) {
      if (Reduces)
        return Refusal{Reason::OpenMP, Reduces->At,
                       "the team's loop reduces into a local variable",
                       "put the site outside the parallel region, and use "
                       "'omp parallel for'"};
      if (!Site.Work.Missing.empty())
        return missing(Site.Work.Missing);
      if (Site.Work.WhyNoNest)
        return refusal(
            Reason::LoopForm, Site.Work.WhyNoNest,
            "the work beside an exchange must be counted loops, with "
            "nothing ahead of them that needs the exchange");
      return Refusal{
          Reason::NoLoop, Site.Code.Exchange.back()->At,
          "no loop follows it in the same block, before the next MPI call",
          "if the loop is in this function's caller, put the pragma "
          "there, on the call of this function"};
    }
    if (Site.has(inspector::WholeTeam) && !Site.Work.SharesLoops)
      return Refusal{Reason::OpenMP, Candidates.front()->At,
                     "every thread runs the whole loop",
                     "share it with 'omp for'"};
    Site.Code.Kernel = Site.Work.Statements;
    // What stands between may give the exchange its arguments.
    if (KernelFirst)
      Site.Code.Exchange.insert(
          Site.Code.Exchange.begin(),
          Candidates.begin() + std::ssize(Site.Code.Kernel), Candidates.end());
    // A sum on its way to a reduction keeps its nest in its turn, and no more.
    if (KernelFirst && reducesLater(Site.Work))
      Site.Work.TiedBy = {};
    if (KernelFirst && Site.Work.TiedBy)
      return refusal(
          Reason::LoopForm,
          {Site.Work.TiedBy.File, Site.Work.TiedBy.Line,
           "'" + Site.Work.TiedBy.Text +
               "' needs all iterations before the exchange"},
          "put the pragma on the exchange, to overlap it with the next loop");
    Site.MayBeLeft = std::ranges::any_of(Site.Code.Exchange, hasOuterJump);
    if (Site.Pragma.Settings.AnyOrder)
      Site.Code.Flags |= inspector::AnyOrder;
    return std::nullopt;
  }

  /// An inspector would take a thread's copy of a global for the global itself.
  std::optional<Refusal> checkPrivate() {
    const Node *Use = nullptr;
    const auto IsPrivateGlobal = [&](const Node *N) {
      const auto *Name = as<Variable>(Use = N);
      return Name && !Name->Named->isAutomatic() &&
             PerThread.contains(Name->Named);
    };
    for (const Nodes *Code : {&Site.Code.Exchange, &Site.Code.Kernel})
      for (const Node *Each : *Code)
        if (contains(Each, IsPrivateGlobal))
          return Refusal{Reason::OpenMP, Use->At,
                         "'" + get<Variable>(Use).Named->Name +
                             "' is private to each thread, but other "
                             "functions can name it too",
                         "use a local variable in its place"};
    return std::nullopt;
  }

  KernelFinder &Unit;
  ExchangeFrontEnd &Language;
  const Node *const Start;
  Delimiter Bounds;
  /// The statements that may be of the kernel.
  Nodes Candidates;
  Symbols PerThread;
  ExchangeSite Site;
};

} // namespace

ExchangeAttempt formExchange(KernelFinder &Unit, const MarkedStatement &Marked,
                             const std::function<bool(const Node *)> &IsTaken) {
  const Clauses &Given = Marked.Pragma->Settings;
  if (!Given.Match.empty() || Given.Writes || Given.Reads ||
      !Given.Private.empty() || !Given.Bounds.empty() ||
      !is<Block>(Marked.Statement->Parent))
    return {};
  return Former(Unit, Marked, IsTaken).run();
}

Verdict verdictOn(const ExchangeSite &Site, const SourceMap &Sources) {
  const Clauses &Given = Site.Pragma.Settings;
  const std::string Home = Sources.resolve(Site.Pragma.At).File;
  std::vector<std::string> Lines;
  bool Copies = true;
  for (const Finding &Each : Site.Work.Nests) {
    Lines.push_back(lineOf(Each, Home));
    Copies &= Each.Text == Kernel::OnlyCopies;
  }
  const bool One = Lines.size() == 1,
             KernelFirst = Site.has(inspector::KernelFirst);
  Verdict Made{.At = Site.Pragma.At,
               .Subject =
                   KernelFirst ? Verdict::Kind::Loop : Verdict::Kind::Call};
  Made.Applied = fmt::format(
      "{} as site '{}'; the work is the {} at {}{}",
      KernelFirst ? "loop is overlapped with the exchange after it"
      : Site.Code.TimeLoop
          ? "the exchange is overlapped with the next iteration's work"
          : "the exchange is overlapped with the work after it",
      Site.Name, One ? "loop" : "loops", fmt::join(Lines, ", "),
      !Copies ? ""
      : One   ? ", which only copies or clears memory"
              : ", which only copy or clear memory");
  if (Site.Work.TiedBy && !Given.AnyOrder)
    Made.Applied +=
        "; '" + Site.Work.TiedBy.Text +
        "' keeps the iterations in order, so if its rounding or the "
        "sign of a zero may vary, add 'order(any)'";
  const auto Unused = [&](const char *Clause, const char *Why) {
    Made.Unused.push_back(
        fmt::format("the '{}' clause has no effect: {}", Clause, Why));
  };
  constexpr const char *Whole =
      "the messages stay whole, as the far end expects";
  if (Given.Tile)
    Unused("tile", Whole);
  if (Given.Depth)
    Unused("depth", Whole);
  if (Given.AnyOrder && KernelFirst)
    Unused("order", "only iterations that nothing depends on are put off");
  return Made;
}

} // namespace shingle::compiler
