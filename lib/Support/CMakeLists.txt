# These two need only the standard library, so the runtime may link them.
add_library(ShingleUnits STATIC Units.cpp)
target_compile_options(ShingleUnits PRIVATE -ffunction-sections)
add_library(ShingleFiles STATIC Files.cpp)
target_link_libraries(ShingleFiles PUBLIC ShingleUnits)
set_target_properties(ShingleUnits ShingleFiles PROPERTIES CXX_VISIBILITY_PRESET hidden)

add_library(ShingleSupport STATIC Process.cpp Streams.cpp)
target_link_libraries(ShingleSupport PUBLIC ShingleFiles fmt::fmt)
