add_executable(shingle-throttle Link.cpp Main.cpp)
target_link_libraries(shingle-throttle PRIVATE ShingleUnits CLI11::CLI11)
install(TARGETS shingle-throttle)
