# Settings and helpers that every part of the build shares.

# The programs find the libraries and headers from their own place, so the build tree and every
# installed tree have one layout.
set(CMAKE_INSTALL_LIBDIR lib)
include(GNUInstallDirs)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

add_compile_options(-Wall -Wextra $<$<BOOL:${SHINGLE_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  # GCC bug 105329: a false warning for "a" + std::string.
  add_compile_options(-Wno-restrict -Wno-stringop-overflow)
endif()
if(SHINGLE_SANITIZE)
  # C++ only: the tests preload their C libraries into launchers, which have no sanitizer.
  set(sanitize -fsanitize=${SHINGLE_SANITIZE} -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitize}>")
  add_link_options("$<$<LINK_LANGUAGE:CXX>:${sanitize}>")
endif()
add_compile_definitions(SHINGLE_VERSION="${PROJECT_VERSION}")
include_directories("${PROJECT_SOURCE_DIR}/include")

# Adds each folder under `parent` that has a CMakeLists.txt.
function(shingle_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS "${parent}/*/CMakeLists.txt")
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
  endforeach()
endfunction()
