set(modules "")
foreach(name __fortran_builtins __fortran_ieee_exceptions __fortran_type_info ieee_arithmetic
             ieee_exceptions ieee_features iso_c_binding iso_fortran_env iso_fortran_env_impl)
  file(READ "${FLANG_MODULE_DIR}/${name}.mod" text)
  string(APPEND modules "{\"${name}\", R\"mod(${text})mod\"sv},\n")
endforeach()
file(CONFIGURE OUTPUT IntrinsicModules.inc CONTENT "@modules@" @ONLY)

add_library(ShingleFortranModules STATIC
  Conversion.cpp Declarations.cpp Intrinsics.cpp ModuleFile.cpp Values.cpp)
target_include_directories(ShingleFortranModules PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(ShingleFortranModules PRIVATE fmt::fmt ZLIB::ZLIB)
