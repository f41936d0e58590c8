add_executable(shingle-tune CommandLine.cpp Main.cpp)
target_link_libraries(shingle-tune PRIVATE ShingleTuning CLI11::CLI11)
install(TARGETS shingle-tune)
