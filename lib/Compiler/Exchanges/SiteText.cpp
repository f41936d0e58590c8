/// \file
/// Asks the front end for the statements' text, and then for the interior.
#include "SiteText.h"

#include "BackEdge.h"
#include "Liveness.h"

namespace shingle::compiler {

using namespace ir;

namespace {

bool isOnlyLoaded(const Nodes &Code, const Symbol *Named) {
  return std::ranges::none_of(Code, [&](const Node *Each) {
    return contains(Each, [&](const Node *N) {
      if (!is<Variable>(N) || get<Variable>(N).Named != Named)
        return false;
      while (is<Member>(N->Parent))
        N = N->Parent;
      return !is<Load>(N->Parent) || N->Ty->Volatile;
    });
  });
}

InteriorRequest interiorRequest(const Node *Start, const ExchangeSite &Site) {
  InteriorRequest Asked{Start, {}, {}, {}, {}, {}, Site.MayBeLeft};
  Asked.TimeLoop = Site.Code.TimeLoop;
  Nodes Early;
  for (const auto &[N, Each] : Site.Work.Marked) {
    const bool IsTop = std::ranges::count(Site.Code.Kernel, N) > 0;
    if (Each.Form == Step::Kind::Skip || Each.Form == Step::Kind::End) {
      if (!IsTop)
        Asked.Omitted.push_back(N);
    } else if (Each.Form == Step::Kind::Exit) {
      std::ranges::copy(exitArmOf(N), std::back_inserter(Asked.Omitted));
    } else if (Each.Form != Step::Kind::Group) {
      Early.push_back(N);
    }
    Asked.Fresh.insert(Each.Nest.Scratch.begin(), Each.Nest.Scratch.end());
  }
  std::ranges::copy_if(Site.Code.Kernel, std::back_inserter(Asked.Statements),
                       [&](const Node *Each) {
                         return Site.Work.Marked.at(Each).Form !=
                                Step::Kind::Skip;
                       });
  const Symbols Exposed = exposedIn(Asked.Statements);
  for (const Node *Each : Asked.Statements)
    for (const Symbol *Named : mentionedIn(Each))
      if (isRegister(Named) && !Named->Ty->isReference())
        (Exposed.contains(Named) ? Asked.Copied : Asked.Fresh).insert(Named);
      else if (Named->Owner && !Named->Ty->isArray() &&
               isOnlyLoaded(Asked.Statements, Named))
        Asked.OnlyLoaded.insert(Named);
  return Asked;
}

} // namespace

std::optional<Refusal> findSiteText(ExchangeFrontEnd &Language,
                                    const Node *Start, const Symbols &PerThread,
                                    ExchangeSite &Site) {
  FrontEnd &General = Language.general();
  const Nodes &Exchange = Site.Code.Exchange, &Kernel = Site.Code.Kernel;
  const bool KernelFirst = Site.has(inspector::KernelFirst);
  for (const auto &[N, Into] :
       {std::pair(Exchange.front(), &Site.FirstOfExchange),
        std::pair(Exchange.back(), &Site.LastOfExchange),
        std::pair(Start, &Site.First),
        std::pair((KernelFirst ? Exchange : Kernel).back(), &Site.Last)}) {
    const auto Text = Language.stepSyntax(N, Step::Kind::Skip);
    if (!Text)
      return Text.refusal();
    *Into = *Text;
  }
  if (const Node *Around = Site.Code.TimeLoop) {
    const auto Text = Language.stepSyntax(Around, Step::Kind::Group);
    if (!Text)
      return Text.refusal();
    Site.TimeLoop = *Text;
  }
  // The copy of the kernel stands ahead of the exchange, where the name may
  // have another meaning.
  for (const Node *Each : KernelFirst ? Nodes() : Exchange)
    if (is<Declarations>(Each) && get<Declarations>(Each).NamesOthers)
      return Refusal{Reason::Unsupported, Each->At,
                     "the exchange declares a name that is no variable's",
                     "move this declaration above the pragma"};
  const InteriorRequest Asked = interiorRequest(Start, Site);
  auto Early = Language.interior(Asked);
  if (!Early)
    return Early.refusal();
  Site.Early = std::move(*Early);
  if (Site.MayBeLeft && Site.Early.Place &&
      contains(functionOf(Start)->body(), is<Label>))
    return Refusal{Reason::Jump, Start->At,
                   "a jump may leave the exchange, and others pass its start",
                   "move the exchange into a function of its own"};

  Nodes All = KernelFirst ? Kernel : Exchange;
  std::ranges::copy(KernelFirst ? Exchange : Kernel, std::back_inserter(All));
  Symbols Assigned, Exposed = exposedIn(All);
  for (const Node *Each : All)
    Assigned.merge(assignedIn(Each));
  const std::shared_ptr<const Names> Visible = General.namesAt(Start);
  Site.Code.IsAtHand = [=, &Language](const Symbol &Named) {
    return Language.isAtHand(Named, Start, *Visible) &&
           !PerThread.contains(&Named) &&
           (!isRegister(&Named) || !Assigned.contains(&Named) ||
            Exposed.contains(&Named));
  };
  for (const Symbol *Each : Site.Early.Place ? Asked.OnlyLoaded : Symbols())
    if (Site.Code.IsAtHand(*Each) && !Each->Value)
      Site.Code.Copied.push_back(Each);
  std::ranges::sort(Site.Code.Copied, {}, &Symbol::At);
  return std::nullopt;
}

} // namespace shingle::compiler
