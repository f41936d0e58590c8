add_library(ShingleFortranSyntax STATIC Dump.cpp Sources.cpp)
