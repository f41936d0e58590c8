// The log of finished trials, by which a session resumes.
#ifndef SHINGLE_TUNING_JOURNAL_H
#define SHINGLE_TUNING_JOURNAL_H

#include "shingle/Tuning/Bench.h"

#include <deque>
#include <filesystem>

namespace shingle::tuning {

/// Answers the n-th request for a trial with the n-th outcome logged for it,
/// and runs and logs only those that it has no answer to.
class Journal : public Bench {
public:
  /// What must be the same for trials to be comparable, by its name in
  /// messages.
  using Identity = std::map<std::string, std::string>;

  /// Throws an Error if the log is damaged or has another identity, apart
  /// from the aspect \p Waived. A last line that was cut short is dropped.
  Journal(std::filesystem::path Path, const Identity &Own, Bench &Runner,
          const std::string &Waived = {});

  Outcome run(const Request &Trial) override;

private:
  void load(const Identity &Own, const std::string &Waived);

  std::filesystem::path Path;
  Bench &Runner;
  std::string UnwrittenHeader;
  std::map<std::string, std::deque<Outcome>> Logged;
};

} // namespace shingle::tuning

#endif
