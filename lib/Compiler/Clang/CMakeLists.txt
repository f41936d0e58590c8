add_library(ShingleClangFrontEnd STATIC
  Addresses.cpp AlgorithmModels.cpp BlasModels.cpp BuildConditions.cpp Callbacks.cpp
  ClangExchanges.cpp FrozenValues.cpp ClangFrontEnd.cpp Conditionals.cpp Constants.cpp ContainerModels.cpp
  Editing.cpp Entities.cpp Families.cpp Interior.cpp LibraryModels.cpp LoopHeaders.cpp
  LowerCalls.cpp LowerExpressions.cpp LowerObjects.cpp LowerStatements.cpp LowerThreads.cpp
  Lowering.cpp ModelBuilder.cpp Placement.cpp PragmaHandler.cpp Properties.cpp RecordLayouts.cpp
  Scope.cpp SelfContained.cpp SiteNames.cpp Source.cpp StandIns.cpp Survey.cpp Syntax.cpp
  SystemModels.cpp TranslationUnit.cpp VariableUses.cpp
  Algorithms.cpp Captures.cpp PlaceOfCopy.cpp)
target_link_libraries(ShingleClangFrontEnd PUBLIC ShingleRewrite ShingleClang)
