// Joins the stages of lib/Profiler/Analysis into the commands of
// shingle-profile.
#include "Commands.h"

#include "Compiler/Command/CompileCommand.h"
#include "Profiler/Analysis/JobLog.h"
#include "Profiler/Analysis/Views.h"
#include "Profiler/Common/Spool.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Streams.h"
#include "Support/Units.h"
#include "Tuner/Eager/PingPong.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fnmatch.h>
#include <fstream>
#include <iostream>
#include <set>
#include <unistd.h>

namespace shingle::profile {
namespace {

namespace fs = std::filesystem;

/// A run writes to a spool of its own, which gets this name once it has ended.
constexpr const char *SpoolName = "spool";
constexpr const char *CommandFile = "command";

/// A Fortran source needs its own entry, since it cannot borrow the flags of C.
bool canSuggestFor(const fs::path &File, fs::path Database) {
  const auto Input = compiler::Argument::input(File);
  if (!Input.isSource() || !fs::exists(File))
    return false;
  if (fs::is_directory(Database))
    Database /= "compile_commands.json";
  return !Input.isFortran() ||
         (fs::exists(installedFile("lib/shingle/fortran.so")) &&
          readFile(Database).find(File.filename()) != std::string::npos);
}

/// The profile is worth having even where the rewriter fails.
void suggest(Profile &Job, const std::string &Database) try {
  // Only the files that matter are parsed, unless a call lies in a header.
  std::set<std::string> Files;
  for (const CallSite *Site : Job.byPotential())
    if (canSuggestFor(Site->Where.File, Database))
      Files.insert(Site->Where.File);
  if (Files.empty())
    return;
  Command Rewriter{{installedFile("bin/shingle-rewrite"), "--suggest", "--json",
                    "-p", Database}};
  if (std::ranges::none_of(Files, [](const std::string &File) {
        return compiler::Argument::input(File).isHeader();
      }))
    Rewriter.Arguments.insert(Rewriter.Arguments.end(), Files.begin(),
                              Files.end());
  const Completion Done = run(Rewriter);
  if (!Done.Output.empty())
    addSuggestions(Job, Done.Output);
  if (!Done.succeeded())
    throw Error(fmt::format("shingle-rewrite {}: {}", Done.describe(),
                            Done.Errors.substr(0, Done.Errors.find('\n'))));
} catch (const Error &Problem) {
  Job.Notes.push_back(
      fmt::format("suggestions may be missing: {}", Problem.what()));
}

double tcpSecondsPerByte(Profile &Job) try {
  return Job.TcpBytes > 0 ? measureTcpSecondsPerByte() : 0;
} catch (const Error &Problem) {
  Job.Notes.push_back(
      fmt::format("expected savings may be too high: {}", Problem.what()));
  return 0;
}

void report(const fs::path &Spool, const ReportOptions &Wanted, FILE *Screen) {
  Profile Job = merge(readSpool(Spool), debugInfoLocator());
  Job.Command = readFile(Spool / CommandFile);
  forecast(Job, tcpSecondsPerByte(Job));
  if (!Wanted.Database.empty())
    suggest(Job, Wanted.Database);
  Job.Advices =
      advise(Job, Wanted.EagerLimit ? EagerLimit{*Wanted.EagerLimit, "as given"}
                                    : guessEagerLimit(Job));
  const fs::path Out = Wanted.Out;
  writeFileAtomically(Out / "profile.json", toJson(Job));
  writeFileAtomically(Out / "report.html", toHtml(Job));
  if (!Wanted.Quiet)
    fmt::print(Screen, "\n{}\nWrote profile.json and report.html to {}\n",
               toText(Job), shellQuote(Out));
}

/// That of the latest run, whether or not it came to an end.
fs::path latestSpool(const fs::path &Out) {
  fs::path Latest;
  std::error_code Unreadable;
  for (const fs::path &Folder : fs::directory_iterator(Out, Unreadable))
    if (Folder.filename().string().starts_with(SpoolName) &&
        fs::exists(Folder / CommandFile) &&
        (Latest.empty() || fs::last_write_time(Folder / CommandFile) >
                               fs::last_write_time(Latest / CommandFile)))
      Latest = Folder;
  if (Latest.empty())
    throw Error(fmt::format("'{}' holds no profile", Out.string()));
  return Latest;
}

/// A run replaces the two reports and the spool of the run before.
void protectInputs(const JobOptions &Asked, const fs::path &Out) {
  for (const char *Name : {"profile.json", "report.html"}) {
    for (const std::string &Word : Asked.Launch)
      requireApart(Out / Name, Word.substr(Word.find('=') + 1),
                   "a file that the command names");
    requireApart(Out / Name, StandardInput, "standard input");
    requireApart(Out / Name, Asked.Log, "the job log");
  }
  if (!Asked.Log.empty() &&
      fs::weakly_canonical(fs::absolute(Asked.Log)).parent_path() ==
          fs::weakly_canonical(fs::absolute(Out / SpoolName)))
    throw Error("--log: the log cannot lie in the spool, which each run "
                "replaces");
}

/// After `--html *.log` the page is a log that is not among the inputs.
void protectLogs(const std::vector<std::string> &Logs, const fs::path &Page) {
  for (const std::string &Name : Logs)
    requireApart(Page, Name == "-" ? StandardInput : Name, "the job log");
  if (!fs::is_regular_file(Page))
    return;
  JobLog Other;
  std::ifstream Lines(Page);
  if (Other.read(Lines, Page) > 0)
    throw Error(
        fmt::format("writing '{}' would replace a job log", Page.string()));
}

} // namespace

int profileJob(const JobOptions &Asked, const ReportOptions &Wanted) {
  const std::string Settings = spoolSettings(Asked);
  protectInputs(Asked, Wanted.Out);
  const fs::path Kept = fs::path(Wanted.Out) / SpoolName;
  if (fs::exists(Kept) && !fs::exists(Kept / CommandFile))
    throw Error(
        fmt::format("'{}' is in the way; choose another --out", Kept.string()));
  const fs::path Spool =
      fmt::format("{}-{}-{}", Kept.string(), std::time(nullptr), getpid());
  createDirectory(Spool);
  writeFileAtomically(Spool / SettingsFile, Settings);
  writeFileAtomically(Spool / CommandFile, shellJoin(Asked.Launch));
  Completion Done;
  try {
    Done = runJob(Asked, Spool);
  } catch (const Error &) {
    fs::remove_all(Spool);
    throw;
  }
  if (!Done.succeeded())
    fmt::print(stderr, "shingle-profile: the job {}\n", Done.describe());
  report(Spool, Wanted, stderr);
  fs::remove_all(Kept);
  fs::rename(Spool, Kept);
  return Done.exitStatus();
}

int reportAgain(const ReportOptions &Wanted) {
  report(latestSpool(Wanted.Out), Wanted, stdout);
  return 0;
}

int listVariables(JobOptions Asked, const std::string &Pattern,
                  const std::string &Family) {
  // Ranks on other nodes can reach the working directory, but not our /tmp.
  const TemporaryDirectory Spool(
      Asked.Launch.empty() ? fs::temp_directory_path() : fs::current_path());
  if (Asked.Launch.empty())
    Asked.Launch = {eager::pingPongProgram(Family)};
  Asked.List = true;
  writeFileAtomically(Spool.path() / SettingsFile, spoolSettings(Asked));
  const Completion Done = runJob(Asked, Spool.path());
  const std::vector<RankRecord> Records = readSpool(Spool.path());
  const Profile Job = merge(Records, debugInfoLocator());
  if (Job.Ranks.empty())
    throw Error(fmt::format("{}\nThe command {}.\n{}", Job.Notes.front(),
                            Done.describe(), trim(Done.Errors)));

  std::vector<OfferedVariable> Offers = Records.back().Offers;
  std::erase_if(Offers, [&](const OfferedVariable &Each) {
    return fnmatch(('*' + Pattern + '*').c_str(), Each.Name.c_str(),
                   FNM_CASEFOLD) != 0;
  });
  std::ranges::sort(Offers, {}, &OfferedVariable::Name);
  fmt::print("{}\n\n{}", Job.Library, toText(Offers, !Pattern.empty()));
  return 0;
}

int summarise(const std::vector<std::string> &Logs, const std::string &Page,
              int64_t Weeks) {
  if (!Page.empty())
    protectLogs(Logs, Page);
  JobLog Log;
  std::vector<std::string> Barren;
  for (const std::string &Name : Logs) {
    std::ifstream File;
    if (Name != "-")
      File.open(Name);
    std::istream &Lines = Name == "-" ? std::cin : File;
    if (Log.read(Lines, Name) == 0)
      Barren.push_back(Name);
    if (!Lines.eof())
      throw Error(fmt::format("cannot read '{}': {}", Name, strerror(errno)));
  }
  if (Log.Weeks.empty())
    throw Error(Log.Skipped ? "no record can be read; the first is at " +
                                  Log.FirstSkipped
                            : "the log holds no job's record");
  for (const std::string &Name : Barren)
    fmt::print(stderr,
               "shingle-profile: warning: '{}' holds no job's record; if it is "
               "compressed, unpack it first\n",
               Name);
  while (Weeks > 0 && std::ssize(Log.Weeks) > Weeks)
    Log.Weeks.erase(Log.Weeks.begin());
  fmt::print("{}", toText(Log));
  if (!Page.empty())
    writeFileAtomically(Page, toHtml(Log));
  return 0;
}

} // namespace shingle::profile
