# Unit tests run under GoogleTest, and everything else under lit.
find_package(GTest REQUIRED)

# Builds one GoogleTest program from SOURCES, linked with LIBRARIES.
function(shingle_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME ${name} COMMAND ${name})
endfunction()

shingle_add_subdirectories(unit)
