find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET GLOBAL libdw)

add_library(ShingleProfile STATIC
            Advice.cpp DebugInfo.cpp Html.cpp JobLog.cpp Json.cpp Merge.cpp Overlap.cpp Profile.cpp
            RankRecord.cpp Tables.cpp Text.cpp)
target_link_libraries(ShingleProfile PRIVATE ShingleFiles ShingleReport fmt::fmt
                      nlohmann_json::nlohmann_json PkgConfig::LIBDW)
