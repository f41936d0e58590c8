add_library(ShingleEffects STATIC
  Accessors.cpp Addressing.cpp Calls.cpp Containers.cpp ControlFlow.cpp Diagnostics.cpp
  Directives.cpp Dump.cpp Evaluate.cpp Expressions.cpp ExternalCalls.cpp FindEffects.cpp
  Formulas.cpp HeaderMotion.cpp
  Induction.cpp InspectedCalls.cpp Integers.cpp Iteration.cpp Lifetimes.cpp Loops.cpp Machine.cpp
  Memory.cpp Models.cpp MpiCalls.cpp Operators.cpp Panels.cpp Passes.cpp Recorder.cpp
  ScalarTracker.cpp Schedules.cpp Sections.cpp SmallCalls.cpp Statements.cpp StoreHistory.cpp
  Switches.cpp TeamInputs.cpp Teams.cpp Value.cpp Variables.cpp)
target_link_libraries(ShingleEffects PUBLIC ShingleTerms PRIVATE fmt::fmt)
