add_library(ShingleDependences STATIC Dependences.cpp Legality.cpp Pipelining.cpp Reductions.cpp)
target_link_libraries(ShingleDependences PUBLIC ShingleEffects)
