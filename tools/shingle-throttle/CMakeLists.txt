if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

add_executable(shingle-throttle Link.cpp Main.cpp)
target_link_libraries(shingle-throttle PRIVATE CLI11::CLI11)
install(TARGETS shingle-throttle)
