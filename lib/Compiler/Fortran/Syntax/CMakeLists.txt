add_library(ShingleFortranSyntax STATIC Sources.cpp)
