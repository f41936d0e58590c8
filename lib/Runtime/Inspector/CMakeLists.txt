include(../Layer.cmake)
shingle_runtime_layer(Inspector
  AddressSet.cpp Callees.cpp Digest.cpp Inputs.cpp Interpreter.cpp Loops.cpp Memory.cpp Messages.cpp
  Range.cpp RequestRecords.cpp Routines.cpp)
target_include_directories(ShingleRuntimeInspector SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
target_compile_definitions(ShingleRuntimeInspector PRIVATE SHINGLE_DIGEST=digest)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  shingle_runtime_layer(Avx2 Digest.cpp)
  target_include_directories(ShingleRuntimeAvx2 SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
  target_compile_definitions(ShingleRuntimeAvx2 PRIVATE SHINGLE_DIGEST=digestWithAvx2)
  target_compile_options(ShingleRuntimeAvx2 PRIVATE -mavx2)
endif()
