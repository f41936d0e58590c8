// What the fuzzers share. Each defines fuzz(), and states its properties with
// require().
#ifndef SHINGLE_TEST_FUZZER_H
#define SHINGLE_TEST_FUZZER_H

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace shingle {

void fuzz(const std::string &Input);

inline void require(bool Holds, const char *Property) {
  if (Holds)
    return;
  std::fprintf(stderr, "this input breaks the rule that %s\n", Property);
  std::abort();
}

} // namespace shingle

// NOLINTNEXTLINE(*-naming, misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  shingle::fuzz({Data, Data + Size});
  return 0;
}

#endif
