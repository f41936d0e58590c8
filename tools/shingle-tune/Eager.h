// `shingle-tune eager`, which finds the MPI library's best eager limit.
#ifndef SHINGLE_TUNE_EAGER_H
#define SHINGLE_TUNE_EAGER_H

namespace shingle {

/// Takes the arguments from "eager" on. Throws an Error.
int eagerMain(int Argc, char **Argv);

} // namespace shingle

#endif
