add_library(ShingleInspectors STATIC
  Calls.cpp InspectorSet.cpp Lookups.cpp Messages.cpp Objects.cpp Shapes.cpp Slice.cpp Statements.cpp
  Steps.cpp Translation.cpp Unordered.cpp Values.cpp)
target_link_libraries(ShingleInspectors PUBLIC ShingleIR ShingleInspectorCode)
