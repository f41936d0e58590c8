# Needs no Clang, and little else: shingle-cc starts with it before every compile.
add_library(ShingleCommand STATIC
  CompileCommand.cpp DependencyFile.cpp FortranScan.cpp IncludeGraph.cpp Installation.cpp Scan.cpp
  Settings.cpp Unit.cpp)
target_link_libraries(ShingleCommand PUBLIC ShingleFiles)
