# What `shingle-cc --audit` links in the place of the thread sanitizer's runtime.
add_library(shingle-audit SHARED Allocator.cpp Hooks.cpp Lines.cpp)
target_link_libraries(shingle-audit PRIVATE shingle ShingleProfile)
target_compile_options(shingle-audit PRIVATE -fno-builtin)
target_link_options(shingle-audit PRIVATE "LINKER:--exclude-libs,ALL")
set_target_properties(shingle-audit PROPERTIES INSTALL_RPATH "$ORIGIN" UNITY_BUILD OFF)
install(TARGETS shingle-audit)
