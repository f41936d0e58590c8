add_library(ShingleTerms STATIC CPrinter.cpp FortranPrinter.cpp Key.cpp Term.cpp TripCount.cpp)
target_link_libraries(ShingleTerms PUBLIC ShingleIR PRIVATE fmt::fmt)
# It uses the opcodes' names unqualified, and one of those is also a type's.
set_source_files_properties(FortranPrinter.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
