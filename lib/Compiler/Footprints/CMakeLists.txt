add_library(ShingleFootprints STATIC
  Coalescing.cpp Describe.cpp Dump.cpp Footprints.cpp StaleLoads.cpp
  Callees.cpp Indexing.cpp)
target_link_libraries(ShingleFootprints PUBLIC ShingleDependences PRIVATE fmt::fmt)
