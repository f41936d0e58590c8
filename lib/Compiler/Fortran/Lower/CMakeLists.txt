add_library(ShingleFortranLower STATIC
  Allocations.cpp Arguments.cpp Arrays.cpp Assignments.cpp Builder.cpp Calls.cpp Designators.cpp
  Dispatch.cpp Entities.cpp Expressions.cpp Intrinsics.cpp Jumps.cpp Libraries.cpp Loops.cpp
  Lowering.cpp Mpi.cpp Scopes.cpp Sections.cpp SiteNames.cpp Statements.cpp Syntax.cpp Threads.cpp
  Types.cpp Views.cpp)
target_link_libraries(ShingleFortranLower PUBLIC ShingleFortranSyntax ShingleTerms PRIVATE fmt::fmt)
