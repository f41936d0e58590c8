add_library(ShingleSites STATIC
  Bookkeeping.cpp CallSearch.cpp Candidates.cpp Consumers.cpp Dump.cpp FormSites.cpp Fusion.cpp
  Grouping.cpp Handover.cpp Hoisting.cpp Interchange.cpp Missing.cpp Nests.cpp Phases.cpp
  Producers.cpp RankDivergence.cpp RequestFinder.cpp Requests.cpp Rounds.cpp SiteBuilder.cpp
  SiteTable.cpp StripMining.cpp Threads.cpp Verdicts.cpp WaitGroups.cpp WorkBuilder.cpp)
target_link_libraries(ShingleSites PUBLIC ShingleFootprints PRIVATE fmt::fmt)
