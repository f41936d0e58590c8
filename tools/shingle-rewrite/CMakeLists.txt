if(NOT SHINGLE_COMPILER)
  return()
endif()

add_executable(shingle-rewrite Findings.cpp Main.cpp Options.cpp)
target_link_libraries(shingle-rewrite PRIVATE ShingleClang ShingleDriver CLI11::CLI11)
install(TARGETS shingle-rewrite)
