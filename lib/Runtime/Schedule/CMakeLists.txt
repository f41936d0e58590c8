add_library(ShingleSchedule STATIC
  Cycle.cpp Dependence.cpp Description.cpp Footprint.cpp IndexedAccess.cpp Lookahead.cpp Order.cpp
  Pacing.cpp Plan.cpp Route.cpp Segmentation.cpp Touches.cpp)
set_target_properties(ShingleSchedule PROPERTIES CXX_VISIBILITY_PRESET hidden)
# Clang warns of a deprecated call inside libstdc++ 12's stable_sort.
set_source_files_properties(Plan.cpp PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)
