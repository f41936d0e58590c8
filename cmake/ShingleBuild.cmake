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
if(SHINGLE_ASSERTIONS)
  add_compile_options(-UNDEBUG)
endif()
add_compile_definitions(SHINGLE_VERSION="${PROJECT_VERSION}")
include_directories("${PROJECT_SOURCE_DIR}/include")

# Nearly all the time of a compile goes to headers and their templates, so a target's sources are
# compiled in batches. The private names of one folder must therefore differ.
option(CMAKE_UNITY_BUILD "Compile each target's sources in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

# Adds lib/`part`, whose sources may include its own headers and those of the parts after USES.
# Its include path is a folder of links to just those parts.
function(shingle_part part)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  set(visible ${part})
  foreach(used IN LISTS arg_USES)
    get_property(below GLOBAL PROPERTY SHINGLE_VISIBLE_FROM_${used})
    if(NOT below)
      message(FATAL_ERROR "${part} uses ${used}, which must be declared before it")
    endif()
    list(APPEND visible ${below})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set_property(GLOBAL PROPERTY SHINGLE_VISIBLE_FROM_${part} ${visible})

  string(REPLACE / - name ${part})
  set(view "${PROJECT_BINARY_DIR}/parts/${name}")
  file(REMOVE_RECURSE "${view}")
  foreach(folder IN LISTS visible)
    cmake_path(GET folder PARENT_PATH parent)
    file(MAKE_DIRECTORY "${view}/${parent}")
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/lib/${folder}" "${view}/${folder}" SYMBOLIC)
  endforeach()

  # A part may be headers alone.
  if(EXISTS "${PROJECT_SOURCE_DIR}/lib/${part}/CMakeLists.txt")
    add_subdirectory(${part})
    get_property(targets DIRECTORY ${part} PROPERTY BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      set_property(TARGET ${target} APPEND PROPERTY INCLUDE_DIRECTORIES "${view}")
    endforeach()
  endif()
endfunction()

# Adds each folder below `parent` that has a CMakeLists.txt.
function(shingle_add_subdirectories parent)
  file(GLOB_RECURSE lists CONFIGURE_DEPENDS "${parent}/CMakeLists.txt")
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
  endforeach()
endfunction()
