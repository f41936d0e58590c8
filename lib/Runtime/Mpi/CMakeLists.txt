include(../Layer.cmake)
shingle_runtime_layer(Mpi
  Buffer.cpp Call.cpp Fatal.cpp Flatten.cpp Layout.cpp Neighbours.cpp Progress.cpp Site.cpp)
