add_library(ShingleEffects STATIC
  Accessors.cpp Addressing.cpp Calls.cpp Containers.cpp ControlFlow.cpp Directives.cpp Dump.cpp
  Evaluate.cpp Expressions.cpp ExternalCalls.cpp FindEffects.cpp HeaderMotion.cpp Induction.cpp
  Integers.cpp Iteration.cpp Lifetimes.cpp Loops.cpp Machine.cpp Memory.cpp Models.cpp MpiCalls.cpp
  Operators.cpp Recorder.cpp ScalarTracker.cpp Schedules.cpp Sections.cpp Statements.cpp
  StoreHistory.cpp Value.cpp Variables.cpp InspectedCalls.cpp)
target_link_libraries(ShingleEffects PUBLIC ShingleTerms PRIVATE fmt::fmt)
