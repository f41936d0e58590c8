add_executable(shingle-tune CommandLine.cpp Eager.cpp Main.cpp)
target_link_libraries(shingle-tune PRIVATE ShingleEager ShingleTuning CLI11::CLI11)
add_dependencies(shingle-tune shingle-profile-families)
install(TARGETS shingle-tune)
