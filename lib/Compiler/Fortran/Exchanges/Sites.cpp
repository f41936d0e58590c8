/// \file
/// A site's statements stay as they are, between calls of the runtime. Its
/// early entries run a copy of the kernel.
#include "Sites.h"
#include "Addresses.h"
#include "Kernels.h"
#include "Table.h"
#include "TimeLoops.h"

#include "Compiler/Exchanges/BackEdge.h"
#include "Compiler/Fortran/Emit/Binding.h"
#include "Compiler/Fortran/Emit/Dialect.h"
#include "Compiler/Fortran/Emit/Folding.h"
#include "Compiler/Fortran/Emit/Tree.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace shingle::compiler::fortran {
namespace {

class SiteEmitter {
public:
  SiteEmitter(const ExchangeSite &Site, const ExchangeFrontEnd &Language,
              const RewriteOptions &Options, Edits &Out)
      : Site(Site), Lowered(Language.lowering()), Options(Options), Out(Out),
        KernelFirst(Site.has(inspector::KernelFirst)),
        IsTeam(Site.has(inspector::WholeTeam)),
        Start((KernelFirst ? Site.Code.Kernel : Site.Code.Exchange).front()),
        First(*Lowered.statementOf(Start)), Early(Language.closureAt(Start)),
        Suffix(Language.suffixOf(Start)), Text(Lowered, *First.In, Out) {}

  void run() {
    Out.retire(Site.Pragma.Text);
    useExchanges(*First.In, Out);
    if (Site.Code.TimeLoop)
      beginInTimeLoop();
    else
      beginHere();
    if (!KernelFirst)
      markExchange();
    StepEditor Editing(Site.Work, StepEditor::Text::OwnTurn, name("kernel"),
                       Lowered, Out);
    for (const ir::Node *Each : Site.Code.Kernel)
      Editing.edit(Each);
    for (const std::string &Each : Editing.declarations())
      Out.declare(*First.In, {Each});
    if (KernelFirst)
      markExchange();
    const Statement &Last = *Lowered.statementOf(
        (KernelFirst ? Site.Code.Exchange : Site.Code.Kernel).back());
    Out.below(Last, barrier());
    Out.below(Last, finish());
    defineInterior();
    if (IsTeam)
      defineAlone();
  }

private:
  std::string name(const std::string &Stem) const {
    return Out.freshName("shingle_" + Stem + Suffix);
  }

  void beginHere() {
    Out.above(First, {open()});
    Lines Beginning = list();
    append(Beginning, begin());
    if (IsTeam)
      shareWithTeam();
    // The other threads may still be writing the variables that are copied
    // here, and the memory that the plan goes by.
    Out.above(First, barrier());
    Out.above(First, IsTeam ? onMaster(Beginning) : Beginning);
  }

  Lines finish() {
    Lines Made = Text.call("shingle_finish", {name("site")});
    if (Site.Code.TimeLoop)
      Made.push_back(name("kernel") + " = 0");
    return Made;
  }

  /// The handle and the kernel last from one iteration into the next.
  void beginInTimeLoop() {
    const Statement &Loop = *Lowered.statementOf(Site.Code.TimeLoop);
    Out.above(Loop, {open()});
    Out.above(Loop, list());
    Out.above(Loop, {name("kernel") + " = 0"});
    Out.above(First, unlessLast(Loop, begin(), name("last"), Out));
    for (const ir::Node *Each :
         jumpsOutOf(ir::get<ir::Loop>(Site.Code.TimeLoop).Body))
      Out.above(*Lowered.statementOf(Each), finish());
    Out.below(Loop, finish());
  }

  Lines barrier() const { return IsTeam ? Lines{"!$omp barrier"} : Lines(); }

  /// Each thread has a handle. Only the master sets the other variables.
  void shareWithTeam() {
    for (const char *Stem : {"site", "storage"})
      Out.privatize(First, name(Stem));
    for (const Lines &List :
         {Lines(Text.variables().begin(), Text.variables().end()), Early.Shared,
          Lines{TableName}})
      for (const std::string &Each : List)
        Out.share(First, Each);
  }

  /// Only the master's handle is in use, so the other threads' calls do
  /// nothing. They wait for the master to begin the exchange, and to end it.
  Lines byMaster(const char *Function) {
    Lines Made = Text.call(Function, {name("site")});
    append(Made, barrier());
    return Made;
  }

  void markExchange() {
    Out.above(*Lowered.statementOf(Site.Code.Exchange.front()),
              byMaster("shingle_start_exchange"));
    Out.below(*Lowered.statementOf(Site.Code.Exchange.back()),
              byMaster("shingle_end_exchange"));
  }

  /// The site's name, file, line, match and tile, as arguments.
  std::string identity() {
    return fmt::format("{}, {}, {}, {}, {}", quoted(Site.Name),
                       Out.fileLiteral(Site.Pragma.At),
                       Out.where(Site.Pragma.At).second, quoted(""),
                       Text.constants({"SHINGLE_WHOLE"}));
  }

  std::string open() {
    return fmt::format(
        "{} = shingle_site_in({}, {}, {}, 0, {})",
        Text.variable("integer(8)", name("site")), words("storage", 16),
        Text.constants({"SHINGLE_EXCHANGE"}), identity(),
        quoted(Options.BakedTuning ? Options.BakedTuning(Site.Name, "") : ""));
  }

  /// Declares an array that the runtime may keep the address of.
  std::string words(const std::string &Stem, size_t Count) {
    return Text.variable(
        fmt::format("integer(8), target, dimension({})", Count), name(Stem));
  }

  /// Tells the report of the site.
  Lines list() {
    Lines Made = {"if (shingle_is_new(" + name("site") + ") /= 0) then"};
    append(Made, Text.call("shingle_list_site", {identity()}), 1);
    for (const auto &[Path, At, Kind] : Site.Work.Nests)
      append(Made,
             Text.call("shingle_list_work",
                       {Out.fileLiteral(Path), std::to_string(At),
                        Text.constants({Kind.empty() ? "SHINGLE_COMPUTES"
                                                     : "SHINGLE_COPIES"})}),
             1);
    Made.emplace_back("end if");
    return Made;
  }

  Lines fill(const std::string &Entry, const FrameSlot &Slot) {
    const auto Storing = [&](const std::string &Value) {
      return Entry + " = " + Value;
    };
    const ir::Symbol &Variable = *Slot.Variable;
    const Symbol *Own = Lowered.symbolOf(&Variable);
    if (Slot.Form == FrameSlot::Kind::Length)
      return {Storing("size(" + Variable.Name + ", kind=8)")};
    if (!Own || Variable.Ty->isPointer())
      return {Storing(
          Text.printed(Lowered.namesAt(Start)->spell(Variable).value()))};
    if (hasPassingDescriptor(*Own))
      return copyDescriptor(
          {*Own, Own->Name, First.In},
          words(fmt::format("object{}", ++Objects), descriptorWords(*Own)),
          Entry);
    if (Slot.Form == FrameSlot::Kind::Address)
      return withAddress({*Own, Own->Name, First.In}, Storing);
    return {Storing(Own->Ty.Is == Category::Logical
                        ? "merge(1, 0, " + Own->Name + ")"
                        : Own->Name)};
  }

  Lines begin() {
    const std::string Frame = words("frame", Site.Frame.size() + 1);
    Lines Made;
    for (size_t I = 0; I < Site.Frame.size(); ++I)
      append(Made, fill(fmt::format("{}({})", Frame, I + 1), Site.Frame[I]));
    for (const std::string &Each : Early.SiteDeclarations)
      Out.declare(*First.In, {Each});
    for (const std::string &Each : Early.Saved)
      Out.declare(*Early.Host, {"save :: " + Each});
    append(Made, closureHead(Early.Name, "interior", Early.Dummies.size()));
    append(Made, Early.Capture);
    std::string Entry = Early.Name;
    if (IsTeam) {
      Entry = words("entry", 3);
      append(Made, closureHead(Entry, "alone", 1));
      Made.push_back(Entry + "(3) = shingle_address(" + Early.Name + ")");
    }
    Made.push_back(fmt::format("{} = shingle_exchange_at({}, {}, {}, {}, {})",
                               Text.variable("integer(8)", name("kernel")),
                               name("site"), TableName, Site.Routine, Frame,
                               Entry));
    return Made;
  }

  Lines closureHead(const std::string &Array, const std::string &Procedure,
                    size_t Arguments) const {
    return {fmt::format("{}(1) = shingle_code({})", Array, name(Procedure)),
            fmt::format("{}(2) = {}", Array, Arguments)};
  }

  /// A team of one takes the place of the site's, for loops that are shared.
  void defineAlone() {
    const std::string Dummies = name("early") + ", " + name("inner");
    Lines Made = {
        fmt::format("recursive subroutine {}({})", name("alone"), Dummies)};
    append(Made, ExchangeIncludes, 1);
    append(Made, {"  integer(8), target :: " + Dummies + "(*)", TeamOfOne,
                  "  call shingle_run_closure(" + Dummies + ")",
                  "!$omp end parallel", "end subroutine"});
    Out.contain(*Early.Host, Made);
  }

  void defineInterior() {
    const std::string Holder = name("early");
    Edits Copy = Out.withoutEdits();
    StepEditor Editing(Site.Work, StepEditor::Text::Copy, Holder, Lowered,
                       Copy);
    Lines Excerpts;
    for (const ir::Node *Each : Site.Code.Kernel)
      if (isInHeader(Each)) {
        Excerpts.push_back(copyOfHeader(*Lowered.statementOf(Each)));
      } else if (Site.Work.Marked.at(Each).Form != Step::Kind::Skip) {
        Editing.edit(Each);
        Excerpts.push_back(Copy.excerpt({Lowered.statementOf(Each)}));
      }
    Lines Dummies = {Holder};
    append(Dummies, Early.Dummies);
    Lines Made = {fmt::format("recursive subroutine {}({})", name("interior"),
                              fmt::join(Dummies, ", "))};
    for (const Lines &Part :
         {Early.Uses, ExchangeIncludes,
          Lines{"integer(8), intent(in) :: " + Holder}, Early.Declarations,
          Lines(Editing.declarations().begin(), Editing.declarations().end()),
          Early.Entry})
      append(Made, Part, 1);
    append(Made, Excerpts);
    Made.emplace_back("end subroutine");
    Out.contain(*Early.Host, Made);
  }

  const ExchangeSite &Site;
  const Lowering &Lowered;
  const RewriteOptions &Options;
  Edits &Out;
  const bool KernelFirst, IsTeam;
  const ir::Node *const Start;
  const Statement &First;
  const Closure &Early;
  const std::string Suffix;
  Dialect Text;
  /// The polymorphic dummies in the frame so far.
  int Objects = 0;
};

} // namespace

void emitExchanges(const ExchangeCode &Code, const ExchangeFrontEnd &Language,
                   const RewriteOptions &Options, Edits &Out) {
  const Lowering &Lowered = Language.lowering();
  if (!Code.Inspectors.Routines.empty() || Code.SharesMemory)
    emitTable(Code, Language, Out);
  for (const ExchangeSite &Each : Code.Sites)
    SiteEmitter(Each, Language, Options, Out).run();
  for (const ExchangeCode::Callee &Each : Code.Kernels)
    emitKernel(Each, Lowered, Out);
  for (const auto &[At, Renaming] : Code.Renamed) {
    const ir::Node *Call = Language.callNamedAt(Renaming.first);
    const std::string Name = Renaming.second.substr(sizeof "shingle");
    if (const Statement &Old = *Lowered.statementOf(Call); !Out.replaces(Old))
      redirect(Old,
               {.Name = Name,
                .Arguments = ir::get<ir::MpiCall>(Call).Arguments.size(),
                .Starts = Name.starts_with("recorded")},
               Out);
  }
}

} // namespace shingle::compiler::fortran
