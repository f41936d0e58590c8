/// \file
/// Chooses the summary that suits a command's flags, and keeps it current.
#include "Compiler/Index/Index.h"

#include "Compiler/Index/Flags.h"
#include "Compiler/Index/Json.h"
#include "Compiler/Index/Planning.h"

#include <algorithm>
#include <sys/stat.h>

namespace fs = std::filesystem;

namespace shingle::compiler {
namespace {

constexpr size_t MaxSummaries = 32;

std::string sourceOf(const Unit &Compile) {
  return realPath(Compile.Directory, Compile.Source.Value);
}

bool isTarget(const ProjectPath &Where) {
  return Where.Form == ProjectPath::Kind::Target;
}

Cache cacheFor(const ProjectPath &Where) {
  return isTarget(Where) ? Cache(fs::path(Where.Path).parent_path())
                         : Cache::forUser(Where.Path);
}

/// Whether one of \p Paths has changed since \p Start, and so perhaps after it
/// was read. A time in the future comes from a file server's clock.
bool changedSince(const Words &Paths, const timespec &Start) {
  const time_t Now = time(nullptr);
  return std::ranges::any_of(Paths, [&](const std::string &Path) {
    struct stat Status;
    return stat(Path.c_str(), &Status) == 0 && Status.st_ctime <= Now &&
           std::pair(Status.st_ctim.tv_sec, Status.st_ctim.tv_nsec) >=
               std::pair(Start.tv_sec, Start.tv_nsec);
  });
}

} // namespace

/// Puts off the survey until a site calls into another file.
class Index::View : public Project {
public:
  View(Index &Owner, std::string Source)
      : Owner(Owner), Source(std::move(Source)) {}

  std::vector<const FunctionOutline *> find(const CallTarget &Called) override {
    // No exception may pass through Clang, which is the caller.
    try {
      if (!Answers)
        Answers.emplace(Owner.parses(), Source);
      return Answers->find(Called);
    } catch (const std::runtime_error &) {
      return {};
    }
  }

  Index &Owner;
  const std::string Source;
  std::optional<Lookup> Answers;
};

Index::Index(ProjectPath Located, std::vector<Unit> Units, Analyzer &Clang,
             const Installation &Tree)
    : Where(std::move(Located)), Present(std::move(Units)), Clang(Clang),
      Kept(cacheFor(Where)), Objects(Kept, isTarget(Where)),
      Version(SHINGLE_VERSION +
              fingerprintFiles({Tree.Root / "lib/shingle/shingle-cc-marked",
                                Tree.Root / "lib/shingle/fortran.so"})) {
  update();
  for (const Unit &Each : Present)
    if (!roleOf(Each) && (Present.size() > 1 || bearsOnSites(Each)))
      Outsiders.push_back(Each);
  if (!Outsiders.empty()) {
    Parses.reset();
    update();
  }
}

Index::~Index() = default;

/// No other command knows of an outsider, so no other unit's site calls it. It
/// is worth a summary of its own only for one of these reasons.
bool Index::bearsOnSites(const Unit &Outsider) const {
  const ProjectSurvey Alone({Outsider});
  const SurveyedUnit &Its = Alone.units().front();
  // A unity build compiles files that include the project's sources.
  return Its.Marked || Its.makesRequests() ||
         std::ranges::any_of(Its.Files, [&](const SourceFile *File) {
           return Current.find(File->Path) != nullptr;
         });
}

/// Opens the names of the summaries that may suit this command.
std::string Index::key() const {
  std::set<std::string> Fields;
  if (Where.Form != ProjectPath::Kind::Database)
    for (const Unit &Each : Present)
      Fields.insert(flagsDigest(Each));
  if (Present.front().Source.isFortran())
    Fields.emplace("fortran");
  for (const Unit &Each : Outsiders)
    Fields.insert(sourceOf(Each) + flagsDigest(Each));
  return "summaries/" + digest({Fields.begin(), Fields.end()}) + "-";
}

std::optional<Index::Stored> Index::load() const {
  const std::string Key = key();
  for (const std::string &Name : Kept.list("summaries")) {
    if (!Name.starts_with(Key))
      continue;
    auto Known = Summary::decode(Kept.load(Name).value_or(Words()));
    if (Known && Name == Key + Known->variantOf(Present.front()))
      return Stored{Name, std::move(*Known)};
  }
  return std::nullopt;
}

bool Index::isCurrent(const Summary &Known) const {
  return Known.Fingerprint ==
         digest({Version, Where.fingerprint(), fingerprintFiles(Known.Paths)});
}

void Index::update() {
  std::optional<Stored> Known = load();
  if (!Known || !isCurrent(Known->Contents)) {
    const auto Lock = Kept.lock();
    // Another compile may have done the work meanwhile.
    Known = load();
    if (!Known || !isCurrent(Known->Contents))
      return rebuild(Known);
  }
  Current = std::move(Known->Contents);
}

void Index::rebuild(const std::optional<Stored> &Old) {
  timespec Start;
  clock_gettime(CLOCK_REALTIME_COARSE, &Start);
  const std::string Listing = Where.fingerprint();
  Current = plan(parses(), /*WithDeciders=*/!isTarget(Where));
  Current.Model = Present.front();
  if (Where.Form == ProjectPath::Kind::Database && Outsiders.empty())
    Current.Macros.clear();
  Current.Fingerprint =
      digest({Version, Listing, fingerprintFiles(Current.Paths)});
  if (changedSince(Current.Paths, Start))
    Current.Fingerprint.clear();

  // Before the summary, or an interruption would lose the change.
  Objects.outdate(Old ? &Old->Contents : nullptr, Current);
  const std::string Name = key() + Current.variantOf(Current.Model);
  Kept.store(Name, Current.encode());
  if (Old && Old->Name != Name)
    Kept.remove(Old->Name);
  Kept.prune("summaries", MaxSummaries);
  parses().prune();
}

Analyses &Index::parses() {
  if (Parses)
    return *Parses;
  std::vector<Unit> Units = Where.units(Present.front());
  if (Where.Form != ProjectPath::Kind::Database) {
    std::map<std::string, const Unit *> Own;
    for (const Unit &Each : Present)
      Own[sourceOf(Each)] = &Each;
    for (Unit &Each : Units)
      if (const auto Found = Own.find(Each.Source.Value); Found != Own.end()) {
        Each = borrowFlags(*Found->second, Found->first);
        Each.Source.Language = Found->second->Source.Language;
      }
  }
  Units.insert(Units.end(), Outsiders.begin(), Outsiders.end());
  Parses = std::make_unique<Analyses>(std::move(Units), Kept, Clang, Version);
  return *Parses;
}

const Summary::Role *Index::roleOf(const Unit &Compile) const {
  return Current.find(sourceOf(Compile));
}

bool Index::contributes(const Unit &Compile) const {
  const Summary::Role *Role = roleOf(Compile);
  return Role && !Role->Part.empty();
}

Contribution Index::wanted() const {
  return contributionFromJson(Current.Wanted).value_or(Contribution());
}

Project &Index::othersFor(const Unit &Compile) {
  return *(Views[sourceOf(Compile)] =
               std::make_unique<View>(*this, sourceOf(Compile)));
}

Words Index::modulesFor(const Unit &Compile) {
  if (Compile.Source.isFortran())
    for (const SurveyedUnit &Each : parses().survey().units())
      if (Each.source().Path == sourceOf(Compile))
        return parses().withModules(Each).ModuleFolders;
  return {};
}

Words Index::record(const Unit &Compile, const std::string &Object) const {
  const std::string Source = sourceOf(Compile);
  const Summary::Role *Role = Current.find(Source);
  std::set<std::string> Files;
  if (Role)
    for (const std::string &Path : Current.decidersOf(*Role))
      Files.insert(Path);
  if (const auto Used = Views.find(Source);
      Used != Views.end() && Used->second->Answers)
    for (const SurveyedUnit *Each : Used->second->Answers->consulted())
      for (const SourceFile *File : Each->Files)
        Files.insert(File->Path);
  Files.erase(Source);
  if (!Object.empty())
    if (const auto Stamp = Objects.record(realPath(Compile.Directory, Object),
                                          Source, Role ? Role->Part : ""))
      Files.insert(*Stamp);
  return {Files.begin(), Files.end()};
}

void Index::refresh(const ProjectPath &Where, Analyzer &Clang,
                    const Installation &Tree) {
  const Cache Kept = cacheFor(Where);
  if (isTarget(Where))
    Stamps(Kept, /*Shared=*/true).provideShared();
  for (const std::string &Name : Kept.list("summaries")) {
    const auto Known = Summary::decode(Kept.load(Name).value_or(Words()));
    if (std::error_code Ignored;
        Known && fs::is_directory(Known->Model.Directory, Ignored))
      const Index Updated(Where, {Known->Model}, Clang, Tree);
  }
}

Words Index::findOutdated(const ProjectPath &Where, const Words &Objects) {
  const Cache Kept = cacheFor(Where);
  const Stamps Known(Kept, isTarget(Where));
  Words Sources;
  for (const std::string &Object : Objects)
    if (auto Source =
            Known.outdatedSource(realPath(fs::current_path(), Object)))
      Sources.push_back(std::move(*Source));
  return Sources;
}

} // namespace shingle::compiler
