add_library(ShingleFortranEmit STATIC
  ArrayStatements.cpp Binding.cpp Dialect.cpp Directives.cpp Editable.cpp Edits.cpp Emit.cpp
  Folding.cpp FrontEnd.cpp Loops.cpp Panels.cpp Patches.cpp Probes.cpp Rendering.cpp
  Respelling.cpp SourceLines.cpp Tree.cpp VectorMath.cpp Wording.cpp)
target_link_libraries(ShingleFortranEmit PUBLIC ShingleFortranLower ShingleRewrite
                                         PRIVATE ShingleUnits fmt::fmt)
