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
        Start((KernelFirst ? Site.Code.Kernel : Site.Code.Exchange).front()),
        First(*Lowered.statementOf(Start)), Early(Language.closureAt(Start)),
        Suffix(Language.suffixOf(Start)), Text(Lowered, *First.In, Out) {}

  void run() {
    Out.retire(Site.Pragma.Text);
    useExchanges(*First.In, Out);
    if (Site.Code.TimeLoop) {
      beginInTimeLoop();
    } else {
      Out.above(First, open());
      Out.above(First, begin());
    }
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
    Out.below(*Lowered.statementOf(
                  (KernelFirst ? Site.Code.Exchange : Site.Code.Kernel).back()),
              finish());
    defineInterior();
  }

private:
  std::string name(const std::string &Stem) const {
    return Out.freshName("shingle_" + Stem + Suffix);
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
    Out.above(Loop, open());
    Out.above(Loop, {name("kernel") + " = 0"});
    Out.above(First, unlessLast(Loop, begin(), name("last"), Out));
    for (const ir::Node *Each :
         jumpsOutOf(ir::get<ir::Loop>(Site.Code.TimeLoop).Body))
      Out.above(*Lowered.statementOf(Each), finish());
    Out.below(Loop, finish());
  }

  void markExchange() {
    Out.above(*Lowered.statementOf(Site.Code.Exchange.front()),
              Text.call("shingle_start_exchange", {name("site")}));
    Out.below(*Lowered.statementOf(Site.Code.Exchange.back()),
              Text.call("shingle_end_exchange", {name("site")}));
  }

  /// Makes the site, and tells the report of it.
  Lines open() {
    const std::string Handle = Text.variable("integer(8)", name("site")),
                      Name = quoted(Site.Name),
                      File = Out.fileLiteral(Site.Pragma.At),
                      Line = std::to_string(Out.where(Site.Pragma.At).second),
                      Whole = Text.constants({"SHINGLE_WHOLE"});
    Lines Made = {
        fmt::format(
            "{} = shingle_site_in({}, {}, {}, {}, {}, {}, {}, 0, {})", Handle,
            Text.variable("integer(8), target, dimension(16)", name("storage")),
            Text.constants({"SHINGLE_EXCHANGE"}), Name, File, Line, quoted(""),
            Whole,
            quoted(Options.BakedTuning ? Options.BakedTuning(Site.Name, "")
                                       : "")),
        "if (shingle_is_new(" + Handle + ") /= 0) then"};
    append(
        Made,
        Text.call("shingle_list_site", {Name, File, Line, quoted(""), Whole}),
        1);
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
    if (Slot.Form == FrameSlot::Kind::Address)
      return withAddress({*Own, Own->Name, First.In}, Storing);
    return {Storing(Own->Ty.Is == Category::Logical
                        ? "merge(1, 0, " + Own->Name + ")"
                        : Own->Name)};
  }

  Lines begin() {
    const std::string Frame = Text.variable(
        fmt::format("integer(8), target, dimension({})", Site.Frame.size() + 1),
        name("frame"));
    Lines Made;
    for (size_t I = 0; I < Site.Frame.size(); ++I)
      append(Made, fill(fmt::format("{}({})", Frame, I + 1), Site.Frame[I]));
    for (const std::string &Each : Early.SiteDeclarations)
      Out.declare(*First.In, {Each});
    append(Made, {fmt::format("{}(1) = shingle_code({})", Early.Name,
                              name("interior")),
                  fmt::format("{}(2) = {}", Early.Name, Early.Dummies.size())});
    append(Made, Early.Capture);
    Made.push_back(fmt::format("{} = shingle_exchange_at({}, {}, {}, {}, {})",
                               Text.variable("integer(8)", name("kernel")),
                               name("site"), TableName, Site.Routine, Frame,
                               Early.Name));
    return Made;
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
  const bool KernelFirst;
  const ir::Node *const Start;
  const Statement &First;
  const Closure &Early;
  const std::string Suffix;
  Dialect Text;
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
