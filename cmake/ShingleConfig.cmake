# find_package(Shingle) gives the runtime library, Shingle::shingle, and one function:
#
#   shingle_overlap(<target> [PLUGIN] [STRICT | NO_STRICT] [REMARKS] [TUNING <file>]
#                   [PROJECT <path>])
#
# It rewrites the target's marked sources as they compile, and links the runtime. The rewriting is
# by shingle-cc, or for C and C++ with PLUGIN by Clang's plugin. The target links MPI by itself, as
# it did before.
# A site may reach the target's other sources or, with PROJECT, those that --project=<path> names.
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

# Adds a step that refreshes the index in `folder` after an edit and before the target compiles. It
# touches the stamp that the objects depend on only if the sites need something else of them.
function(_shingle_add_refresh target folder)
  get_target_property(sources ${target} SOURCES)
  get_target_property(source_dir ${target} SOURCE_DIR)
  set(edited)
  set(scope)
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.18)
    set(scope TARGET_DIRECTORY ${target})
  endif()
  if(sources)
    string(GENEX_STRIP "${sources}" sources)
    foreach(source IN LISTS sources)
      get_filename_component(source "${source}" ABSOLUTE BASE_DIR "${source_dir}")
      # What generates a source waits for this step, so this step cannot wait for it.
      get_source_file_property(generated "${source}" ${scope} GENERATED)
      if(EXISTS "${source}" AND NOT generated)
        list(APPEND edited "${source}")
      endif()
      # CMake reads no dependency file of a Fortran compile.
      if(source MATCHES "\\.[fF](or|OR|tn|TN|pp|PP|90|95|03|08)?$")
        set_property(SOURCE "${source}" ${scope} APPEND PROPERTY OBJECT_DEPENDS "${folder}/stamp")
      endif()
    endforeach()
  endif()
  _shingle_root(root)
  add_custom_command(OUTPUT "${folder}/refreshed" BYPRODUCTS "${folder}/stamp"
                     COMMAND "${root}/bin/shingle-cc" "--project=${folder}/target.sources" --refresh
                     COMMAND "${CMAKE_COMMAND}" -E touch "${folder}/refreshed"
                     DEPENDS "${folder}/target.sources" ${edited}
                     COMMENT "Refreshing Shingle's index of ${target}" VERBATIM)
  add_custom_target(${target}_shingle_index DEPENDS "${folder}/refreshed")
  add_dependencies(${target} ${target}_shingle_index)
endfunction()

# Lists the target's sources in the build tree, and gives the path of that list.
function(_shingle_describe_target target result)
  get_target_property(source_dir ${target} SOURCE_DIR)
  get_target_property(binary_dir ${target} BINARY_DIR)
  set(folder "${binary_dir}/CMakeFiles/${target}.shingle")
  set(${result} "${folder}/target.sources" PARENT_SCOPE)
  get_target_property(described ${target} _SHINGLE_DESCRIBED)
  if(described)
    return()
  endif()
  set_property(TARGET ${target} PROPERTY _SHINGLE_DESCRIBED TRUE)

  # A launcher cannot differ by configuration, so the first one's list serves all.
  set(condition 1)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    list(GET CMAKE_CONFIGURATION_TYPES 0 first)
    set(condition "$<CONFIG:${first}>")
  endif()
  file(GENERATE OUTPUT "${folder}/target.sources"
       CONTENT "${source_dir}\n$<JOIN:$<TARGET_PROPERTY:${target},SOURCES>,\n>\n"
       CONDITION "${condition}")

  # The target may gain sources until the end of this directory.
  if(CMAKE_VERSION VERSION_LESS 3.19)
    _shingle_add_refresh(${target} "${folder}")
  else()
    cmake_language(EVAL CODE
                   "cmake_language(DEFER CALL _shingle_add_refresh [[${target}]] [[${folder}]])")
  endif()
endfunction()

function(shingle_overlap target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PLUGIN;STRICT;NO_STRICT;REMARKS" "PROJECT;TUNING" "")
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

  if(DEFINED arg_PROJECT)
    get_filename_component(project "${arg_PROJECT}" ABSOLUTE)
  else()
    _shingle_describe_target(${target} project)
  endif()
  list(APPEND options "project=${project}")

  # Ninja has Fortran preprocessed in a step of its own, and gives the macros to that step alone.
  # The index needs them in the compile too, to read the other sources.
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  target_compile_options(${target} PRIVATE
    "$<$<AND:$<COMPILE_LANGUAGE:Fortran>,$<BOOL:${macros}>>:-D$<JOIN:${macros},$<SEMICOLON>-D>>")

  foreach(language C CXX Fortran)
    if(arg_PLUGIN AND NOT language STREQUAL "Fortran")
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
