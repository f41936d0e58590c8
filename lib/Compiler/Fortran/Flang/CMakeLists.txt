add_library(ShingleFortranReader STATIC
  Actions.cpp Calls.cpp Constructs.cpp Entities.cpp Expressions.cpp Folded.cpp Parts.cpp
  Places.cpp Reader.cpp Units.cpp)
target_link_libraries(ShingleFortranReader
  PUBLIC ShingleFortranSyntax PRIVATE ShingleFortranModules ShingleFiles ShingleFlang)
# Flang's headers are not valid C++20. To optimise their templates would take minutes, and save
# little: the time goes to Flang's own libraries.
set_target_properties(ShingleFortranReader PROPERTIES CXX_STANDARD 17)
target_compile_options(ShingleFortranReader PRIVATE -O0)
