# The plain emitter pastes its helpers into the user's file.
file(READ PlainPrelude.inc plain_prelude)
file(CONFIGURE OUTPUT PlainPrelude.h CONTENT "R\"prelude(@plain_prelude@)prelude\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS PlainPrelude.inc)

add_library(ShingleEmit STATIC Action.cpp CDialect.cpp Edits.cpp Emit.cpp Exchanges.cpp
  Inspectors.cpp Kernels.cpp Plain.cpp)
target_include_directories(ShingleEmit PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(ShingleEmit PRIVATE ShingleClangFrontEnd fmt::fmt)
