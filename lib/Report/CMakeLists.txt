add_library(ShingleReport STATIC Charts.cpp Page.cpp Table.cpp)
target_link_libraries(ShingleReport PUBLIC ShingleUnits PRIVATE fmt::fmt)
