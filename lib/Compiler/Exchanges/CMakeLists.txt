add_library(ShingleExchanges STATIC
  ExchangeUnit.cpp FormExchange.cpp Kernels.cpp Liveness.cpp LoopNests.cpp StepFinder.cpp
  StoresByData.cpp Survey.cpp)
target_link_libraries(ShingleExchanges PUBLIC ShingleInspectors ShingleSites PRIVATE fmt::fmt)
target_precompile_headers(ShingleExchanges PRIVATE <algorithm> <functional> <map> <memory>
                          <optional> <set> <string> <variant> <vector>)
