include(../Layer.cmake)
shingle_runtime_layer(Api
  FortranCalls.cpp FortranKernels.cpp FortranSites.cpp FortranTables.cpp FortranWaits.cpp Handle.cpp
  Interface.cpp InterfaceCalls.cpp InterfaceExchanges.cpp InterfaceInspection.cpp InterfaceWaits.cpp
  Probes.cpp Strips.cpp Teams.cpp)
# Its sources expand the same headers and tables in different ways.
set_target_properties(ShingleRuntimeApi PROPERTIES UNITY_BUILD OFF)

get_property(layers GLOBAL PROPERTY SHINGLE_RUNTIME_OBJECTS)
set(parts ShingleFiles ShingleInspectorCode ShingleLearner ShingleSchedule ShingleTuningFile)

add_library(shingle SHARED ${layers})
target_link_libraries(shingle PRIVATE ${parts} MPI::MPI_C)
target_include_directories(shingle INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(shingle PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
set_target_properties(shingle PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1
                      LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")

# For SimGrid, whose ranks would share the globals of a shared library, and for the unit tests.
add_library(shingle-static STATIC EXCLUDE_FROM_ALL ${layers})
foreach(part ShingleUnits ${parts})
  target_sources(shingle-static PRIVATE $<TARGET_OBJECTS:${part}>)
endforeach()
set_target_properties(shingle-static PROPERTIES
                      ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")

install(TARGETS shingle EXPORT ShingleTargets)
install(FILES "${PROJECT_SOURCE_DIR}/include/shingle/algorithms.h"
              "${PROJECT_SOURCE_DIR}/include/shingle/arrays.fi"
              "${PROJECT_SOURCE_DIR}/include/shingle/exchanges.fi"
              "${PROJECT_SOURCE_DIR}/include/shingle/exchanges.h"
              "${PROJECT_SOURCE_DIR}/include/shingle/kernels.h"
              "${PROJECT_SOURCE_DIR}/include/shingle/shingle.fi"
              "${PROJECT_SOURCE_DIR}/include/shingle/shingle.h"
              "${PROJECT_SOURCE_DIR}/include/shingle/strips.h"
              "${PROJECT_SOURCE_DIR}/include/shingle/teams.fi"
              "${PROJECT_SOURCE_DIR}/include/shingle/teams.h"
        DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/shingle")
