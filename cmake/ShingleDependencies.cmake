# Finds the libraries that Shingle builds on.

# Debian's plain `mpicc` belongs to whichever MPI was installed last.
find_program(MPI_C_COMPILER NAMES mpicc.mpich mpicc)
find_program(MPI_CXX_COMPILER NAMES mpicxx.mpich mpicxx)
find_program(MPIEXEC_EXECUTABLE NAMES mpiexec.mpich mpiexec)
# The Fortran wrapper is named like the one for C, and stands beside it.
string(REGEX REPLACE "mpicc([^/]*)$" "mpif90\\1" mpif90 "${MPI_C_COMPILER}")
set(MPI_Fortran_COMPILER "${mpif90}" CACHE FILEPATH "MPI's wrapper of gfortran")
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3.0 REQUIRED COMPONENTS C CXX)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

set(SHINGLE_CLANG_VERSION 19 CACHE STRING "Major version of Clang to build on")
if(SHINGLE_COMPILER)
  find_package(Clang REQUIRED CONFIG
               HINTS "/usr/lib/llvm-${SHINGLE_CLANG_VERSION}/lib/cmake/clang")
  add_library(ShingleClang INTERFACE)
  target_include_directories(ShingleClang SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
  target_link_libraries(ShingleClang INTERFACE clang-cpp LLVM)
endif()

if(SHINGLE_FORTRAN AND NOT LLVM_VERSION_MAJOR EQUAL 19)
  message(NOTICE "Fortran is left out: it needs LLVM 19, and this is ${LLVM_VERSION_MAJOR}")
  set(SHINGLE_FORTRAN OFF)
endif()
# Flang's own CMake package needs MLIR, which its parser and semantics do not.
if(SHINGLE_FORTRAN)
  find_package(ZLIB REQUIRED)
  find_path(FLANG_MODULE_DIR iso_c_binding.mod REQUIRED HINTS ${LLVM_INCLUDE_DIRS} PATH_SUFFIXES flang)
  add_library(ShingleFlang INTERFACE)
  foreach(part Semantics Evaluate Parser Common Decimal)
    find_library(FLANG_${part}_LIBRARY Fortran${part} REQUIRED HINTS ${LLVM_LIBRARY_DIRS})
    target_link_libraries(ShingleFlang INTERFACE "${FLANG_${part}_LIBRARY}")
  endforeach()
  target_link_libraries(ShingleFlang INTERFACE LLVM)
  target_include_directories(ShingleFlang SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
  target_compile_definitions(ShingleFlang INTERFACE FLANG_${CMAKE_CXX_BYTE_ORDER}=1)
endif()
