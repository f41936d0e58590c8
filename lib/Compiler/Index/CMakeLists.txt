# Needs no Clang: shingle-cc consults it before every compile of a project.
add_library(ShingleIndex STATIC
  Cache.cpp CallGraph.cpp Flags.cpp FortranIdentifiers.cpp Identifiers.cpp Index.cpp Json.cpp
  Lookup.cpp ModuleFiles.cpp Planning.cpp ProjectPath.cpp Stamps.cpp Summary.cpp Survey.cpp)
target_link_libraries(ShingleIndex PUBLIC ShingleCommand PRIVATE nlohmann_json::nlohmann_json)
