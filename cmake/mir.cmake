# LLVM's machine IR, read and translated into a Program.
wavesim_library(mir isa)
target_link_libraries(difftest PUBLIC mir)
