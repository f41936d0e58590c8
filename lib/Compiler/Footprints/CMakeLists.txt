add_library(ShingleFootprints STATIC
  Callees.cpp Coalescing.cpp Describe.cpp Dump.cpp Footprints.cpp Indexing.cpp Promises.cpp StaleLoads.cpp
  Subscripts.cpp)
target_link_libraries(ShingleFootprints PUBLIC ShingleDependences PRIVATE fmt::fmt)
