add_executable(shingle-profile Commands.cpp Job.cpp Main.cpp)
target_link_libraries(shingle-profile PRIVATE ShingleCommand ShingleEager ShingleProfile
                      ShingleSupport CLI11::CLI11)
add_dependencies(shingle-profile shingle-profile-preload shingle-policy-threshold)
install(TARGETS shingle-profile)
