/// \file
/// A site's statements stay as they are, between calls of the runtime. Its
/// early entries run a copy of the kernel.
#include "Exchanges.h"

#include "Compiler/Exchanges/BackEdge.h"
#include "Emit.h"

#include <fmt/format.h>

namespace shingle::compiler {
namespace {

class SiteEmitter {
public:
  SiteEmitter(const ExchangeSite &Site, std::string Table,
              const RewriteOptions &Options, Edits &Out)
      : Site(Site), Table(std::move(Table)), Options(Options), Out(Out),
        Line(Out.where(Site.Pragma.At).second),
        IsTeam(Site.has(inspector::WholeTeam)) {}

  void run() {
    retire(Out, Site.Pragma.Text);
    if (IsTeam) {
      Out.above(Site.Region.Begin,
                {"{ const shingle_kernel *" + name("kernel") + " = 0;"});
      if (Site.DefaultClause)
        Out.wrap({Site.DefaultClause, Site.DefaultClause}, "",
                 " shared(" + name("kernel") + ")");
    }
    if (Site.Code.TimeLoop)
      encloseTimeLoop();
    Out.above(Site.First.Begin, begin());
    const auto EmitExchange = [&] {
      Out.above(Site.FirstOfExchange.Begin, byMaster("shingle_start_exchange"));
      Out.below(Site.LastOfExchange.End, Site.LastOfExchange.Begin,
                byMaster("shingle_end_exchange"));
    };
    if (!Site.has(inspector::KernelFirst))
      EmitExchange();
    for (const ir::Node *Each : Site.Code.Kernel)
      emitStep(Site.Work, Each, {name("kernel"), ""}, Out);
    if (Site.has(inspector::KernelFirst))
      EmitExchange();
    Lines Finish = IsTeam ? Lines{"#pragma omp barrier"} : Lines();
    append(Finish, {"shingle_finish(&" + name("site") + ");"});
    if (Site.Code.TimeLoop)
      Finish.push_back(name("kernel") + " = 0;");
    Out.below(Site.Last.End, Site.First.Begin, Finish);
    if (IsTeam)
      Out.below(Site.Region.End, Site.Region.Begin, {"}"});
    list();
  }

private:
  std::string name(const char *Stem) const {
    return Out.freshName(fmt::format("shingle_{}_{}", Stem, Line));
  }

  /// Only the master's handle is in use, so the other threads' calls do
  /// nothing. They wait for the master to begin the exchange, and to end it.
  Lines byMaster(const char *Function) const {
    Lines Text = {fmt::format("{}(&{});", Function, name("site"))};
    if (IsTeam)
      Text.emplace_back("#pragma omp barrier");
    return Text;
  }

  /// The handle and the kernel last from one iteration into the next. However
  /// the program leaves the loop, the end of the handle's life ends the site.
  void encloseTimeLoop() {
    Lines Text = {"{"};
    append(Text, declareHandle());
    Text.push_back("const shingle_kernel *" + name("kernel") + " = 0;");
    Out.above(Site.TimeLoop.Begin, Text);
    Out.below(Site.TimeLoop.End, Site.TimeLoop.Begin, {"}"});
  }

  /// What an early entry runs. Each iteration of a time loop has its own scope.
  Lines interiorBody(const std::string &Holder) const {
    const ir::Nodes &All = Site.Code.Kernel;
    Lines Text = Site.Early.Declarations;
    if (!Site.Code.TimeLoop) {
      append(Text, copyOf(All, Holder));
      return Text;
    }
    const auto Head =
        std::ranges::find(All, Site.Code.Exchange[0]->Parent->Parts[0]);
    const auto Header = std::find_if(All.begin(), Head, isInHeader);
    for (const ir::Nodes &Part :
         {ir::Nodes(All.begin(), Header), ir::Nodes(Header, All.end())})
      if (const Lines Copied = copyOf(Part, Holder); !Copied.empty()) {
        Text.emplace_back("{");
        append(Text, Copied);
        Text.emplace_back("}");
      }
    return Text;
  }

  Lines copyOf(const ir::Nodes &Statements, const std::string &Holder) const {
    Lines Text;
    for (const ir::Node *Each : Statements) {
      if (Site.Work.Marked.at(Each).Form == Step::Kind::Skip)
        continue;
      Edits Copy = Out.withoutEdits();
      emitStep(Site.Work, Each, {Holder, "return;", /*IsCopy=*/true}, Copy);
      const Span Whole = Site.Work.Syntax.at(Each).Statement;
      for (const Span Use : Site.Early.Indirect)
        if (Use.Begin >= Whole.Begin && Use.End <= Whole.End)
          Copy.once(fmt::format("use {}", Use.Begin),
                    [&] { Copy.wrap(Use, "(*", ")"); });
      for (const Span Item : Site.Early.Reduced)
        if (Item.Begin >= Whole.Begin && Item.End <= Whole.End)
          Copy.wrap(Item, "", "[0:1]");
      if (isHeaderTest(Each))
        append(Text, {"if (!(", Copy.excerpt(Whole) + ")) { return; }"});
      else
        Text.push_back(Copy.excerpt(Whole) + (isInHeader(Each) ? ";" : ""));
    }
    return Text;
  }

  /// A team of one takes the place of the site's, for loops that are shared.
  static Lines alone(const std::string &Call) {
    return {"#pragma omp parallel num_threads(1)", Call};
  }

  /// Gives the last two arguments of shingle_begin_exchange.
  std::string defineFunction(Lines &AtSite) const {
    const std::string Holder = name("early"), Closure = name("closure");
    const auto Head = [&](const std::string &Name) {
      return fmt::format(
          "static void {}(const shingle_kernel *{}, const void *{})", Name,
          Holder, Closure);
    };
    Lines Text = hushWarnings(/*IsCxx=*/false);
    append(Text, {Head(name("interior")) + " {",
                  fmt::format("  const shingle_int *{} = {};",
                              Interior::ClosureName, Closure)});
    append(Text, interiorBody(Holder), 1);
    Text.emplace_back("}");
    if (IsTeam) {
      Text.push_back(Head(name("alone")) + " {");
      append(
          Text,
          alone(fmt::format("{}({}, {});", name("interior"), Holder, Closure)),
          1);
      Text.emplace_back("}");
    }
    Text.emplace_back(ResumeWarnings);
    const std::string Entry = name(IsTeam ? "alone" : "interior");
    Out.atFileScope({Head(Entry) + ";"});
    Out.below(Site.Early.Place, Site.Early.Place - 1, Text);
    append(AtSite, array(Closure, Site.Early.Closure));
    return Entry + ", " + Closure;
  }

  std::string defineLambda(Lines &AtSite) const {
    const std::string Holder = name("early"),
                      Parameters = "(const shingle_kernel *" + Holder +
                                   ", shingle_this_file *)";
    Lines Captures = {"&"};
    append(Captures, Site.Early.Closure);
    AtSite.push_back(fmt::format("auto {} = [{}]{} mutable {{",
                                 name("interior"), fmt::join(Captures, ", "),
                                 Parameters));
    append(AtSite, interiorBody(Holder), 1);
    AtSite.emplace_back("};");
    if (IsTeam) {
      AtSite.push_back(
          fmt::format("auto {} = [&]{} {{", name("alone"), Parameters));
      append(AtSite,
             alone(fmt::format("shingle_run_lambda<decltype({0})>({1}, &{0});",
                               name("interior"), Holder)),
             1);
      AtSite.emplace_back("};");
    }
    return fmt::format("shingle_run_lambda<decltype({0})>, &{0}",
                       name(IsTeam ? "alone" : "interior"));
  }

  static Lines array(const std::string &Name, const Lines &Values) {
    Lines Text = {"const shingle_int " + Name + "[] = {"};
    for (const std::string &Each : Values)
      Text.push_back("    " + Each + ",");
    Text.emplace_back("    0};");
    return Text;
  }

  std::string frameValue(const FrameSlot &Slot) const {
    if (!Slot.Variable)
      return "(shingle_int)this";
    std::string Name = Slot.Variable->Name;
    if (Slot.Form == FrameSlot::Kind::Address)
      return (Out.isCxx() ? "(shingle_int)__builtin_addressof("
                          : "(shingle_int)&(") +
             Name + ")";
    for (int I = 0; I < Slot.Subscripts; ++I)
      Name += "[0]";
    return Slot.Form == FrameSlot::Kind::Value
               ? "(shingle_int)" + Name
               : fmt::format("(shingle_int)(sizeof {0} / sizeof {0}[0])", Name);
  }

  Lines declareHandle() const {
    const std::string Handle = name("site"), Descriptor = name("pragma");
    const std::string Baked =
        Options.BakedTuning ? Options.BakedTuning(Site.Name, "") : "";
    return {
        "const shingle_descriptor " + Descriptor + " = {",
        "    /* version */ 2, sizeof(shingle_descriptor), SHINGLE_MPI_FAMILY,",
        "    SHINGLE_EXCHANGE,",
        fmt::format("    {}, {}, {},", quoted(Site.Name),
                    Out.fileLiteral(Site.Pragma.At), Line),
        fmt::format(
            "    /* match */ 0, /* tile */ SHINGLE_WHOLE, /* depth */ 0, "
            "/* tuning */ {}}};",
            Baked.empty() ? "0" : quoted(Baked)),
        fmt::format("shingle_site {}{} = shingle_make_site(&{});", Handle,
                    (Site.MayBeLeft || Site.Code.TimeLoop) && !Out.isCxx()
                        ? " __attribute__((__cleanup__(shingle_finish)))"
                        : "",
                    Descriptor)};
  }

  Lines begin() const {
    Lines Text = Site.Code.TimeLoop ? Lines() : declareHandle();
    // The other threads may still be writing the variables that are copied
    // here, and the memory that the plan goes by.
    if (IsTeam)
      Text.emplace_back("#pragma omp barrier");
    append(Text, hushWarnings(Out.isCxx()));
    Lines Frame;
    for (const FrameSlot &Each : Site.Frame)
      Frame.push_back(frameValue(Each));
    append(Text, array(name("frame"), Frame));
    const std::string Early =
        Site.Early.Place ? defineFunction(Text) : defineLambda(Text);
    Text.emplace_back(ResumeWarnings);
    if (IsTeam)
      Text.emplace_back("#pragma omp master");
    append(
        Text,
        callOf((IsTeam || Site.Code.TimeLoop ? "" : "const shingle_kernel *") +
                   name("kernel") + " = shingle_begin_exchange",
               {"&" + name("site"), Table, std::to_string(Site.Routine),
                name("frame"), Early}));
    return Text;
  }

  void list() const {
    Lines Text = callOf("shingle_list_site",
                        {quoted(Site.Name), Out.fileLiteral(Site.Pragma.At),
                         std::to_string(Line), "0", "SHINGLE_WHOLE"});
    for (const auto &[File, At, Kind] : Site.Work.Nests)
      append(Text,
             callOf("shingle_list_work",
                    {Out.fileLiteral(File), std::to_string(At),
                     Kind.empty() ? "SHINGLE_COMPUTES" : "SHINGLE_COPIES"}));
    Out.atStartUp(Site.First.Begin, Text);
  }

  const ExchangeSite &Site;
  const std::string Table;
  const RewriteOptions &Options;
  Edits &Out;
  const unsigned Line;
  const bool IsTeam;
};

} // namespace

void emitExchanges(const ExchangeCode &Code, const RewriteOptions &Options,
                   Edits &Out) {
  // A declaration is followed at once by the entry of its address.
  if (!Code.Inspectors.Routines.empty() || Code.SharesMemory)
    emitInspectors(Code, Out);
  for (const ExchangeSite &Each : Code.Sites)
    SiteEmitter(Each, tableName(Each, Out), Options, Out).run();
  for (const ExchangeCode::Callee &Each : Code.Kernels)
    emitKernel(Each, Out);
  for (const auto &[At, Call] : Code.Renamed)
    if (!Out.replaces(At))
      Out.replace(Call.first, Call.second);
}

} // namespace shingle::compiler
