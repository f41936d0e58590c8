add_library(ShingleModel STATIC
  Describe.cpp Footprints.cpp Operation.cpp Pragma.cpp Term.cpp)
