/// \file
/// Reads the three forms of a project.
#include "Compiler/Index/ProjectPath.h"

#include "Compiler/Index/Cache.h"
#include "Compiler/Index/Flags.h"
#include "Compiler/Index/Summary.h"
#include "Support/Error.h"

#include <nlohmann/json.hpp>

#include <dirent.h>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <sys/stat.h>

namespace fs = std::filesystem;

namespace shingle::compiler {
namespace {

constexpr char DatabaseName[] = "compile_commands.json";

bool isUnitName(std::string_view Name) {
  return isSourceName(Name) || isFortranName(Name);
}

/// Walks a tree before every compile, so it builds no path that it can avoid.
class SourceWalk {
public:
  using Visitor = std::function<void(const std::string &, std::string_view)>;

  explicit SourceWalk(Visitor Visit) : Visit(std::move(Visit)) {}

  void walk(const std::string &Folder) {
    const std::unique_ptr<DIR, int (*)(DIR *)> Listing(opendir(Folder.c_str()),
                                                       closedir);
    struct stat Status;
    if (!Listing || fstat(dirfd(Listing.get()), &Status) != 0 ||
        !Seen.emplace(Status.st_dev, Status.st_ino).second)
      return;
    std::set<std::string> Below;
    while (const dirent *Entry = readdir(Listing.get())) {
      const std::string_view Name = Entry->d_name;
      if (Name.starts_with('.') || Name == "CMakeFiles")
        continue;
      if (Entry->d_type != DT_DIR && isUnitName(Name))
        Visit(Folder, Name);
      else if (Entry->d_type != DT_REG)
        Below.emplace(Name);
    }
    for (const std::string &Name : Below)
      walk(Folder + "/" + Name);
  }

private:
  Visitor Visit;
  /// Symbolic links may lead to a folder twice.
  std::set<std::pair<dev_t, ino_t>> Seen;
};

std::set<std::string> sourcesInFolder(const std::string &Root) {
  std::set<std::string> Sources;
  SourceWalk([&](const std::string &Folder, std::string_view Name) {
    Sources.insert(realPath(Folder, std::string(Name)));
  }).walk(Root);
  return Sources;
}

/// A build may copy the sources to a folder of its own, and compile them there.
void dropOriginalsOfCopies(std::set<std::string> &Sources,
                           const std::string &Directory) {
  const std::string Here = realPath(Directory, ".");
  std::map<fs::path, std::string> Copies;
  for (const std::string &Each : Sources)
    if (fs::path(Each).parent_path() == Here)
      Copies[fs::path(Each).filename()] = Each;
  std::erase_if(Sources, [&](const std::string &Each) {
    const auto Copy = Copies.find(fs::path(Each).filename());
    return Copy != Copies.end() && Copy->second != Each &&
           fs::is_regular_file(Each) && fs::is_regular_file(Copy->second) &&
           readFile(Each) == readFile(Copy->second);
  });
}

std::set<std::string> sourcesOfTarget(const std::string &List) {
  std::set<std::string> Sources;
  std::istringstream Lines(readFile(List));
  std::string Folder;
  getline(Lines, Folder);
  // CMake looks for a relative path in the target's build folder too.
  const std::string Built = fs::path(List).parent_path() / "../..";
  for (std::string Line; getline(Lines, Line);)
    if (isUnitName(Line)) {
      std::error_code Ignored;
      const std::string Path = realPath(Folder, Line);
      Sources.insert(fs::exists(Path, Ignored) ? Path : realPath(Built, Line));
    }
  return Sources;
}

std::optional<Unit> readEntry(const nlohmann::json &Entry,
                              const std::string &Database) {
  const std::string Directory = realPath(fs::path(Database).parent_path(),
                                         Entry.at("directory")),
                    File = Entry.at("file");
  const Words Line =
      Entry.contains("arguments")
          ? Entry.at("arguments").get<Words>()
          : splitResponseFile(Entry.at("command").get<std::string>());
  std::error_code Ignored;
  if (!fs::is_directory(Directory, Ignored))
    return std::nullopt;
  if (std::optional<Unit> Made = makeUnit(Directory, Line, File))
    return Made;
  // The build may yet generate it.
  if (isUnitName(File) && !fs::exists(realPath(Directory, File), Ignored))
    return Unit{Directory, {}, Argument::input(File)};
  return std::nullopt;
}

std::vector<Unit> unitsInDatabase(const std::string &Path) {
  const std::string Problem = "'" + Path + "' is not a compilation database: ";
  std::vector<Unit> Units;
  try {
    const auto Entries = nlohmann::json::parse(readFile(Path));
    if (!Entries.is_array())
      throw Error(Problem + "expected an array of commands");
    for (const nlohmann::json &Entry : Entries)
      if (auto Made = readEntry(Entry, Path); Made && !Made->Source.isHeader())
        Units.push_back(std::move(*Made));
  } catch (const nlohmann::json::exception &Failure) {
    // It opens with the library's own name for the error, in brackets.
    const std::string Message = Failure.what();
    throw Error(Problem + Message.substr(Message.find(' ') + 1));
  }
  return Units;
}

} // namespace

ProjectPath ProjectPath::locate(const std::string &Typed) {
  std::error_code Failure;
  const fs::path Real = fs::canonical(Typed, Failure);
  if (Failure)
    throw Error("cannot find the project '" + Typed +
                "': " + Failure.message() +
                "; name a folder of sources, or a " + DatabaseName);
  if (!fs::is_directory(Real))
    return {Real.extension() == ".sources" ? Kind::Target : Kind::Database,
            Real};
  if (fs::exists(Real / DatabaseName, Failure))
    return {Kind::Database, fs::canonical(Real / DatabaseName)};
  return {Kind::Folder, Real};
}

std::string ProjectPath::fingerprint() const {
  if (Form != Kind::Folder)
    return fingerprintFiles({Path});
  // A sum, since a folder's order may change when objects are written to it.
  size_t Sum = 0;
  const std::hash<std::string_view> Hash;
  SourceWalk([&](const std::string &Folder, std::string_view Name) {
    Sum += (Hash(Folder) | 1) * Hash(Name);
  }).walk(Path);
  return std::to_string(Sum);
}

std::vector<Unit> ProjectPath::units(const Unit &Model) const {
  std::vector<Unit> Units;
  if (Form == Kind::Database) {
    Units = unitsInDatabase(Path);
  } else {
    std::set<std::string> Sources =
        Form == Kind::Folder ? sourcesInFolder(Path) : sourcesOfTarget(Path);
    if (Form == Kind::Folder)
      dropOriginalsOfCopies(Sources, Model.Directory);
    for (const std::string &Source : Sources)
      if (Model.Source.isFortran() || !isPreprocessed(Source))
        Units.push_back(borrowFlags(Model, Source));
  }
  std::erase_if(Units, [&](const Unit &Each) {
    return Each.Source.isFortran() != Model.Source.isFortran();
  });
  return Units;
}

/// GCC and Clang both begin with a line marker, such as `# 1 "a.c"`.
bool isPreprocessed(const std::string &Path) {
  std::string Start(5, '\0');
  if (std::error_code Ignored; fs::is_regular_file(Path, Ignored))
    std::ifstream(Path).read(Start.data(), std::ssize(Start));
  return Start == "# 0 \"" || Start == "# 1 \"";
}

} // namespace shingle::compiler
