include(../Layer.cmake)
shingle_runtime_layer(Exchange
  Budget.cpp ConflictAudit.cpp Governor.cpp Kernel.cpp NestPlanner.cpp Planner.cpp Precedence.cpp
  Prefetch.cpp Task.cpp)
