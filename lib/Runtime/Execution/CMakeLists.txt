include(../Layer.cmake)
shingle_runtime_layer(Execution
  Account.cpp Aggregator.cpp Auditor.cpp Batcher.cpp Bypass.cpp Consumer.cpp Execution.cpp
  Finalize.cpp PendingCall.cpp Precedent.cpp Producer.cpp Records.cpp Report.cpp SiteWork.cpp
  StripScheduler.cpp StripInspector.cpp Handover.cpp)
target_link_libraries(ShingleRuntimeExecution PRIVATE nlohmann_json::nlohmann_json)
