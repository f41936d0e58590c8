add_library(ShingleTerms STATIC CPrinter.cpp FortranPrinter.cpp Key.cpp Term.cpp TripCount.cpp)
target_link_libraries(ShingleTerms PUBLIC ShingleIR PRIVATE fmt::fmt)
