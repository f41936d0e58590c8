# shingle-cc and shingle-rewrite load this for their first Fortran source.
add_library(shingle-fortran MODULE Entry.cpp Gfortran.cpp Messages.cpp)
target_link_libraries(shingle-fortran PRIVATE
  ShingleCommand ShingleFortranRewrite ShingleFortranReader ShingleSupport LLVM)
target_include_directories(shingle-fortran SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_options(shingle-fortran PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(shingle-fortran PROPERTIES PREFIX "" OUTPUT_NAME fortran
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/shingle")
install(TARGETS shingle-fortran DESTINATION "${CMAKE_INSTALL_LIBDIR}/shingle")
