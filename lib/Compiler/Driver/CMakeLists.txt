add_library(ShingleDriver STATIC
  FrontEndAnalyzer.cpp Database.cpp Driver.cpp Fortran.cpp OldC.cpp PragmaMacros.cpp Steps.cpp
  Substitution.cpp Toolchain.cpp)
target_link_libraries(ShingleDriver PUBLIC ShingleIndex ShingleSupport
                                    PRIVATE ShingleClang ShingleEmit ShingleTuningFile ${CMAKE_DL_LIBS})
set_property(SOURCE Toolchain.cpp PROPERTY COMPILE_DEFINITIONS
  SHINGLE_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang"
  SHINGLE_MPI_HEADERS="${MPI_C_HEADER_DIR}")
set_property(SOURCE Fortran.cpp PROPERTY COMPILE_DEFINITIONS
  SHINGLE_MPI_FORTRAN="${MPI_Fortran_COMPILER}")

# Makes gfortran's compiler proper, and not its driver, take -fsanitize=thread.
set(specs "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/shingle/audit.specs")
file(CONFIGURE OUTPUT "${specs}" CONTENT "*cc1:\n+ -fsanitize=thread\n")
install(FILES "${specs}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/shingle")
