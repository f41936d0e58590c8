/// \file
/// Outlines are kept by the text of their unit. Needs are kept with the
/// questions that their parse asked, and hold while the answers are the same.
#include "Compiler/Index/Lookup.h"

#include "Compiler/Index/Json.h"
#include "Compiler/Index/ModuleFiles.h"

#include <algorithm>

namespace shingle::compiler {
namespace {

/// Beside those that the project's present text has.
constexpr size_t SpareEntries = 256;

/// The name under which Identifiers lists a function, as "S" for "~S".
std::string_view identifierIn(std::string_view Name) {
  Name.remove_prefix(Name.starts_with('~'));
  return Name.substr(0, Name.find_first_of(" !%&(*+,-/<=>[^|~"));
}

/// Writes down each question, and a digest of its answer.
class Transcript : public Project {
public:
  Transcript(Analyses &Parses, const SurveyedUnit &Marked)
      : Answers(Parses, Marked.source().Path) {}

  std::vector<const FunctionOutline *> find(const CallTarget &Called) override {
    const std::vector<const FunctionOutline *> Found = Answers.find(Called);
    Analysis Copy;
    for (const FunctionOutline *Each : Found)
      Copy.Outlines.push_back(*Each);
    append(Fields,
           {Called.Id, Called.Signature, Called.Word, digest({toJson(Copy)})});
    return Found;
  }

  /// Asks the questions of \p Earlier. Returns whether the answers agree.
  bool replay(const Words &Earlier) {
    for (size_t At = 0; At + 3 < Earlier.size(); At += 4) {
      find({Earlier[At], Earlier[At + 1], Earlier[At + 2]});
      if (Fields.back() != Earlier[At + 3])
        return false;
    }
    return true;
  }

  Lookup Answers;
  Words Fields;
};

} // namespace

Analyses::Analyses(std::vector<Unit> Units, const Cache &Kept, Analyzer &Clang,
                   std::string Version)
    : Texts(std::move(Units)), Kept(Kept), Clang(Clang),
      Version(std::move(Version)) {}

const CallGraph &Analyses::calls() {
  if (!Calls)
    Calls.emplace(Texts);
  return *Calls;
}

const Analysis &Analyses::outlinesOf(const SurveyedUnit &Compile) {
  if (const auto Known = Outlines.find(&Compile); Known != Outlines.end())
    return Known->second;
  const std::string Name = "outlines/" + digest({Version, Compile.digest()});
  std::optional<Analysis> Found;
  if (const auto Fields = Kept.load(Name); Fields && Fields->size() == 1)
    Found = analysisFromJson(Fields->front());
  if (!Found) {
    Found = Clang.outline(withModules(Compile));
    Kept.store(Name, {toJson(*Found)});
  }
  Kept.touch(Name);
  return Outlines[&Compile] = std::move(*Found);
}

Analyses::Needs Analyses::needsOf(const SurveyedUnit &Marked) {
  const std::string Name = "needs/" + digest({Version, Marked.digest()});
  if (auto Fields = Kept.load(Name); Fields && !Fields->empty()) {
    const std::optional<Analysis> Found = analysisFromJson(Fields->back());
    Fields->pop_back();
    if (Transcript Again(*this, Marked); Found && Again.replay(*Fields)) {
      Kept.touch(Name);
      return {*Found, Again.Answers.consulted()};
    }
  }
  Transcript Asked(*this, Marked);
  const Analysis Found = Clang.findNeeds(withModules(Marked), Asked);
  Asked.Fields.push_back(toJson(Found));
  Kept.store(Name, Asked.Fields);
  return {Found, Asked.Answers.consulted()};
}

Unit Analyses::withModules(const SurveyedUnit &Compile) {
  Unit Result = Compile.Compile;
  Result.ModuleFolders = provideModules(Compile, Kept, Clang);
  return Result;
}

void Analyses::prune() const {
  for (const char *Group : {"modules", "needs", "outlines"})
    Kept.prune(Group, Texts.units().size() + SpareEntries);
}

void Lookup::consult(const std::function<bool(const SurveyedUnit &)> &Chosen) {
  for (const SurveyedUnit &Each : Parses.survey().units())
    if (Each.source().Path != Own && Chosen(Each))
      Consulted.insert(&Each);
}

/// A file that sets a pointer names both it and its target, whose own file may
/// never name the pointer.
void Lookup::consultForPointer(std::string_view Word) {
  std::set<std::string_view> TakenByOthers;
  for (const SurveyedUnit &Each : Parses.survey().units())
    if (Each.mentions(Word))
      for (const std::string_view Name :
           Parses.calls().addressesTakenIn(Each.source())) {
        Targets.insert(Name);
        if (Each.source().Path != Own)
          TakenByOthers.insert(Name);
      }
  // Every unit may include a header that only declares the pointer.
  const auto TakesAddresses = [&](const SourceFile *File) {
    return !Parses.calls().addressesTakenIn(*File).empty();
  };
  consult([&](const SurveyedUnit &Each) {
    return Each.source().names().All.contains(Word) || Each.defines(Word) ||
           (Each.mentions(Word) &&
            std::ranges::any_of(Each.Files, TakesAddresses));
  });
  for (const SurveyedUnit &Each : Parses.survey().units())
    for (const auto &[Name, Mentions] : Each.source().names().Functions)
      if ((Each.source().Path == Own ? TakenByOthers : Targets).contains(Name))
        Consulted.insert(&Each);
}

std::vector<const FunctionOutline *>
Lookup::matches(const CallTarget &Called) const {
  std::vector<const FunctionOutline *> Found;
  for (const SurveyedUnit *Each : Consulted)
    for (const FunctionOutline &Function : Parses.outlinesOf(*Each).Outlines) {
      const bool Matches = Called.Id.empty()
                               ? !Called.Signature.empty() &&
                                     Function.Signature == Called.Signature &&
                                     (Function.IfTaken.empty() ||
                                      Targets.contains(Function.IfTaken))
                               : Function.Id == Called.Id;
      // Each unit that includes an inline function has an outline of it.
      if (Matches && std::ranges::none_of(Found, [&](const auto *Known) {
            return *Known == Function;
          }))
        Found.push_back(&Function);
    }
  return Found;
}

std::vector<const FunctionOutline *> Lookup::find(const CallTarget &Called) {
  const std::string_view Word = identifierIn(Called.Word);
  if (Called.Id.empty()) {
    consultForPointer(Word);
    return matches(Called);
  }
  // Every unit may include the callee's declaration, so the search widens only
  // while it finds nothing.
  consult([&](const SurveyedUnit &Each) { return Each.defines(Word); });
  if (std::ranges::none_of(Parses.survey().files(), [&](const auto &File) {
        return File.second.names().Outside.contains(Word);
      }))
    return matches(Called);
  if (matches(Called).empty())
    consult([&](const SurveyedUnit &Each) {
      return Each.source().names().All.contains(Word);
    });
  if (matches(Called).empty())
    consult([&](const SurveyedUnit &Each) { return Each.mentions(Word); });
  return matches(Called);
}

} // namespace shingle::compiler
