add_library(ShingleSites STATIC
  CallSearch.cpp Candidates.cpp Consumers.cpp Dump.cpp FormSites.cpp Grouping.cpp Missing.cpp
  Nests.cpp Producers.cpp RankDivergence.cpp SiteBuilder.cpp SiteTable.cpp StripMining.cpp
  Threads.cpp Verdicts.cpp WorkBuilder.cpp
  RequestFinder.cpp Requests.cpp WaitGroups.cpp)
target_link_libraries(ShingleSites PUBLIC ShingleFootprints PRIVATE fmt::fmt)
