# The OpenCL C that gives clang its built-in functions.
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
wavesim_embed(cli clang_builtins_source cli/compiler/builtins.cl)
file(GLOB float_library CONFIGURE_DEPENDS lowering/front/library.cl)
if(NOT float_library)
    set(float_library ${PROJECT_BINARY_DIR}/no-library.cl)
    file(TOUCH ${float_library})
endif()
wavesim_embed(cli clang_library_source ${float_library})
