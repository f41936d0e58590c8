add_library(ShingleFortranExchanges STATIC
  Addresses.cpp FrontEnd.cpp Homes.cpp Interior.cpp Kernels.cpp Nests.cpp Sites.cpp Table.cpp TimeLoops.cpp)
target_link_libraries(ShingleFortranExchanges PUBLIC ShingleFortranEmit
                                              PRIVATE ShingleUnits fmt::fmt)
