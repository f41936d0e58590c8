/// \file
/// The end of the main file: the text of its inspectors, and a constructor that
/// fills in its table and enters both.
#include "Emit.h"
#include "Exchanges.h"

#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

namespace shingle::compiler {

std::string tableName(const Edits &Out) {
  return Out.freshName("shingle_symbols");
}

std::string tableName(const ExchangeSite &Site, const Edits &Out) {
  if (!Site.Early.InHeader)
    return tableName(Out);
  const auto [File, Line] = Out.where(Site.Pragma.At);
  return Out.freshName(fmt::format(
      "shingle_symbols_{:x}_{}",
      static_cast<uint32_t>(llvm::xxh3_64bits(Out.fileLiteral(File))), Line));
}

Lines hushWarnings(bool IsCxx) {
  Lines Text = {"#pragma GCC diagnostic push"};
  // The first two let each compiler pass over the other's names.
  for (const char *Name :
       {"pragmas", "unknown-warning-option", "shadow", "uninitialized",
        "maybe-uninitialized", "unused-variable", "unused-but-set-variable",
        "unused-local-typedefs", "deprecated-declarations"})
    Text.push_back(
        fmt::format("#pragma GCC diagnostic ignored \"-W{}\"", Name));
  if (IsCxx)
    append(Text, {"#pragma GCC diagnostic ignored \"-Wold-style-cast\"",
                  "#pragma GCC diagnostic ignored \"-Wc++20-extensions\""});
  return Text;
}

void emitInspectors(const ExchangeCode &Code, Edits &Out) {
  const auto &[Routines, Table, Indices] = Code.Inspectors;
  const std::string Symbols = tableName(Out),
                    Text = Out.freshName("shingle_inspectors");
  Out.atFileScope(
      {fmt::format("static shingle_int {}[{}];", Symbols, Table.size() + 1)});
  for (const auto &[Entry, Declaration] : Code.Statics)
    Out.below(
        Declaration.End, Declaration.Begin,
        {fmt::format(
            "__atomic_store_n(&{}[{}], (shingle_int){}({}), __ATOMIC_RELAXED);",
            Symbols, Entry, Out.isCxx() ? "__builtin_addressof" : "&",
            Table[Entry].Static->Name)});

  Lines End = {"/* Shingle: which memory each of these functions touches. */",
               "static const char *const " + Text + "[] = {"};
  for (size_t I = 0; I < Routines.size(); ++I) {
    const auto Site = std::ranges::find(Code.Sites, I, &ExchangeSite::Routine);
    End.push_back(
        fmt::format("  /* {}: {} */", I,
                    Site != Code.Sites.end()
                        ? fmt::format("the site at line {}",
                                      Out.where(Site->Pragma.At).second)
                    : Routines[I].Function->Kind == ir::FunctionKind::Named
                        ? Routines[I].Function->Name
                        : "a special function"));
    for (const std::string &Line : print(Routines[I].Code))
      End.push_back("  " + quoted(Line) + ",");
  }
  End.emplace_back("  0};");

  const std::vector<std::string> &Conditions = Code.Given.Conditions,
                                 &Tests = Code.Given.Tests;
  if (!Conditions.empty())
    End.push_back(fmt::format("#if {}", fmt::join(Conditions, " && ")));
  append(End, hushWarnings(Out.isCxx()));
  for (const TableEntry &Each : Table)
    if (!Each.Declaration.empty())
      End.push_back(Each.Declaration);
  End.push_back(
      fmt::format("__attribute__((__constructor__)) static void {}(void) {{",
                  Out.freshName("shingle_load")));
  for (const std::string &Each : Tests)
    End.push_back("  if (!(" + Each + ")) return;");
  for (size_t I = 0; I < Table.size(); ++I)
    if (!Table[I].Static)
      End.push_back(fmt::format("  {}[{}] = (shingle_int){};", Symbols, I,
                                Table[I].Expression));
  for (const ExchangeSite &Each : Code.Sites) {
    if (!Each.Early.InHeader)
      continue;
    const std::string Own = tableName(Each, Out);
    Out.atFileScope({"static const shingle_int *" + Own + ";"},
                    Each.First.Begin);
    End.push_back(fmt::format("  {} = {};", Own, Symbols));
  }
  append(End, {fmt::format("  shingle_add_inspectors({}, {}, {}, {:d});",
                           inspector::InspectorFormat, Text, Symbols,
                           Code.SharesMemory),
               "}", ResumeWarnings});
  if (!Conditions.empty())
    End.emplace_back("#endif");
  append(End,
         {fmt::format("__attribute__((__destructor__)) static void {}(void) {{",
                      Out.freshName("shingle_unload")),
          "  (void)" + Text + ";",
          "  shingle_remove_inspectors(" + Symbols + ");", "}"});
  Out.atEnd(End);
}

} // namespace shingle::compiler
