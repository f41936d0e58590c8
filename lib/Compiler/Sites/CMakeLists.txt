add_library(ShingleSites STATIC
  CallSearch.cpp Candidates.cpp Consumers.cpp Dump.cpp FormSites.cpp Grouping.cpp Missing.cpp
  Nests.cpp Producers.cpp RankDivergence.cpp SiteBuilder.cpp SiteTable.cpp StripMining.cpp
  Threads.cpp Verdicts.cpp WorkBuilder.cpp Bookkeeping.cpp Handover.cpp)
target_link_libraries(ShingleSites PUBLIC ShingleFootprints PRIVATE fmt::fmt)
