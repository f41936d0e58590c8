add_library(ShingleExchanges STATIC
  ExchangeUnit.cpp FormExchange.cpp Kernels.cpp Liveness.cpp LoopNests.cpp StepFinder.cpp
  StoresByData.cpp StreamCallees.cpp Survey.cpp)
target_link_libraries(ShingleExchanges PUBLIC ShingleInspectors ShingleSites PRIVATE fmt::fmt)
