/// \file
/// Chooses between the two kinds of site, and then makes the inspectors.
#include "ExchangeUnit.h"

#include "Compiler/IR/Callees.h"
#include "Compiler/IR/Dump.h"
#include "Compiler/Sites/StripMining.h"
#include "LoopNests.h"
#include "StreamCallees.h"

#include <cctype>

namespace shingle::compiler {

using namespace ir;

namespace {

/// The places that are spoken for, in the order of their files' text.
class Occupied {
public:
  explicit Occupied(FrontEnd &Language) : Language(Language) {}

  void add(Span Text) { Spans.push_back(Text); }
  bool overlaps(const Node *Statement) const {
    const auto Text = Spans.empty()
                          ? std::nullopt
                          : std::optional(Language.statementSyntax(Statement));
    return Text && *Text && std::ranges::any_of(Spans, [&](Span Each) {
             return Each.Begin < (*Text)->End && (*Text)->Begin < Each.End;
           });
  }

private:
  FrontEnd &Language;
  std::vector<Span> Spans;
};

const Site *siteOf(const UnitSites &All, Location Pragma) {
  for (const std::vector<FunctionSites> &Instances : All)
    for (const Chain &Sites : Instances.front().Chains)
      if (Sites.front().At == Pragma)
        return Sites.size() == 1 ? Sites.data() : nullptr;
  return nullptr;
}

Verdict *verdictOf(UnitSites &All, Location Pragma) {
  for (std::vector<FunctionSites> &Instances : All)
    for (Verdict &Each : Instances.front().Verdicts)
      if (Each.At == Pragma)
        return &Each;
  return nullptr;
}

/// Whether \p Offset comes from a table that is subscripted by a counter.
bool isIndexed(const Term &Offset) {
  bool Found = false;
  Offset.forEachAtom([&](const AtomRef &Each) {
    Found |= !Each->Sources.empty() && !Term(Each).counters().empty();
  });
  return Found;
}

bool canBeReplaced(const Site &Made) {
  return Made.Role == Site::Kind::Consumer &&
         Made.Speaks == Protocol::Ordinary && Made.OtherPragmas.empty() &&
         !Made.Settings.Whole;
}

/// Whether the code from \p Statement on calls a function that \p Made edits.
/// That function can serve several exchange sites, but not a stream as well.
bool sharesCallee(const Site &Made, const Node *Statement) {
  const Nodes &Row = Statement->Parent->Parts;
  const auto IsItsLoop = [&](const Node *N) {
    return is<Loop>(N) && functionOf(N) != functionOf(Statement) &&
           std::ranges::count(Made.Works.front().Nests, N->At, &Nest::At) > 0;
  };
  return std::any_of(
      std::ranges::find(Row, Statement), Row.end(),
      [&](const Node *Each) { return reaches(Each, IsItsLoop); });
}

/// A site that puts off the wait for whole messages does well only if they are
/// rows that come straight into the memory which a loop reads by its counters.
bool isWorthReplacing(const Site &Made, const Node *Statement) {
  if (!canBeReplaced(Made))
    return false;
  const Work &Beside = Made.Works.front();
  bool IsScattered = false;
  for (const CallEffects &Call : Beside.Evaluated->Found.Calls)
    for (int I = 0; I < Call.Op->arguments(); ++I)
      if (Call.Op->Roles[I] == mpi::Role::ReceiveType) {
        const AtomRef Type =
            Call.Arguments[I].Value ? Call.Arguments[I].Value->atom() : nullptr;
        IsScattered |= !Type || Type->Constant != ConstantKind::OfMpi;
      }
  const auto Replaces = [](const CallSyntax &Call) {
    return Call.Op->Id == mpi::Op::Sendrecv_replace;
  };
  return IsScattered || holdsLoop(Statement) ||
         std::ranges::any_of(Made.Calls, Replaces) ||
         std::ranges::all_of(Beside.Nests, &Nest::Copies) ||
         std::ranges::any_of(Beside.Described.Parts,
                             [&](const Part &Each) {
                               return Each.Loop && (Each.ReadsAnything ||
                                                    (!Each.Order.Reorderable &&
                                                     !Made.Settings.AnyOrder));
                             }) ||
         std::ranges::any_of(
             Beside.Evaluated->Found.Accesses, [](const Access &Each) {
               return Each.Loop &&
                      (!Each.Exact || isIndexed(Each.Exact->Offset));
             });
}

/// Where no kernel was found, the pragma may well be meant for a stream.
bool saysMore(const Refusal &OfStream, const Refusal &OfExchange) {
  return (OfStream.Why == Reason::NeedsMatch ||
          OfStream.Why == Reason::NotPipelined ||
          OfStream.Why == Reason::OtherMpiCall) &&
         (OfExchange.Why == Reason::NoLoop ||
          OfExchange.Why == Reason::LoopForm);
}

std::string newName(const std::string &Call, const char *Prefix) {
  std::string Name = Prefix + Call.substr(Call.find('_') + 1);
  for (char &Letter : Name)
    Letter = static_cast<char>(std::tolower(Letter));
  return Name;
}

/// Makes the inspectors and the list of edits, once the sites are settled.
class Assembler {
public:
  Assembler(const ExchangeRequest &Asked, KernelFinder &Finder,
            ExchangeCode &Out, const std::set<Location> &Claimed,
            UnitSites &Streams, const Occupied &Edited)
      : Asked(Asked), Language(Asked.Language), Finder(Finder), Out(Out),
        Claimed(Claimed), Program(Language.general().module()),
        Callees(Finder.Code, Streams), Edited(Edited) {}

  void run() {
    for (const ExchangeSite &Each : Out.Sites)
      require(Each);
    if (!Asked.Wanted.Inspected.empty())
      std::ranges::for_each(Program.Functions,
                            [&](const Function *Each) { contribute(Each); });
    for (const Function *Each : Program.Functions)
      if (Published.contains(Each) && !Kernels.contains(Each) &&
          Asked.Wanted.Servers.contains(Each->Id) &&
          !Edited.overlaps(Each->body()))
        Callees.serve(*Each);
    Callees.require(Out);
    if (Out.Needs.RecordsRequests || Asked.Wanted.RecordsRequests)
      recordRequests();
    if (!Out.Sites.empty() || !Published.empty() || !Out.TableUsers.empty() ||
        (Asked.Wanted.TellsOfSharing && Program.Facts.SharedMemory))
      inspect();
  }

private:
  void enter(const Kernel &Steps) {
    for (const Function *Each : Steps.Callees)
      enter(Each);
    for (const CallTarget &Called : Steps.Calls)
      for (const FunctionOutline *Each : Finder.kernelsElsewhere(Called))
        Out.Needs.Kernels.insert(Each->Id);
  }
  void enter(const Function *Callee) {
    const Kernel &Steps = Finder.kernelOf(Callee);
    if (!Steps.hasWork() || !Kernels.try_emplace(Callee, &Steps.Marked).second)
      return;
    Out.Kernels.push_back({Callee, Steps});
    enter(Steps);
  }
  void publish(const std::set<const Function *> &Functions) {
    Published.insert(Functions.begin(), Functions.end());
  }

  void require(const ExchangeSite &Own) {
    enter(Own.Work);
    publish(Own.Reaches.Targets);
    for (const FunctionOutline *Each : Own.Reaches.Elsewhere)
      Out.Needs.Inspected.insert(Each->Id);
    const Reach &Does = Own.OfExchange;
    Out.Needs.RecordsRequests |=
        Does.Starts ||
        (Does.Completes && !Does.Receives && !Own.has(inspector::KernelFirst));
  }

  void contribute(const Function *Own) {
    const std::string Id = Language.idOf(*Own);
    if (!Own->Defined || Own->Variadic || Own->Replaceable ||
        !Asked.Wanted.Inspected.contains(Id))
      return;
    publish({Own});
    publish(Finder.Code.reachOf(Own).Targets);
    if (Asked.Wanted.Kernels.contains(Id))
      enter(Own);
  }

  void rename(const Node *Call, const std::set<std::string> &Names,
              const char *Prefix) {
    const std::string &Name = calleeOf(Call)->Name;
    if (const auto Text =
            Names.contains(Name) ? Language.calleeSyntax(Call) : std::nullopt;
        Text && !Claimed.contains(Text->Begin))
      Out.Renamed[Text->Begin] = {*Text, newName(Name, Prefix)};
  }

  void recordRequests() {
    for (const Function *Each : Program.Functions)
      walk(Each->Defined ? Each->body() : nullptr, [&](const Node *N) {
        if (is<MpiCall>(N))
          rename(N,
                 {"MPI_Isend", "MPI_Issend", "MPI_Irecv", "MPI_Send_init",
                  "MPI_Ssend_init", "MPI_Recv_init"},
                 "shingle_recorded_");
        return true;
      });
  }

  void inspect() {
    InspectorSet All(Program, Language, Asked.Others, [&](const Function *Own) {
      return Kernels.contains(Own) ? Kernels.at(Own) : nullptr;
    });
    std::set<size_t> Roots;
    std::set<const Function *> Inspected;
    for (ExchangeSite &Each : Out.Sites) {
      Each.Code.KernelSteps = &Each.Work.Marked;
      Roots.insert(Each.Routine = All.addSite(Each.Code, Each.Frame));
      Inspected.insert(functionOf(Each.Code.Exchange.front()));
    }
    // The linker may keep another file's copy of an inline function, unedited.
    for (const Function *Each : Program.Functions)
      if (Published.contains(Each) &&
          !(Kernels.contains(Each) &&
            Finder.kernelOf(Each).Entry.ForceInlineAt) &&
          All.publish(All.routineOf(Each)))
        Roots.insert(All.routineOf(Each));
    Callees.addRoutines(All, Roots);
    Out.Inspectors = All.extract(Roots);
    Callees.renumber(Out.Inspectors.Indices);
    for (ExchangeSite &Each : Out.Sites)
      Each.Routine = Out.Inspectors.Indices.at(Each.Routine);
    for (const Inspector &Each : Out.Inspectors.Routines) {
      Inspected.insert(Each.Function);
      Inspected.insert(Each.Does.Inlined.begin(), Each.Does.Inlined.end());
      for (const Node *Call : Each.Does.MpiCalls)
        rename(Call,
               {"MPI_Send", "MPI_Ssend", "MPI_Recv", "MPI_Sendrecv",
                "MPI_Probe", "MPI_Wait", "MPI_Waitall", "MPI_Waitany",
                "MPI_Waitsome", "MPI_Test", "MPI_Testall", "MPI_Testany",
                "MPI_Testsome", "MPI_Iprobe", "MPI_Sendrecv_replace"},
               "shingle_working_");
    }
    Inspected.erase(nullptr);
    for (size_t I = 0; I < Out.Inspectors.Table.size(); ++I)
      if (const Symbol *Static = Out.Inspectors.Table[I].Static)
        Out.Statics[I] = *Language.declarationSyntax(*Static);
    Out.Given = Language.premisesOf(Inspected);
    Out.SharesMemory =
        Program.Facts.SharedMemory || Program.Facts.MemoryStreams;
  }

  const ExchangeRequest &Asked;
  ExchangeFrontEnd &Language;
  KernelFinder &Finder;
  ExchangeCode &Out;
  const std::set<Location> &Claimed;
  const Module &Program;
  StreamCallees Callees;
  const Occupied &Edited;
  std::map<const Function *, const Steps *> Kernels;
  std::set<const Function *> Published;
};

/// What the sites in \p Formed span, and the pragmas that stay theirs.
Occupied occupiedBy(FrontEnd &Language, const UnitSites &Formed) {
  Occupied Taken(Language);
  for (const std::vector<FunctionSites> &Instances : Formed) {
    for (const Verdict &Each : Instances.front().Verdicts)
      Taken.add({Each.At, Each.At + 1});
    for (const Chain &Sites : Instances.front().Chains)
      for (const Site &Each : Sites) {
        Location End = std::max(Each.Start.End, Each.FinishAt);
        for (const CallSyntax &Call : Each.Calls)
          End = std::max(End, Call.Through.empty() ? Call.Whole.End
                                                   : Call.Through[0].Call.End);
        Taken.add({Each.Start.Begin, End});
      }
  }
  return Taken;
}

/// Each with the name of the site that it would replace.
std::map<const Mark *, std::string> pragmasToTry(const ExchangeRequest &Asked,
                                                 UnitSites &Formed) {
  std::map<const Mark *, std::string> Tried;
  Nodes Statements;
  for (const auto &[Pragma, Statement] : Asked.Marked) {
    const Site *Made = siteOf(Formed, Pragma->At);
    const Verdict *Given = verdictOf(Formed, Pragma->At);
    if (Made ? isWorthReplacing(*Made, Statement)
             : Given->Refused && !Given->Matched && Given->Applied.empty()) {
      Tried[Pragma] = Made ? Made->Name : "";
      Statements.push_back(Statement);
    }
  }
  for (const MarkedStatement &Each : Asked.Marked)
    if (const Site *Made = siteOf(Formed, Each.Pragma->At);
        Made && canBeReplaced(*Made) &&
        std::ranges::any_of(Statements, [&](const Node *Statement) {
          return sharesCallee(*Made, Statement);
        }))
      Tried[Each.Pragma] = Made->Name;
  return Tried;
}

} // namespace

ExchangeCode formAllSites(const ExchangeRequest &Asked, UnitSites &Into) {
  FrontEnd &Language = Asked.Language.general();
  std::set<Location> Claimed = Asked.Ordinary({}, Into);
  std::map<const Mark *, std::string> Tried = pragmasToTry(Asked, Into);
  if (Tried.empty() && Asked.Wanted == Contribution() &&
      !StreamCallees::anyIn(Into))
    return {};

  CodeSurvey Code(Asked.Language, Asked.Others);
  std::map<Location, Refusal> Refusals;
  std::set<Location> WantProject;
  // A pragma that fails goes back to the other kind, which may then take text
  // that a third has counted on.
  for (std::set<const Mark *> Left;;) {
    if (const size_t Before = Left.size();
        Before != Tried.size() || Before > 0) {
      Left.clear();
      for (const auto &[Pragma, Name] : Tried)
        Left.insert(Pragma);
      Claimed = Asked.Ordinary(Left, Into);
    }
    Occupied Taken = occupiedBy(Language, Into), Edited = Taken;
    for (const Location At : Claimed)
      Edited.add({At, At + 1});
    for (const Mark *Each : Left)
      Edited.add({Each->At, Each->At + 1});
    KernelFinder Finder(Code, /*Outlines=*/false, [&](const Function *Own) {
      return Edited.overlaps(Own->body());
    });
    ExchangeCode Out;
    std::map<const Function *, int> Unnamed;
    for (const MarkedStatement &Each : Asked.Marked) {
      if (!Left.contains(Each.Pragma))
        continue;
      const auto IsTaken = [&](const Node *Statement) {
        return Taken.overlaps(Statement) ||
               std::ranges::any_of(
                   Asked.Marked, [&](const MarkedStatement &Other) {
                     return &Other != &Each &&
                            isWithin(Other.Statement, Statement);
                   });
      };
      auto [Made, Refused, LacksCallee] =
          IsTaken(Each.Statement) ? ExchangeAttempt()
                                  : formExchange(Finder, Each, IsTaken);
      if (Refused)
        Refusals.insert_or_assign(Each.Pragma->At, *Refused);
      if (LacksCallee && !Asked.Others)
        WantProject.insert(Each.Pragma->At);
      if (!Made) {
        Tried.erase(Each.Pragma);
        continue;
      }
      const Function *Home = functionOf(Each.Statement);
      Made->Name = Each.Pragma->Settings.Name.empty()
                       ? Tried.at(Each.Pragma)
                       : Each.Pragma->Settings.Name;
      if (Made->Name.empty())
        Made->Name =
            Language.namePrefix(Home, Each.Pragma->At) + "exchange" +
            (++Unnamed[Home] > 1 ? "." + std::to_string(Unnamed[Home]) : "");
      Taken.add({Made->First.Begin, Made->Last.End});
      Out.Sites.push_back(std::move(*Made));
    }
    if (Tried.size() < Left.size())
      continue;
    for (const auto &[Pragma, Statement] : Asked.Marked) {
      const auto Own = Refusals.find(Pragma->At);
      Verdict *Given = verdictOf(Into, Pragma->At);
      if (Own == Refusals.end() || !Given || !Given->Refused ||
          saysMore(*Given->Refused, Own->second))
        continue;
      Given->Refused = Own->second;
      Given->Subject =
          loopUnder(Statement) ? Verdict::Kind::Loop : Verdict::Kind::Call;
    }
    for (const Location At : WantProject)
      if (Verdict *Given = verdictOf(Into, At);
          Given && Given->Refused &&
          Given->Refused->Remedy.find("--project") == std::string::npos)
        Given->Refused->Remedy += "; or, if this is a halo exchange, name the "
                                  "program's other sources with '--project'";
    Assembler(Asked, Finder, Out, Claimed, Into, Edited).run();
    return Out;
  }
}

std::string dump(const ExchangeCode &Dumped, DumpStage Wanted,
                 const FrontEnd &Language) {
  const SourceMap &Sources = Language.module().sources();
  std::string Text;
  for (size_t I = 0; I < Dumped.Inspectors.Routines.size(); ++I) {
    const Inspector &Each = Dumped.Inspectors.Routines[I];
    const auto Site =
        std::ranges::find(Dumped.Sites, I, &ExchangeSite::Routine);
    const Function *Own =
        Each.Function ? Each.Function : functionOf(Site->Code.Exchange[0]);
    if (Wanted == DumpStage::IR) {
      Text += Own->Defined ? ir::dump(*Own, Sources) + "\n" : "";
      continue;
    }
    Text += "inspector " + std::to_string(I) + " of " +
            (Each.Function ? Own->Name : "site " + Site->Name) + "\n";
    for (const std::string &Line : print(Each.Code))
      Text += Line + "\n";
    Text += "\n";
  }
  return Text;
}

std::vector<FunctionOutline> outline(ExchangeFrontEnd &Language,
                                     const std::vector<Mark> &Marks) {
  Occupied Marked(Language.general());
  for (const Mark &Each : Marks)
    Marked.add({Each.At, Each.At + 1});
  CodeSurvey Code(Language, nullptr);
  KernelFinder Finder(Code, /*Outlines=*/true, [&](const Function *Own) {
    return Marked.overlaps(Own->body());
  });
  SiteContext Unit(Language.general());
  std::vector<FunctionOutline> All;
  for (const Function *Each : Language.general().module().Functions) {
    const std::string Signature = Language.signatureOf(*Each);
    // A caller has its own copy of an inline function.
    if (!Each->Defined || Each->Variadic || Each->Replaceable || Each->IsMain ||
        (Signature.empty() && (Each->Id.empty() || Each->Inline)))
      continue;
    const Reach Does = Code.reachOf(Each);
    const Kernel &Steps = Finder.kernelOf(Each);
    All.push_back({.Id = Language.idOf(*Each),
                   .Signature = Signature.empty()
                                    ? Language.signatureIfTaken(*Each)
                                    : Signature,
                   .IfTaken = Signature.empty() ? Each->Name : "",
                   .Calls = Does.Calls,
                   .SureCalls = {Does.SureCalls.begin(), Does.SureCalls.end()},
                   .KernelCalls = Steps.Calls,
                   .Matters = Code.mattersTo(Each),
                   .Communicates = Does.Communicates,
                   .Waits = Does.Waits,
                   .Receives = Does.Receives,
                   .Starts = Does.Starts,
                   .Posts = Does.Posts,
                   .Completes = Does.Completes,
                   .Collective = Does.Collective,
                   .Obstacle = Does.Obstacle,
                   .StoreByData = Code.storeByDataIn(Each->body()),
                   .Nests = Steps.Nests,
                   .WhyNoNest = Steps.WhyNoNest,
                   .TiedBy = Steps.TiedBy,
                   .SharesLoops = Steps.SharesLoops});
    if (Marked.overlaps(Each->body()))
      All.back().WhyNotServes.Text = "it has a pragma of its own";
    else
      outlineServer(Unit, Language, *Each, All.back());
  }
  return All;
}

} // namespace shingle::compiler
