if(SHINGLE_FORTRAN)
  find_program(SHINGLE_GFORTRAN gfortran REQUIRED)
  shingle_unit_test(FortranReaderTests SOURCES ModulesTest.cpp ReaderTest.cpp
                    LIBRARIES ShingleFortranReader ShingleSupport)
  target_compile_definitions(FortranReaderTests PRIVATE SHINGLE_GFORTRAN="${SHINGLE_GFORTRAN}")
endif()
