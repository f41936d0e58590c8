# What lets other builds find Shingle: a CMake package, a pkg-config file and a Debian package.
# The first two hold only relative paths, and serve the build tree as well as an installed one.
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cmake/Shingle")
configure_file(cmake/ShingleConfig.cmake "${package_folder}/ShingleConfig.cmake" COPYONLY)
write_basic_package_version_file("${package_folder}/ShingleConfigVersion.cmake"
                                 COMPATIBILITY SameMinorVersion)
install(DIRECTORY "${package_folder}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake")

set(pc_file "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/pkgconfig/shingle.pc")
configure_file(cmake/shingle.pc.in "${pc_file}" @ONLY)
install(FILES "${pc_file}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

install(FILES include/shingle/policy.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/shingle")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/shingle")
install(DIRECTORY docs/ DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/shingle")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME shingle)
set(CPACK_PACKAGE_CONTACT "The Shingle authors")
set(CPACK_PACKAGE_DESCRIPTION
    "One pragma turns a loop and the MPI collective beside it into a pipeline.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(SHINGLE_COMPILER)
  # The rewriter parses with Clang's own headers, omp.h among them.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-${LLVM_VERSION_MAJOR}-dev")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libomp-${LLVM_VERSION_MAJOR}-dev")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-${LLVM_VERSION_MAJOR}")
endif()
if(SHINGLE_FORTRAN)
  string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS ", gfortran")
endif()
include(CPack)
