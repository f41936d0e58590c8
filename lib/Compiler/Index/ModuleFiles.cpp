/// \file
/// Keeps each unit's modules in a folder that is named by the unit's digest.
#include "Compiler/Index/ModuleFiles.h"

#include "Compiler/Command/IncludeGraph.h"

#include <algorithm>
#include <set>

namespace fs = std::filesystem;

namespace shingle::compiler {
namespace {

class Linker {
public:
  explicit Linker(std::vector<SurveyedUnit> &Units) {
    for (SurveyedUnit &Each : Units)
      for (const std::string &Name : Each.Modules)
        Definers[Name].push_back(&Each);
  }

  void link(SurveyedUnit &User) {
    if (User.UsedModules.empty() || !Begun.insert(&User).second)
      return;
    Open.insert(&User);
    for (const std::string &Name :
         std::set(User.UsedModules.begin(), User.UsedModules.end())) {
      SurveyedUnit *Used = nearest(Name, User);
      if (!Used) {
        notePlaces(Name, User);
      } else if (!Open.contains(Used)) {
        link(*Used);
        User.Uses.push_back(Used);
      }
    }
    Open.erase(&User);
  }

private:
  SurveyedUnit *nearest(const std::string &Name, const SurveyedUnit &User) {
    const std::vector<SurveyedUnit *> &Candidates = Definers[Name];
    const std::string &Own = User.source().Path;
    const auto Best =
        std::ranges::max_element(Candidates, {}, [&](const SurveyedUnit *Each) {
          return std::ranges::mismatch(Own, Each->source().Path).in1;
        });
    return Best == Candidates.end() ? nullptr : *Best;
  }

  static void notePlaces(const std::string &Name, SurveyedUnit &User) {
    const Unit &Compile = User.Compile;
    Words Folders = Compile.Command.values({"-I", "-J"});
    append(Folders, {".", directoryPrefix(User.source().Path)});
    for (const std::string &Folder : Folders)
      User.OtherModules.push_back(
          realPath(Compile.Directory, Folder + "/" + Name + ".mod"));
  }

  std::map<std::string, std::vector<SurveyedUnit *>> Definers;
  std::set<const SurveyedUnit *> Begun, Open;
};

class Provider {
public:
  Provider(const Cache &Kept, Analyzer &Compiler)
      : Kept(Kept), Compiler(Compiler) {}

  Words foldersFor(const SurveyedUnit &User) {
    Words Folders;
    for (const SurveyedUnit *Used : User.Uses) {
      const std::string Name = "modules/" + Used->digest();
      if (fs::exists(Kept.path(Name)) ||
          (Tried.insert(Used).second && make(*Used, Kept.path(Name)))) {
        Kept.touch(Name);
        Folders.push_back(Kept.path(Name));
      }
    }
    return Folders;
  }

private:
  /// The folder appears whole or not at all, since other compiles may look.
  bool make(const SurveyedUnit &Definer, const fs::path &Folder) {
    std::error_code Ignored;
    if (Folder.empty())
      return false;
    fs::create_directories(Folder.parent_path(), Ignored);
    const TemporaryDirectory Draft(Folder.parent_path());
    for (const std::string &Used : foldersFor(Definer))
      for (const fs::path &File : fs::directory_iterator(Used, Ignored))
        fs::create_hard_link(File, Draft.path() / File.filename(), Ignored);
    if (!Compiler.writeModules(Definer.Compile, Draft.path()))
      return false;
    fs::rename(Draft.path(), Folder, Ignored);
    return fs::exists(Folder);
  }

  const Cache &Kept;
  Analyzer &Compiler;
  std::set<const SurveyedUnit *> Tried;
};

} // namespace

void linkModules(std::vector<SurveyedUnit> &Units) {
  Linker Modules(Units);
  for (SurveyedUnit &Each : Units)
    Modules.link(Each);
}

Words provideModules(const SurveyedUnit &User, const Cache &Kept,
                     Analyzer &Compiler) {
  return Provider(Kept, Compiler).foldersFor(User);
}

} // namespace shingle::compiler
