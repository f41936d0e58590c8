/// \file
/// A refusal is a warning with its cause, and then a note with its remedy.
#include "Compiler/Rewrite/Diagnostics.h"

namespace shingle::compiler {
namespace {

using enum Diagnostic::Kind;

std::string causeOf(const Refusal &Why) {
  return Why.Message + " [" + stableName(Why.Why) + "]";
}

void tell(const Verdict &Given, const RewriteOptions &Options,
          std::vector<Diagnostic> &Said) {
  if (!Given.Refused) {
    if (Options.Remarks)
      Said.push_back({Remark, Given.At, Given.Applied + " [shingle-applied]"});
    for (const std::string &Each : Given.Unused)
      Said.push_back({Warning, Given.At, Each});
    return;
  }
  const bool Hangs = Given.Matched && Given.Applied.empty() &&
                     Options.Emit == EmitKind::Runtime;
  Said.push_back(
      {Options.Strict || Hangs ? Error : Warning, Given.At,
       std::string(Given.Subject == Verdict::Kind::Loop ? "loop" : "call") +
           (Hangs ? " cannot be an end of its match: "
                  : " is not overlapped: ") +
           causeOf(*Given.Refused)});
  Said.push_back({Note, Given.Refused->At, Given.Refused->Remedy});
}

} // namespace

std::vector<Diagnostic> report(std::vector<Verdict> Verdicts,
                               const ExchangeCode &Exchanges,
                               const SourceMap &Sources,
                               const RewriteOptions &Options) {
  for (const ExchangeSite &Each : Exchanges.Sites) {
    const auto Next = std::ranges::find_if(Verdicts, [&](const Verdict &Other) {
      return Sources.isBefore(Each.Pragma.At, Other.At);
    });
    Verdicts.insert(Next, verdictOn(Each, Sources));
  }
  std::vector<Diagnostic> Said;
  for (const Verdict &Each : Verdicts)
    tell(Each, Options, Said);
  return Said;
}

std::vector<Diagnostic> suggest(const std::vector<Candidate> &Candidates,
                                const SourceMap &Sources,
                                const std::string &Pragma,
                                std::vector<Suggestion> &Into) {
  std::vector<Diagnostic> Said;
  for (const Candidate &Each : Candidates) {
    const std::string Name(Each.Op->Name),
        Against = Each.Refused ? causeOf(*Each.Refused) : "";
    const FilePosition Call = Sources.resolve(Each.Call),
                       Place = Sources.resolve(Each.Statement);
    Into.push_back({Call.File, Call.Line, Place.File, Place.Line, Each.OnLoop,
                    Name, Each.Refused ? "" : Pragma, Against});
    Said.push_back({Remark, Each.Statement,
                    Each.Refused
                        ? "'" + Name + "' cannot be overlapped here: " + Against
                        : "'" + Name + "' can be overlapped: write '" + Pragma +
                              "' above this [shingle-suggestion]"});
    if (Each.Refused)
      Said.push_back({Note, Each.Refused->At, Each.Refused->Remedy});
  }
  return Said;
}

} // namespace shingle::compiler
