include(../Layer.cmake)
shingle_runtime_layer(Execution
  Account.cpp Aggregator.cpp Auditor.cpp Batcher.cpp Bypass.cpp Consumer.cpp Execution.cpp
  Finalize.cpp Handover.cpp InnerPolls.cpp MatchedRequests.cpp PendingCall.cpp Precedent.cpp
  Producer.cpp Records.cpp Report.cpp RoundProbe.cpp Rounds.cpp SecondBuffers.cpp SiteWork.cpp
  StripInspector.cpp StripScheduler.cpp)
target_link_libraries(ShingleRuntimeExecution PRIVATE nlohmann_json::nlohmann_json)
