// What shingle-profile can be asked to do. Each gives an exit status, or throws
// an Error.
#ifndef SHINGLE_PROFILE_COMMANDS_H
#define SHINGLE_PROFILE_COMMANDS_H

#include "Job.h"

namespace shingle::profile {

struct ReportOptions {
  std::string Out = "shingle-profile";
  std::string Database;
  std::optional<int64_t> EagerLimit;
  bool Quiet = false;
};

/// Gives the job's status.
int profileJob(const JobOptions &Asked, const ReportOptions &Wanted);

/// Reports again on a run whose spool is in the output folder.
int reportAgain(const ReportOptions &Wanted);

/// Without a launch command, asks the MPI of \p Family.
int listVariables(JobOptions Asked, const std::string &Pattern,
                  const std::string &Family);

int summarise(const std::vector<std::string> &Logs, const std::string &Page,
              int64_t Weeks);

} // namespace shingle::profile

#endif
