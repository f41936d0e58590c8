/// \file
/// A stamp holds the object, its source and the part that it was compiled with.
#include "Compiler/Index/Stamps.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace fs = std::filesystem;

namespace shingle::compiler {
namespace {

/// shingle_overlap() declares this name.
constexpr char SharedName[] = "stamp";

enum StampField : size_t { StampObject, StampSource, StampPart, StampFields };

/// Follows the fields of an outdated object that a site needs.
constexpr char Needed[] = "needed";

std::string nameFor(const std::string &Object) {
  return "stamps/" + digest({Object});
}

/// Ninja would repeat a compile during which one of its inputs was written.
/// It takes a time of zero for a missing file.
void backdate(const std::string &Path) {
  const timespec Times[] = {{0, UTIME_OMIT}, {1'000'000'000, 0}};
  utimensat(AT_FDCWD, Path.c_str(), Times, 0);
}

/// Whether no compile can still be at work on the object of this stamp.
bool isAbandoned(const std::string &Path) {
  constexpr time_t Day = time_t{24} * 60 * 60;
  struct stat Status;
  return stat(Path.c_str(), &Status) == 0 &&
         Status.st_ctime + Day < time(nullptr);
}

} // namespace

std::optional<std::string> Stamps::provideShared() const {
  std::string Path = Kept.path(SharedName);
  if (std::error_code Ignored; !fs::exists(Path, Ignored)) {
    if (!Kept.store(SharedName, {}))
      return std::nullopt;
    backdate(Path);
  }
  return Path;
}

std::optional<std::string> Stamps::record(const std::string &Object,
                                          const std::string &Source,
                                          const std::string &Part) const {
  const std::string Name = nameFor(Object);
  if (!Kept.store(Name, {Object, Source, Part}))
    return std::nullopt;
  backdate(Kept.path(Name));
  return Shared ? provideShared() : Kept.path(Name);
}

void Stamps::outdate(const Summary *Old, const Summary &New) const {
  for (const std::string &Name : Kept.list("stamps")) {
    std::optional<Words> Fields = Kept.load(Name);
    if (!Fields || Fields->size() < StampFields) {
      // The build takes a missing stamp for a new one.
      Kept.remove(Name);
      continue;
    }
    if (std::error_code Ignored; !fs::exists((*Fields)[StampObject], Ignored)) {
      if (isAbandoned(Kept.path(Name)))
        Kept.remove(Name);
      continue;
    }
    const std::string &Source = (*Fields)[StampSource];
    const Summary::Role *Now = New.find(Source),
                        *Before = Old ? Old->find(Source) : nullptr;
    // Only a change counts. Summaries for other flags may disagree for good.
    if (!Now || (Before && Before->Part == Now->Part) ||
        (Now->Part == (*Fields)[StampPart] && Fields->size() == StampFields))
      continue;
    Fields->resize(StampFields);
    if (!Now->Part.empty() && Now->Part != (*Fields)[StampPart])
      Fields->emplace_back(Needed);
    Kept.store(Name, *Fields);
    Kept.touch(Name);
    if (Shared && provideShared())
      Kept.touch(SharedName);
  }
}

std::optional<std::string>
Stamps::outdatedSource(const std::string &Object) const {
  const std::string Name = nameFor(Object);
  const std::optional<Words> Fields = Kept.load(Name);
  std::error_code Ignored;
  if (!Fields || Fields->size() <= StampFields ||
      fs::last_write_time(Object, Ignored) >
          fs::last_write_time(Kept.path(Name), Ignored))
    return std::nullopt;
  return (*Fields)[StampSource];
}

} // namespace shingle::compiler
