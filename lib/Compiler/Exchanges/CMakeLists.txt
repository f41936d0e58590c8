add_library(ShingleExchanges STATIC
  BackEdge.cpp Delimiter.cpp ExchangeUnit.cpp FormExchange.cpp Kernels.cpp Liveness.cpp
  LoopNests.cpp SiteText.cpp StepFinder.cpp StoresByData.cpp StreamCallees.cpp Survey.cpp)
target_link_libraries(ShingleExchanges PUBLIC ShingleInspectors ShingleSites PRIVATE fmt::fmt)
