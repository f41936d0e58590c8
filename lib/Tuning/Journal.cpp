// The JSON that the tuner reads: its own log, one object a line, and the
// runtime's report.
#include "shingle/Tuning/Journal.h"

#include "shingle/Support/Error.h"
#include "shingle/Support/Files.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <sstream>
#include <utility>

namespace shingle::tuning {

using Json = nlohmann::json;

NLOHMANN_JSON_SERIALIZE_ENUM(Status, {{Status::Failed, "failed"},
                                      {Status::Ok, "ok"},
                                      {Status::TimedOut, "timed out"},
                                      {Status::Rejected, "rejected"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Target, Site, Place, Ranks, MessageBytes,
                                   Whole, Seconds, CallSeconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, State, Value, RunSeconds,
                                   SpentSeconds, Problem, LastWords, Warning,
                                   Targets)

namespace {

constexpr int Format = 1;

std::string line(const Json &Value) {
  return Value.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

double meanOverRanks(const Json &Row, const char *Key) {
  return Row.at(Key).get<double>() / Row.at("reporters").get<double>();
}

Json key(const Request &Trial) {
  return {{"purpose", name(Trial.For)},
          {"series", Trial.Series},
          {"candidate", Json::parse(Trial.Candidate.serialize())}};
}

} // namespace

const char *name(Purpose For) {
  return std::array{"warm-up", "survey", "search", "final", "check"}.at(
      static_cast<size_t>(For));
}

const char *name(Status State) {
  return std::array{"ok", "failed", "timed out", "rejected"}.at(
      static_cast<size_t>(State));
}

std::vector<Target> readTargets(const std::string &Report) {
  std::vector<Target> Targets;
  try {
    const Json Root = Json::parse(Report);
    for (const Json &Site : Root.at("sites"))
      for (const Json &Row : Site.at("rows"))
        Targets.push_back(
            {.Site = Site.value("match", Site.at("name").get<std::string>()),
             .Place = fmt::format("{}:{}", Site.at("file").get<std::string>(),
                                  Site.at("line").get<int>()),
             .Ranks = Row.at("ranks"),
             .MessageBytes = Row.at("message_bytes"),
             .Whole = Site.value("whole", false),
             .Seconds = meanOverRanks(Row, "seconds"),
             .CallSeconds = meanOverRanks(Row, "call_seconds")});
  } catch (const Json::exception &Fault) {
    throw Error(
        fmt::format("the program's report cannot be read: {}", Fault.what()));
  }
  return Targets;
}

Journal::Journal(std::filesystem::path Path, const Identity &Own, Bench &Runner,
                 const std::string &Waived)
    : Path(std::move(Path)), Runner(Runner),
      UnwrittenHeader(line({{"format", Format}, {"identity", Own}})) {
  if (std::filesystem::exists(this->Path))
    load(Own, Waived);
}

void Journal::load(const Identity &Own, const std::string &Waived) {
  std::string Content = readFile(Path);
  Content.resize(Content.rfind('\n') + 1);
  auto Refuse = [&](const std::string &Why) {
    throw Error(fmt::format("cannot resume from '{}': {}; use another --out, "
                            "or --fresh to start again",
                            Path.string(), Why));
  };
  std::istringstream Lines(Content);
  int Number = 0;
  for (std::string Line; getline(Lines, Line);) {
    ++Number;
    if (Line.find_first_not_of(" \t\r") == std::string::npos)
      continue;
    try {
      const Json Record = Json::parse(Line);
      if (UnwrittenHeader.empty()) {
        Outcome Result = Record.at("outcome");
        Result.Recalled = true;
        Logged[line(Record.at("trial"))].push_back(Result);
        continue;
      }
      if (Record.at("format") != Format)
        Refuse("it has another format");
      for (const auto &[Aspect, Value] : Own)
        if (Aspect != Waived &&
            line(Record.at("identity").at(Aspect)) != line(Value))
          Refuse("its trials are of another " + Aspect);
      UnwrittenHeader.clear();
    } catch (const Json::exception &) {
      Refuse(fmt::format("line {} is damaged", Number));
    }
  }
  std::filesystem::resize_file(Path, Content.size());
}

Outcome Journal::run(const Request &Trial) {
  Json Key = key(Trial);
  if (auto &Answers = Logged[line(Key)]; !Answers.empty()) {
    Outcome Result = std::move(Answers.front());
    Answers.pop_front();
    return Result;
  }
  Outcome Result = Runner.run(Trial);
  if (Result.State == Status::Ok || !Trial.Essential)
    appendToFile(Path, std::exchange(UnwrittenHeader, {}) +
                           line({{"trial", Key}, {"outcome", Result}}));
  return Result;
}

} // namespace shingle::tuning
