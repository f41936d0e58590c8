cmake_minimum_required(VERSION 3.22)
project(Field Fortran)
find_package(Shingle REQUIRED)

add_executable(app src/main.F90 src/field.f90 src/sweep.f)
target_include_directories(app PRIVATE include)
target_compile_definitions(app PRIVATE WIDTH=60)
target_compile_options(app PRIVATE -std=legacy)
shingle_overlap(app)
