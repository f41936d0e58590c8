# libFuzzer programs, for scripts/fuzz. Each compiles its parser anew, with coverage and sanitizers.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  return()
endif()

# The further arguments are sources under lib/.
function(shingle_fuzzer name source)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/lib/")
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${source} ${ARGN})
  set(flags -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(fuzz-${name} PRIVATE -O1 -g1 ${flags})
  target_link_options(fuzz-${name} PRIVATE ${flags})
  set_target_properties(fuzz-${name} PROPERTIES UNITY_BUILD OFF
                        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

shingle_fuzzer(pragma PragmaFuzzer.cpp Compiler/IR/Pragma.cpp Support/Units.cpp)

shingle_fuzzer(variables VariablesFuzzer.cpp Runtime/Policy/Settings.cpp Support/Units.cpp)
target_link_libraries(fuzz-variables PRIVATE MPI::MPI_CXX)
# It needs only the header. Loading MPICH would let UCX patch mmap, which crashes under ASan.
target_link_options(fuzz-variables PRIVATE "LINKER:--as-needed")

shingle_fuzzer(tuning-file TuningFileFuzzer.cpp
               Shared/TuningFile.cpp Support/Files.cpp Support/Units.cpp)
target_link_libraries(fuzz-tuning-file PRIVATE nlohmann_json::nlohmann_json)
