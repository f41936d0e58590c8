include(../Layer.cmake)
shingle_runtime_layer(Transport
  CollectiveStream.cpp DirectStream.cpp MatchedStream.cpp NeighbourStream.cpp OrdinaryStream.cpp
  PeerStream.cpp RingStream.cpp ScanStream.cpp Transports.cpp TreeStream.cpp)
