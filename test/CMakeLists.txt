# Unit tests run under GoogleTest, and everything else under lit.
find_package(GTest REQUIRED)

add_custom_target(unit-tests)

# Builds one GoogleTest program from SOURCES, linked with LIBRARIES.
function(shingle_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME ${name} COMMAND ${name})
  add_dependencies(unit-tests ${name})
endfunction()

shingle_add_subdirectories(unit)
add_subdirectory(Fuzz)

find_package(Python3 3.9 REQUIRED)
find_program(SHINGLE_FILECHECK FileCheck REQUIRED
             HINTS "/usr/lib/llvm-${SHINGLE_CLANG_VERSION}/bin" ${LLVM_TOOLS_BINARY_DIR})
cmake_path(GET SHINGLE_FILECHECK PARENT_PATH llvm_bin)
find_path(SHINGLE_LIT_DIR lit/main.py REQUIRED
          HINTS "${llvm_bin}/../build/utils/lit" "${llvm_bin}/../utils/lit" "${Python3_SITELIB}")
string(COMPARE NOTEQUAL "${Clang_FOUND}" "" has_compiler)
set(has_fortran 0)
if(SHINGLE_FORTRAN)
  set(has_fortran 1)
endif()

# Only these go on the tests' PATH: the folder also holds compilers and linkers.
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")
foreach(tool FileCheck count not split-file)
  file(CREATE_LINK "${llvm_bin}/${tool}" "${CMAKE_CURRENT_BINARY_DIR}/bin/${tool}" SYMBOLIC)
endforeach()
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(support/shingle-lit.in "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/shingle-lit" @ONLY)

foreach(preload polite spy synchronous)
  add_library(${preload} MODULE support/${preload}.c)
  target_compile_definitions(${preload} PRIVATE _GNU_SOURCE)
  target_include_directories(${preload} SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS})
  target_link_libraries(${preload} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${preload} PROPERTIES
                        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" UNITY_BUILD OFF)
endforeach()
target_sources(spy PRIVATE support/polite.c)
target_link_libraries(spy PRIVATE MPI::MPI_C)
add_custom_target(test-support DEPENDS polite spy synchronous)

add_test(NAME lit COMMAND "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/shingle-lit" -sv
                          "${CMAKE_CURRENT_SOURCE_DIR}")
