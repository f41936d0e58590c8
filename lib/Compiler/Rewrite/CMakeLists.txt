add_library(ShingleRewrite STATIC ChainEmitter.cpp Description.cpp Diagnostics.cpp Unit.cpp)
target_link_libraries(ShingleRewrite PUBLIC ShingleExchanges PRIVATE fmt::fmt)
