# The OpenCL C that gives clang its built-in functions.
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
wavesim_embed(cli clang_builtins_source cli/compiler/builtins.cl)
wavesim_embed(cli clang_library_source lowering/front/library.cl)
