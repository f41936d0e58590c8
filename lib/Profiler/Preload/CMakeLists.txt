find_package(Threads REQUIRED)

add_library(shingle-profile-preload MODULE
            Clock.cpp Counters.cpp JobRecord.cpp Ledger.cpp Loader.cpp Session.cpp Settings.cpp
            Sockets.cpp Tools.cpp Traffic.cpp Variable.cpp Wrappers.cpp)
target_link_libraries(shingle-profile-preload PRIVATE ShingleUnits Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(shingle-profile-preload PRIVATE -ffunction-sections -fdata-sections)
# Every rank maps this library, so what does not run at each call is built for size.
set_source_files_properties(Counters.cpp JobRecord.cpp Loader.cpp Session.cpp Settings.cpp Tools.cpp
                            Variable.cpp PROPERTIES COMPILE_OPTIONS -Os)
# A preloaded C++ library would take the place of the one that the program brings, so the parts
# that are needed go in privately.
target_link_options(shingle-profile-preload PRIVATE -static-libstdc++ LINKER:--gc-sections
                    LINKER:--as-needed
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
set_target_properties(shingle-profile-preload PROPERTIES OUTPUT_NAME shingle-profile
                      CXX_VISIBILITY_PRESET hidden UNITY_BUILD OFF)
add_dependencies(shingle-profile-preload shingle-profile-families)

add_library(shingle-policy-threshold MODULE ThresholdPolicy.cpp)
target_link_libraries(shingle-policy-threshold PRIVATE ShingleUnits)

install(TARGETS shingle-profile-preload shingle-policy-threshold DESTINATION ${CMAKE_INSTALL_LIBDIR})
