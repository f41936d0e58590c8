add_library(ShingleIR STATIC
  Dump.cpp KnownFunctions.cpp Module.cpp Pragma.cpp Queries.cpp Store.cpp)
target_link_libraries(ShingleIR PRIVATE ShingleUnits fmt::fmt nlohmann_json::nlohmann_json)
# Clang warns of a deprecated call inside libstdc++ 12's stable_sort.
set_source_files_properties(Store.cpp PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)
