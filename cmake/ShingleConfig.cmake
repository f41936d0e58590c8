# find_package(Shingle) gives the runtime library, Shingle::shingle, and one function:
#
#   shingle_overlap(<target> [PLUGIN] [STRICT | NO_STRICT] [REMARKS] [TUNING <file>])
#
# It rewrites the target's marked sources as they compile, and links the runtime. The rewriting is
# by shingle-cc, or with PLUGIN by Clang's plugin. The target links MPI by itself, as it did before.
if(CMAKE_VERSION VERSION_LESS 3.17)
  set(Shingle_FOUND FALSE)
  set(Shingle_NOT_FOUND_MESSAGE "Shingle needs CMake 3.17 or later")
  return()
endif()
cmake_policy(VERSION 3.17...3.25)

function(_shingle_root result)
  get_filename_component(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" REALPATH)
  get_filename_component(root "${here}/../../.." ABSOLUTE)
  set(${result} "${root}" PARENT_SCOPE)
endfunction()

_shingle_root(Shingle_PREFIX)
if(NOT TARGET Shingle::shingle)
  add_library(Shingle::shingle SHARED IMPORTED GLOBAL)
  set_target_properties(Shingle::shingle PROPERTIES
                        IMPORTED_LOCATION "${Shingle_PREFIX}/lib/libshingle.so"
                        INTERFACE_INCLUDE_DIRECTORIES "${Shingle_PREFIX}/include")
endif()

function(shingle_overlap target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PLUGIN;STRICT;NO_STRICT;REMARKS" "TUNING" "")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "shingle_overlap: cannot make sense of "
                        "'${arg_UNPARSED_ARGUMENTS}${arg_KEYWORDS_MISSING_VALUES}'")
  endif()
  _shingle_root(root)
  if(NOT EXISTS "${root}/bin/shingle-cc")
    message(FATAL_ERROR "shingle_overlap: the Shingle in ${root} was built without its compiler")
  endif()

  set(options)
  foreach(option strict no-strict remarks)
    string(TOUPPER "${option}" keyword)
    string(REPLACE "-" "_" keyword "${keyword}")
    if(arg_${keyword})
      list(APPEND options ${option})
    endif()
  endforeach()
  if(DEFINED arg_TUNING)
    get_filename_component(tuning "${arg_TUNING}" ABSOLUTE)
    list(APPEND options "tuning=${tuning}")
  endif()

  foreach(language C CXX)
    if(arg_PLUGIN)
      if(CMAKE_${language}_COMPILER_LOADED AND NOT CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
        message(FATAL_ERROR "shingle_overlap: PLUGIN needs Clang, and the ${language} compiler is "
                            "${CMAKE_${language}_COMPILER}; leave PLUGIN out")
      endif()
      list(TRANSFORM options PREPEND "-fplugin-arg-shingle-" OUTPUT_VARIABLE flags)
      foreach(flag "-fplugin=${root}/lib/libShinglePlugin.so" ${flags})
        target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:${language}>:${flag}>")
      endforeach()
    else()
      list(TRANSFORM options PREPEND "--" OUTPUT_VARIABLE flags)
      get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
      set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER
                   "${root}/bin/shingle-cc" ${flags} ${launcher})
    endif()
  endforeach()

  # target_link_libraries would insist on whichever of its two signatures the project uses.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Shingle::shingle)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
                 "$<LINK_ONLY:Shingle::shingle>")
  endif()
endfunction()
