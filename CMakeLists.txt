cmake_minimum_required(VERSION 3.22)
project(Shingle VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Overlaps MPI communication with the loops around it")

option(SHINGLE_COMPILER "Build the rewriter and the plugin, which need Clang" ON)
include(CMakeDependentOption)
cmake_dependent_option(SHINGLE_FORTRAN "Rewrite Fortran too, which needs Flang's libraries" ON
                       SHINGLE_COMPILER OFF)
option(SHINGLE_TESTS "Build the tests" ON)
option(SHINGLE_ASSERTIONS "Check internal invariants, even in an optimised build" ON)
option(SHINGLE_WERROR "Treat compiler warnings as errors" OFF)
set(SHINGLE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(ShingleBuild)
include(ShingleDependencies)

add_subdirectory(lib)

# The programs and the tests stand above all parts.
include_directories(lib)
shingle_add_subdirectories(tools)
include(ShinglePackage)
if(SHINGLE_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
